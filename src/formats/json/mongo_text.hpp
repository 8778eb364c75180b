#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

// The texts of MongoDB's old Java driver, in which Kettle's users write queries and get documents.
namespace samovar::json {

using MongoValue = nlohmann::ordered_json;

// What ?{NAME} stands for. Nothing leaves it as it is.
using MongoPlaceholder = std::function<std::optional<std::string>(const std::string& name)>;

// Names may be bare, and texts in single quotes. Inside quotes a placeholder's value stays text; outside it is JSON.
MongoValue parse_mongo(std::string_view text, const MongoPlaceholder& placeholder = {});
// For the server. Throws on text that is not UTF-8.
std::string extended_json(const MongoValue& value);
// With that driver's blanks: { "a" : [ 1 , 2]}
void append_mongo_text(std::string& out, const MongoValue& value);

// The member of an object that has no other, such as {"$oid": "..."}, or null.
const MongoValue* wrapped(const MongoValue& value, std::string_view name);

// A member's name, or else an item of an array.
struct MongoStep {
  static constexpr size_t every_item = SIZE_MAX;

  std::string name;
  size_t item = 0;
  bool operator==(const MongoStep&) const = default;
};
using MongoPath = std::vector<MongoStep>;

// From "$.lines[0].price" or "lines[*]".
MongoPath parse_mongo_path(std::string_view text);

}  // namespace samovar::json
