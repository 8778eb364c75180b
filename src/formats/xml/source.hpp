#pragma once

#include <functional>
#include <memory>

#include "base/byte_stream.hpp"

namespace samovar::xml {

// Opens a document, or a file that a stylesheet, schema or DTD refers to. Throws Error.
using OpenFile = std::function<std::unique_ptr<ByteSource>(const std::string& path)>;

// A file, or else a text.
struct Source {
  std::string path;
  std::string_view text;
};

}  // namespace samovar::xml
