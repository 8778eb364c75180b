#include "expr/functions/well_formed.hpp"

#include <expat.h>

#include <memory>
#include <string>

#include "base/charset.hpp"
#include "base/error.hpp"

namespace samovar::fn {
namespace {

// Sets `other_encoding` if the document declares one that the parser lacks.
template <class Next>
bool parses(const char* encoding, std::string& other_encoding, const Next& next_piece) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(encoding), XML_ParserFree);
  const auto note = [](void* other, const char* name, XML_Encoding* /*info*/) -> int {
    *static_cast<std::string*>(other) = name;
    return XML_STATUS_ERROR;
  };
  XML_SetUnknownEncodingHandler(parser.get(), note, &other_encoding);
  while (true) {
    const std::string_view piece = next_piece();
    const int is_last = piece.empty() ? 1 : 0;
    if (XML_Parse(parser.get(), piece.data(), static_cast<int>(piece.size()), is_last) != XML_STATUS_OK) return false;
    if (piece.empty()) return true;
  }
}

}  // namespace

bool is_well_formed_xml(const std::function<std::string_view()>& next_piece) {
  std::string encoding, text;
  std::string_view piece;
  const bool is_well_formed = parses(nullptr, encoding, [&] { return piece = next_piece(); });
  if (encoding.empty()) return is_well_formed;
  std::unique_ptr<Transcoder> decoder;
  try {
    decoder = std::make_unique<Transcoder>(encoding, "UTF-8");
  } catch (const Error&) {
    return false;
  }
  // The declaration stopped the parser in the first piece.
  bool fits = true;
  const auto next_text = [&]() -> std::string_view {
    for (text.clear(); fits && text.empty() && !piece.empty(); piece = next_piece()) {
      fits = decoder->convert(piece, false, text);
    }
    return text;
  };
  return parses("UTF-8", encoding, next_text) && fits;
}

}  // namespace samovar::fn
