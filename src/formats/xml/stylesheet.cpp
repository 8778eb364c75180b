#include "formats/xml/stylesheet.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "formats/xml/libxml.hpp"

namespace samovar::xml {
namespace {

constexpr auto text_settings = std::to_array<std::pair<std::string_view, xmlChar * xsltStylesheet::*>>({
    {"method", &xsltStylesheet::method},
    {"version", &xsltStylesheet::version},
    {"encoding", &xsltStylesheet::encoding},
    {"doctype-public", &xsltStylesheet::doctypePublic},
    {"doctype-system", &xsltStylesheet::doctypeSystem},
    {"media-type", &xsltStylesheet::mediaType},
});
constexpr auto flag_settings = std::to_array<std::pair<std::string_view, int xsltStylesheet::*>>({
    {"omit-xml-declaration", &xsltStylesheet::omitXmlDeclaration},
    {"standalone", &xsltStylesheet::standalone},
    {"indent", &xsltStylesheet::indent},
});

// From the stylesheet or else from those that it imports.
template <class T>
T setting(xsltStylesheet* sheet, T xsltStylesheet::* member, std::type_identity_t<T> unset) {
  while (sheet != nullptr && sheet->*member == unset) sheet = libxml().xsltNextImport(sheet);
  return sheet == nullptr ? unset : sheet->*member;
}

// libxslt would run a later version by the rules of 1.0, and give other results without a word.
void require_first_version(const xmlDoc& document) {
  for (const xmlNode* top = document.children; top != nullptr; top = top->next) {
    for (const xmlAttr* attribute = top->type == XML_ELEMENT_NODE ? top->properties : nullptr; attribute != nullptr;
         attribute = attribute->next) {
      const std::string_view value = attribute->children == nullptr ? "" : plain_text(attribute->children->content);
      if (plain_text(attribute->name) != "version" || value.starts_with('1')) continue;
      throw unsupported("XSLT {} is not supported. If the stylesheet needs only XSLT 1.0, let it say version=\"1.0\"",
                        value);
    }
  }
}

}  // namespace

Stylesheet::Stylesheet(const Source& source, const Settings& output, OpenFile open) : open_(std::move(open)) {
  LibxmlCall call(open_);
  reading(source.path.empty() ? "the stylesheet" : file_place(source.path), [&] {
    Held<xmlDoc> document = call.parse(source, LibxmlCall::Role::Program);
    require_first_version(*document);
    sheet_ = {libxml().xsltParseStylesheetDoc(document.get()), libxml().xsltFreeStylesheet};
    if (sheet_) std::ignore = document.release();
    call.check(sheet_ && sheet_->errors == 0);
  });
  for (const auto& [name, value] : output) set_output(name, value);
  charset_ = plain_text(setting(sheet_.get(), &xsltStylesheet::encoding, nullptr));
  if (charset_.empty()) set_output("encoding", charset_ = "UTF-8");
  escaper_.emplace(Escaper::Style::Tree, charset_);
  // Java's processors put no line break after the declaration or at the end.
  if (setting(sheet_.get(), &xsltStylesheet::omitXmlDeclaration, -1) == 1) return;
  declaration_ = declaration(charset_);
  if (const int standalone = setting(sheet_.get(), &xsltStylesheet::standalone, -1); standalone >= 0) {
    declaration_.insert(declaration_.size() - 2, standalone == 1 ? R"( standalone="yes")" : R"( standalone="no")");
  }
  if (setting(sheet_.get(), &xsltStylesheet::indent, -1) == 1) declaration_ += '\n';
  sheet_->omitXmlDeclaration = 1;
}

void Stylesheet::set_output(std::string_view name, const std::string& value) {
  for (const auto& [known, member] : text_settings) {
    if (known == name)
      return (*libxml().xmlFree)(std::exchange((*sheet_).*member, libxml().xmlStrdup(xml_text(value))));
  }
  const auto* flag = std::ranges::find(flag_settings, name, [](const auto& entry) { return entry.first; });
  if (flag == flag_settings.end())
    throw unsupported("the output property {} is not supported. Set it in xsl:output", shown(name));
  (*sheet_).*flag->second = is_yes(value) ? 1 : 0;
}

std::string Stylesheet::apply(const Source& document, const Settings& parameters) const {
  const Libxml& library = libxml();
  LibxmlCall call(open_);
  const Held<xmlDoc> input = call.parse(document, LibxmlCall::Role::Data);
  const Held<xsltTransformContext> context(library.xsltNewTransformContext(sheet_.get(), input.get()),
                                           library.xsltFreeTransformContext);
  call.check(context != nullptr);
  for (const auto& [name, value] : parameters)
    library.xsltQuoteOneUserParam(context.get(), xml_text(name), xml_text(value));
  const Held<xmlDoc> result(
      library.xsltApplyStylesheetUser(sheet_.get(), input.get(), nullptr, nullptr, nullptr, context.get()),
      library.xmlFreeDoc);
  call.check(result && context->state == XSLT_STATE_OK);

  const std::unique_ptr<xmlOutputBuffer, int (*)(xmlOutputBuffer*)> buffer(library.xmlAllocOutputBuffer(nullptr),
                                                                           library.xmlOutputBufferClose);
  call.check(library.xsltSaveResultTo(buffer.get(), result.get(), sheet_.get()) >= 0);
  std::string_view text(reinterpret_cast<const char*>(library.xmlOutputBufferGetContent(buffer.get())),
                        library.xmlOutputBufferGetSize(buffer.get()));
  if (plain_text(setting(sheet_.get(), &xsltStylesheet::method, nullptr)) == "text") return std::string(text);
  const bool is_html = result->type == XML_HTML_DOCUMENT_NODE;
  // With indent="no", libxslt adds no line break, and one that is there is the stylesheet's.
  if (!is_html && setting(sheet_.get(), &xsltStylesheet::indent, -1) == -1 && text.ends_with('\n'))
    text.remove_suffix(1);
  std::string out = is_html ? "" : declaration_;
  escaper_->append_markup(out, text);
  return out;
}

}  // namespace samovar::xml
