#pragma once

#include <libexslt/exslt.h>
#include <libxml/parserInternals.h>
#include <libxml/xmlreader.h>
#include <libxml/xmlschemas.h>
#include <libxslt/documents.h>
#include <libxslt/imports.h>
#include <libxslt/security.h>
#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>

#include "base/shared_library.hpp"
#include "formats/document_format.hpp"
#include "formats/xml/source.hpp"

// libxml2 and libxslt, for the stylesheets and the validation. Only their two source files include this.
namespace samovar::xml {

struct Libxml {
  SharedLibrary library{"libexslt.so.0", "libxslt1.1"};
  SAMOVAR_IMPORT(exsltRegisterAll);
  SAMOVAR_IMPORT(xmlAllocOutputBuffer);
  SAMOVAR_IMPORT(xmlFree);
  SAMOVAR_IMPORT(xmlFreeDoc);
  SAMOVAR_IMPORT(xmlFreeDtd);
  SAMOVAR_IMPORT(xmlFreeTextReader);
  SAMOVAR_IMPORT(xmlFreeValidCtxt);
  SAMOVAR_IMPORT(xmlInitParser);
  SAMOVAR_IMPORT(xmlNewIOInputStream);
  SAMOVAR_IMPORT(xmlNewValidCtxt);
  SAMOVAR_IMPORT(xmlOutputBufferClose);
  SAMOVAR_IMPORT(xmlOutputBufferGetContent);
  SAMOVAR_IMPORT(xmlOutputBufferGetSize);
  SAMOVAR_IMPORT(xmlParseDTD);
  SAMOVAR_IMPORT(xmlParserInputBufferCreateMem);
  SAMOVAR_IMPORT(xmlReadIO);
  SAMOVAR_IMPORT(xmlReaderForIO);
  SAMOVAR_IMPORT(xmlSchemaFree);
  SAMOVAR_IMPORT(xmlSchemaFreeParserCtxt);
  SAMOVAR_IMPORT(xmlSchemaFreeValidCtxt);
  SAMOVAR_IMPORT(xmlSchemaNewParserCtxt);
  SAMOVAR_IMPORT(xmlSchemaNewValidCtxt);
  SAMOVAR_IMPORT(xmlSchemaParse);
  SAMOVAR_IMPORT(xmlSetExternalEntityLoader);
  SAMOVAR_IMPORT(xmlSetStructuredErrorFunc);
  SAMOVAR_IMPORT(xmlStrdup);
  SAMOVAR_IMPORT(xmlTextReaderRead);
  SAMOVAR_IMPORT(xmlTextReaderSchemaValidateCtxt);
  SAMOVAR_IMPORT(xmlValidateDtd);
  SAMOVAR_IMPORT(xsltApplyStylesheetUser);
  SAMOVAR_IMPORT(xsltFreeStylesheet);
  SAMOVAR_IMPORT(xsltFreeTransformContext);
  SAMOVAR_IMPORT(xsltNewSecurityPrefs);
  SAMOVAR_IMPORT(xsltNewTransformContext);
  SAMOVAR_IMPORT(xsltNextImport);
  SAMOVAR_IMPORT(xsltParseStylesheetDoc);
  SAMOVAR_IMPORT(xsltQuoteOneUserParam);
  SAMOVAR_IMPORT(xsltSaveResultTo);
  SAMOVAR_IMPORT(xsltSecurityForbid);
  SAMOVAR_IMPORT(xsltSetDefaultSecurityPrefs);
  SAMOVAR_IMPORT(xsltSetGenericErrorFunc);
  SAMOVAR_IMPORT(xsltSetLoaderFunc);
  SAMOVAR_IMPORT(xsltSetSecurityPrefs);

  Libxml();
};

const Libxml& libxml();

template <class T>
using Held = std::unique_ptr<T, void (*)(T*)>;

inline const xmlChar* xml_text(const std::string& text) { return reinterpret_cast<const xmlChar*>(text.c_str()); }
inline std::string_view plain_text(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// While one exists, the libraries' complaints and their requests for files on this thread go to it.
class LibxmlCall {
 public:
  // A stylesheet or schema is the user's own program, and may use a local DTD and its entities. Data may not.
  enum class Role { Program, Data, DataWithDtd };

  explicit LibxmlCall(const OpenFile& open);
  LibxmlCall(const LibxmlCall&) = delete;
  ~LibxmlCall();

  // These two throw as check() does.
  Held<xmlDoc> parse(const Source& source, Role role);
  Held<xmlTextReader> reader(const Source& source);
  // Throws the Error of a file that could not be read, or else the first complaint as a BadDocument.
  void check(bool is_fine = true) const;
  // How the libraries must be told a path.
  static std::string uri_of(const std::string& path);

  // What a stylesheet wrote with xsl:message, and libxslt's own complaints.
  std::string messages;

 private:
  friend struct Libxml;
  struct Input;

  template <class Read>
  auto start(const Source& source, Role role, Read read);
  static void complain(void* self, xmlError* error);
  static xmlParserInput* load(const char* uri, const char* id, xmlParserCtxt* parser);
  static xmlDoc* load_for_stylesheet(const xmlChar* uri, xmlDict* names, int options, void* context, xsltLoadType type);

  const OpenFile& open_;
  std::exception_ptr thrown_;
  std::optional<BadDocument> complaint_;
  std::string top_uri_;
};

}  // namespace samovar::xml
