package org.pentaho.di.core.xml;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.pentaho.di.core.exception.KettleXMLException;
import org.w3c.dom.Document;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** Tags match ignoring case. */
public class XMLHandler {
  public static Document loadXMLString(String xml) throws KettleXMLException {
    return load(new InputSource(new StringReader(xml)));
  }
  public static Document loadXMLFile(String path) throws KettleXMLException {
    return load(new InputSource(new File(path).toURI().toString()));
  }
  public static Document loadXMLFile(InputStream xml) throws KettleXMLException { return load(new InputSource(xml)); }
  public static Node loadXMLString(String xml, String tag) throws KettleXMLException {
    return getSubNode(loadXMLString(xml), tag);
  }
  public static Node getSubNode(Node parent, String tag) { return getSubNodeByNr(parent, tag, 0); }
  public static Node getSubNode(Node parent, String tag, String inner) {
    return getSubNode(getSubNode(parent, tag), inner);
  }
  public static int countNodes(Node parent, String tag) { return getNodes(parent, tag).size(); }
  public static String getTagValue(Node parent, String tag) { return getNodeValue(getSubNode(parent, tag)); }
  public static String getTagValue(Node parent, String tag, String inner) {
    return getNodeValue(getSubNode(parent, tag, inner));
  }
  public static String getNodeValue(Node node) {
    return node == null || !node.hasChildNodes() ? null : node.getFirstChild().getNodeValue();
  }
  public static String getTagAttribute(Node node, String name) {
    return node == null ? null : getNodeValue(node.getAttributes().getNamedItem(name));
  }

  public static Node getSubNodeByNr(Node parent, String tag, int number) {
    List<Node> nodes = getNodes(parent, tag);
    return number < nodes.size() ? nodes.get(number) : null;
  }

  public static List<Node> getNodes(Node parent, String tag) {
    List<Node> nodes = new ArrayList<>();
    for (Node child = parent == null ? null : parent.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child.getNodeName().equalsIgnoreCase(tag)) nodes.add(child);
    }
    return nodes;
  }

  public static String formatNode(Node node) throws KettleXMLException {
    try {
      Transformer writer = TransformerFactory.newDefaultInstance().newTransformer();
      writer.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
      StringWriter text = new StringWriter();
      writer.transform(new DOMSource(node), new StreamResult(text));
      return text.toString();
    } catch (TransformerException failure) {
      throw new KettleXMLException(failure);
    }
  }

  // The text may come from a row, so it must not name files to read.
  private static Document load(InputSource source) throws KettleXMLException {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      return factory.newDocumentBuilder().parse(source);
    } catch (ParserConfigurationException | SAXException | IOException failure) {
      throw new KettleXMLException(failure);
    }
  }
}
