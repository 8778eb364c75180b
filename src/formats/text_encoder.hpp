#pragma once

#include "formats/delimited/row_writer.hpp"

namespace samovar {

// Turns UTF-8 into a file's encoding, in pieces that may be made on any thread and then put together.
class TextEncoder {
 public:
  // Throws for an unknown encoding.
  explicit TextEncoder(const std::string& charset);

  // What a new file starts with.
  const std::string& byte_order_mark() const { return mark_; }
  // Throws for a character that the encoding lacks.
  std::string encode(std::string_view text) const;
  // Returns the first row that has such a character, and then leaves `rows` as they were.
  std::optional<size_t> encode(delimited::WrittenRows& rows) const;
  // The complaint about a text, if it has one.
  std::optional<std::string> problem_with(std::string_view text) const;

 private:
  std::string name_, charset_, mark_;
  bool keeps_ascii_ = false;
};

}  // namespace samovar
