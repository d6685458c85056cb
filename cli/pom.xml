<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.basaltdb</groupId>
    <artifactId>basalt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>basalt-cli</artifactId>
  <description>The basalt command</description>

  <dependencies>
    <!-- Named directly, or the client's exclusions would take cell compression from the servers. -->
    <dependency>
      <groupId>io.basaltdb</groupId>
      <artifactId>basalt-proto</artifactId>
    </dependency>
    <dependency>
      <groupId>io.basaltdb</groupId>
      <artifactId>basalt-master</artifactId>
    </dependency>
    <dependency>
      <groupId>io.basaltdb</groupId>
      <artifactId>basalt-shell</artifactId>
    </dependency>
    <dependency>
      <groupId>io.basaltdb</groupId>
      <artifactId>basalt-mapreduce</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.basaltdb</groupId>
      <artifactId>basalt-regionserver</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.basaltdb</groupId>
      <artifactId>basalt-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>basalt-cli</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>runtime-classpath</id>
            <phase>compile</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
