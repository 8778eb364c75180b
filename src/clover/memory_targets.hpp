#pragma once

#include "clover/component.hpp"
#include "operators/write_text_files.hpp"

// A writer's fileURL that names a field of its output port, or an entry of the dictionary.
namespace samovar::clover {

inline bool is_in_memory(const FilePath& url) { return url.text.starts_with("port:") || url.text.starts_with("dict:"); }

// Writes `rows` there. `output` is complete but for where its files go.
void write_to_memory(NodeContext& node, const FilePath& url, const Stream& rows, TextOutput output);

}  // namespace samovar::clover
