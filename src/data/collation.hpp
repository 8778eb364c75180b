#pragma once

#include <memory>
#include <string>
#include <string_view>

struct UCollator;

namespace samovar {

// A language's order of text. Thread-safe.
class Collation {
 public:
  // The strength is Java's: 0 tells letters apart, 1 also accents, 2 also case, 3 every character.
  Collation(const std::string& locale, int strength);

  // Appends bytes that order as the text does. Only the last is zero.
  void append_key(std::string_view text, std::string& out) const;

 private:
  std::shared_ptr<UCollator> collator_;
};

}  // namespace samovar
