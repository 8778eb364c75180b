#pragma once

#include "data/field.hpp"
#include "engine/run_context.hpp"

namespace samovar {

// What is known already. An empty member is guessed, or has its default.
struct FileHints {
  std::string sheet, encoding, separator;
};

// How to read a text file or a sheet, by its first rows.
struct FileGuess {
  std::vector<std::string> sheets;  // None for a text file.
  std::string sheet, encoding, separator;
  size_t first_line = 0;  // Of the header or the first row, from 0. Those before it are a title.
  bool has_header = false;
  std::vector<std::vector<Field>> columns;  // See guess_column.
  std::vector<std::vector<std::string>> rows;
};

FileGuess guess_file(const std::string& path, const FileHints& hints, const Resources& resources);

}  // namespace samovar
