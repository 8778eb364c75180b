#pragma once

#include "clover/component.hpp"
#include "operators/input_files.hpp"

namespace samovar::clover {

struct FileUrl {
  std::string path;  // Resolved.
  Packing packing = Packing::None;
  std::string member;
};

// A name, `gzip:(FILE)` or `zip:(FILE)#MEMBER`, where the brackets and the member may be left out. "-" is `standard`.
FileUrl parse_url(const NodeContext& node, const FilePath& option, const std::string& standard);

// One such URL, to read.
InputFile input_file(const NodeContext& node, const FilePath& option);

// A reader's fileURL: such URLs between semicolons, each perhaps with * and ? in its file's name or its member.
// Or `port:$0.FIELD:HOW`, for files that arrive on input port 0, or `dict:NAME:HOW`.
InputFiles input_files(const NodeContext& node, const FilePath& url);

}  // namespace samovar::clover
