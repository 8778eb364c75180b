#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/local_file.hpp"

// The files behind --resume: a line with the format's version, then records. A kill may cut the last record short,
// and it then does not count.
namespace samovar {

// One description serves for writing and reading: `record(a, b)` adds the values, or fills them in.
class Record {
 public:
  Record() = default;
  explicit Record(std::string bytes) : bytes_(std::move(bytes)), is_read_(true) {}

  template <class... Values>
  Record& operator()(Values&&... values) {
    (transfer(values), ...);
    return *this;
  }
  template <class T, class Each>
  Record& list(std::vector<T>& items, const Each& each) {
    size_t count = items.size();
    transfer(count);
    items.resize(count);
    for (T& item : items) each(item);
    return *this;
  }
  template <class T, class Each>
  Record& optional(std::optional<T>& item, const Each& each) {
    bool has_value = item.has_value();
    transfer(has_value);
    if (has_value) each(item ? *item : item.emplace());
    return *this;
  }

  const std::string& bytes() const { return bytes_; }

 private:
  template <class T>
    requires std::is_scalar_v<T>
  void transfer(T& value) {
    value = static_cast<T>(number(static_cast<uint64_t>(value)));
  }
  void transfer(std::string& text);
  uint64_t number(uint64_t value);
  std::string_view take(size_t size);

  std::string bytes_;
  size_t position_ = 0;
  bool is_read_ = false;
};

class RecordFile {
 public:
  // Creates it if need be, and leaves its content alone.
  explicit RecordFile(std::string path);

  // Whether this is now the only process that holds it.
  bool try_lock();
  // Calls `visit` for each whole record, and drops what follows them. Throws for another version of the format.
  void read(const std::function<void(Record&)>& visit);
  void clear();
  // After read() or clear().
  void append(const Record& record);
  uint64_t size() const { return size_; }

 private:
  std::string path_;
  LocalFile file_;
  uint64_t size_ = 0;
};

}  // namespace samovar
