#pragma once

#include <optional>
#include <string>
#include <vector>

// Hive's folders, such as sales/year=2024/region=North/, whose names hold the values of some columns.
namespace samovar {

struct PartitionKey {
  std::string name;
  std::optional<std::string> value;
};

// Those of the folders on a file's path, outermost first.
std::vector<PartitionKey> partition_keys(std::string_view path);
// `name=value`, as one safe name. Empty text is null.
void append_partition_folder(std::string& out, std::string_view name, std::string_view value);

// Hive and Spark pass over such files and folders, as _SUCCESS.
bool is_no_data(std::string_view name);

}  // namespace samovar
