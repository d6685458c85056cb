package io.basaltdb.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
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
final class SiteFile {
  private SiteFile() {}

  static Map<String, String> read(Path file) {
    Element root = parse(file);
    if (!root.getTagName().equals("configuration")) {
      throw new StartException(
          "%s starts with <%s>, not <configuration>.".formatted(file, root.getTagName()));
    }
    Map<String, String> values = new HashMap<>();
    NodeList properties = root.getElementsByTagName("property");
    for (int i = 0; i < properties.getLength(); i++) {
      Element property = (Element) properties.item(i);
      String name = field(property, "name").orElse("").strip();
      if (name.isEmpty()) {
        throw new StartException("%s: property number %d has no <name>.".formatted(file, i + 1));
      }
      String value =
          field(property, "value")
              .orElseThrow(
                  () ->
                      new StartException("%s: property %s has no <value>.".formatted(file, name)));
      values.put(name, value);
    }
    return values;
  }

  private static Element parse(Path file) {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
      factory.setXIncludeAware(true);
      factory.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "file");
      DocumentBuilder builder = factory.newDocumentBuilder();
      builder.setErrorHandler(new DefaultHandler()); // The default one also prints.
      return builder.parse(file.toFile()).getDocumentElement();
    } catch (SAXParseException e) {
      throw new StartException(
          "%s is not valid XML at line %d, column %d: %s"
              .formatted(file, e.getLineNumber(), e.getColumnNumber(), e.getMessage()),
          e);
    } catch (IOException | SAXException | ParserConfigurationException e) {
      throw new StartException("Cannot read settings from %s: %s".formatted(file, e), e);
    }
  }

  /** Hadoop takes a property's fields as child elements or as attributes. */
  private static Optional<String> field(Element property, String name) {
    Node child = property.getElementsByTagName(name).item(0);
    return Optional.ofNullable(child != null ? child : property.getAttributeNode(name))
        .map(Node::getTextContent);
  }
}
