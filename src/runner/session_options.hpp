#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace samovar {

// What a front door may set. An empty member is taken from kettle.properties, or else has its default.
struct SessionOptions {
  std::string memory;  // Such as 512M.
  size_t threads = 0;
  size_t batch_rows = 0;
  bool without_rewrites = false;
  std::vector<std::string> path_maps;
  size_t memory_shares = 1;  // How many processes divide the default budget.
  std::string charset, locale, zone;
  std::string clover_version;  // 2.3 or 4.0. By default a graph's guiVersion decides.
  // For a task on another machine: the command's variables in place of that machine's, and its own scratch folder.
  std::vector<std::pair<std::string, std::string>> variables;
  std::string spill_folder;
};

// Bytes, from a text such as 512M or 1.5GiB.
std::optional<uint64_t> parse_size(const std::string& text);

}  // namespace samovar
