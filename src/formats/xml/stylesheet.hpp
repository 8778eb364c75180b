#pragma once

#include "formats/document_format.hpp"
#include "formats/xml/escaping.hpp"
#include "formats/xml/source.hpp"

struct _xsltStylesheet;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace samovar::xml {

// XSLT 1.0 with EXSLT. It may read local files and writes none. Thread-safe.
class Stylesheet {
 public:
  using Settings = std::vector<std::pair<std::string, std::string>>;

  // `output` overrules the attributes of xsl:output. Throws Error.
  Stylesheet(const Source& source, const Settings& output, OpenFile open);

  // In UTF-8, with references for the characters that charset() lacks. Throws BadDocument.
  std::string apply(const Source& document, const Settings& parameters) const;
  const std::string& charset() const { return charset_; }

 private:
  void set_output(std::string_view name, const std::string& value);

  OpenFile open_;
  std::shared_ptr<_xsltStylesheet> sheet_;
  std::string charset_, declaration_;
  std::optional<Escaper> escaper_;
};

}  // namespace samovar::xml
