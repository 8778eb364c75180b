#pragma once

#include "formats/json/mongo_text.hpp"
#include "kettle/step.hpp"

// What MongoDB output makes of a row.
namespace samovar::kettle {

struct MongoMember {
  enum class Policy { Always, OnInsert, OnUpdate };

  InputField field;
  std::string path, operation;
  bool uses_name = false, is_key = false, is_json = false, writes_null = false;
  Policy policy = Policy::Always;
  static void describe(OptionSet<MongoMember>& set);

  bool is_whole_document() const { return is_json && path.empty() && !uses_name; }
  bool modifies() const { return !is_key && !operation.empty() && operation != "N/A"; }
};

// A row is given as the values of texts(). Each document is null if the row has nothing for it.
class MongoDocuments {
 public:
  using Row = std::vector<std::string>;

  MongoDocuments(const std::vector<MongoMember>& members, const Fields& fields);

  const std::vector<Expr>& texts() const { return texts_; }
  json::MongoValue whole(const Row& row) const;
  json::MongoValue filter(const Row& row) const;
  json::MongoValue modifiers(const Row& row, bool exists) const;

 private:
  struct Member : MongoMember {
    Type type;
    std::string whole_path;
    json::MongoPath steps;
  };

  std::optional<json::MongoValue> value_of(size_t member, const Row& row) const;

  std::vector<Member> members_;
  std::vector<Expr> texts_;
};

}  // namespace samovar::kettle
