package io.basaltdb.proto;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads Hadoop's XML configuration format. Of two properties with one name, the later wins. */
public final class SiteFile {
  private SiteFile() {}

  public static Map<String, String> read(Path file) throws IOException {
    return read(file.toString(), file.toUri().toString());
  }

  public static Map<String, String> read(URL file) throws IOException {
    return read(file.toString(), file.toString());
  }

  /** Those of the named files that exist in the directory that HADOOP_CONF_DIR names, if any. */
  public static List<URL> ofHadoop(String... names) throws IOException {
    String directory = System.getenv("HADOOP_CONF_DIR");
    if (directory == null || directory.isBlank()) {
      return List.of();
    }
    if (!Files.isDirectory(Path.of(directory))) {
      throw new FileNotFoundException(
          "HADOOP_CONF_DIR names " + directory + ", which is not a directory");
    }
    List<URL> files = new ArrayList<>();
    for (String name : names) {
      Path file = Path.of(directory, name);
      if (Files.isRegularFile(file)) {
        files.add(file.toUri().toURL());
      }
    }
    return files;
  }

  private static Map<String, String> read(String file, String uri) throws IOException {
    Element root = parse(file, uri);
    if (!root.getTagName().equals("configuration")) {
      throw new IOException(
          "%s starts with <%s>, not <configuration>.".formatted(file, root.getTagName()));
    }
    Map<String, String> values = new HashMap<>();
    NodeList properties = root.getElementsByTagName("property");
    for (int i = 0; i < properties.getLength(); i++) {
      Element property = (Element) properties.item(i);
      String name = field(property, "name").orElse("").strip();
      if (name.isEmpty()) {
        throw new IOException("%s: property number %d has no <name>.".formatted(file, i + 1));
      }
      String value =
          field(property, "value")
              .orElseThrow(
                  () -> new IOException("%s: property %s has no <value>.".formatted(file, name)));
      values.put(name, value);
    }
    return values;
  }

  private static Element parse(String file, String uri) throws IOException {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
      factory.setXIncludeAware(true);
      factory.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "file");
      DocumentBuilder builder = factory.newDocumentBuilder();
      builder.setErrorHandler(new DefaultHandler()); // The default one also prints.
      return builder.parse(uri).getDocumentElement();
    } catch (SAXParseException e) {
      throw new IOException(
          "%s is not valid XML at line %d, column %d: %s"
              .formatted(file, e.getLineNumber(), e.getColumnNumber(), e.getMessage()),
          e);
    } catch (IOException | SAXException | ParserConfigurationException e) {
      throw new IOException("Cannot read settings from %s: %s".formatted(file, e), e);
    }
  }

  /** Hadoop takes a property's fields as child elements or as attributes. */
  private static Optional<String> field(Element property, String name) {
    Node child = property.getElementsByTagName(name).item(0);
    return Optional.ofNullable(child != null ? child : property.getAttributeNode(name))
        .map(Node::getTextContent);
  }
}
