#pragma once

#include <functional>
#include <string_view>

namespace samovar::fn {

// Whether the bytes that `next_piece` returns, up to an empty piece, are a well-formed XML document. Nothing that the
// document refers to is read.
bool is_well_formed_xml(const std::function<std::string_view()>& next_piece);

}  // namespace samovar::fn
