#include "formats/xml/validation.hpp"

#include "formats/xml/libxml.hpp"

namespace samovar::xml {

XsdSchema::XsdSchema(const std::string& path, OpenFile open) : open_(std::move(open)) {
  if (path.empty()) return;
  const Libxml& library = libxml();
  const LibxmlCall call(open_);
  const Held<xmlSchemaParserCtxt> parser(library.xmlSchemaNewParserCtxt(LibxmlCall::uri_of(path).c_str()),
                                         library.xmlSchemaFreeParserCtxt);
  schema_ = {library.xmlSchemaParse(parser.get()), library.xmlSchemaFree};
  reading("the schema is not valid", [&] { call.check(schema_ != nullptr); });
}

void XsdSchema::check(const Source& document) const {
  const Libxml& library = libxml();
  LibxmlCall call(open_);
  const Held<xmlSchemaValidCtxt> validation(library.xmlSchemaNewValidCtxt(schema_.get()),
                                            library.xmlSchemaFreeValidCtxt);
  const Held<xmlTextReader> reader = call.reader(document);
  call.check(library.xmlTextReaderSchemaValidateCtxt(reader.get(), validation.get(), 0) == 0);
  for (int status = 1; status == 1;) {
    status = library.xmlTextReaderRead(reader.get());
    call.check(status >= 0);
  }
}

void check_against_dtd(const Source& document, const std::string& dtd_path, const OpenFile& open) {
  const Libxml& library = libxml();
  LibxmlCall call(open);
  if (dtd_path.empty()) {
    call.parse(document, LibxmlCall::Role::DataWithDtd);
    return;
  }
  const Held<xmlDtd> dtd(library.xmlParseDTD(nullptr, xml_text(LibxmlCall::uri_of(dtd_path))), library.xmlFreeDtd);
  reading("the DTD is not valid", [&] { call.check(dtd != nullptr); });
  const Held<xmlDoc> tree = call.parse(document, LibxmlCall::Role::Data);
  const Held<xmlValidCtxt> validation(library.xmlNewValidCtxt(), library.xmlFreeValidCtxt);
  call.check(library.xmlValidateDtd(validation.get(), tree.get(), dtd.get()) == 1);
}

}  // namespace samovar::xml
