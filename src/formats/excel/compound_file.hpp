#pragma once

#include <vector>

#include "base/byte_stream.hpp"

// The OLE2 container ([MS-CFB]) that an .xls file is.
namespace samovar::excel {

constexpr std::string_view compound_signature = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

// A stream at the top of the container.
std::optional<std::string> read_compound_stream(std::string_view file, std::string_view name);
// A container with one stream, which is `pieces` joined.
void write_compound_file(std::string_view name, const std::vector<std::string_view>& pieces, ByteSink& out);

}  // namespace samovar::excel
