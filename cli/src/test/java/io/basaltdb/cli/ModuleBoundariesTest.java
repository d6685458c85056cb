package io.basaltdb.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who may use whom. Maven alone would let a module reach all that its dependencies depend on. */
class ModuleBoundariesTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(file -> !file.contains("/wire/") && !file.contains("/testkit/"))
          .importPackages("io.basaltdb");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          proto                | proto
          wal                  | wal
          client               | client proto
          store                | store wal proto
          server               | server proto
          console              | console server proto
          regionserver         | regionserver console server store wal proto
          master               | master regionserver console server store wal client proto
          mapreduce            | mapreduce client proto
          shell                | shell client
          cli                  | cli shell mapreduce master regionserver console server wal proto
          regionserver.region  | regionserver.region store wal proto
          """)
  void aPartUsesOnlyThoseBelowIt(String part, String allowed) {
    noClasses()
        .that()
        .resideInAnyPackage(ours(part))
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.basaltdb..").and(resideOutsideOfPackages(ours(allowed))))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          org.rocksdb..        | store
          org.apache.hadoop..  | wal master.backup mapreduce
          org.apache.curator.. | server regionserver master
          org.jruby..          | shell
          io.micrometer..      | console
          org.jsoup..          | console regionserver.console master.console
          """)
  void aLibraryStaysWhereItIsNeeded(String library, String users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(ours(users))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  @Test
  void theClientNeedsOnlyProtobufAndZooKeepersMessages() {
    classes()
        .that()
        .resideInAnyPackage(ours("client"))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "",
            "java..",
            "javax..",
            "io.basaltdb..",
            "com.google.protobuf..",
            "org.jspecify..",
            "org.apache.jute..",
            "org.apache.zookeeper.data",
            "org.apache.zookeeper.proto")
        .check(PRODUCT);
  }

  @Test
  void theMastersPlannersDoNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAnyPackage(ours("master.plan"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(ours("wal store client master.servers server.rpc server.zk"))
        .check(PRODUCT);
  }

  private static String[] ours(String parts) {
    return Stream.of(parts.split(" +"))
        .map(part -> "io.basaltdb." + part + "..")
        .toArray(String[]::new);
  }
}
