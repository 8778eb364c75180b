#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <memory>
#include <string>

// MongoDB, through its C driver. Documents and queries that go to the server are texts in Extended JSON.
namespace samovar::mongodb {

struct Location {
  std::string uri;  // May hold a password, and is never shown.
  std::string database, collection;
};

struct Update {
  std::string filter, document;
  bool has_operators = false;  // Otherwise the document replaces the one that is found.
  bool upserts = false, takes_all = false;
};

// One connection, for one thread. All functions throw Error: an Invalid one for what the server refuses.
class Collection {
 public:
  using Visit = std::function<void(std::string_view bson)>;

  explicit Collection(const Location& location);
  ~Collection();

  // `options` are those of the command, such as {"limit": 1}.
  void find(const std::string& filter, const std::string& options, const Visit& visit);
  // `stages` is an array.
  void aggregate(const std::string& stages, bool may_use_disk, const Visit& visit);
  void command(const std::string& document);

  // These are sent together by flush(), and applied in order up to the first that fails.
  void insert(const std::string& document);
  void update(const Update& update);
  void remove_all();
  void flush();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Types that JSON lacks are objects as in Extended JSON, with a date as {"$date": MILLISECONDS}. Bytes are binary.
nlohmann::ordered_json parse_bson(std::string_view bson);

}  // namespace samovar::mongodb
