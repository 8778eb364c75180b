#pragma once

#include <memory>
#include <string>

#include "base/byte_stream.hpp"

struct ArrowArray;
struct ArrowSchema;

// What libsamovar-arrow.so does with Apache Arrow's C++ libraries, which are large and so load on first use. Rows cross
// as struct arrays of the Arrow C Data Interface. A function that takes an array or a schema consumes it.
//
// It throws std::runtime_error with Arrow's message, or what a ByteSource or ByteSink threw.
namespace samovar::arrow_module {

using Array = std::shared_ptr<ArrowArray>;
using Layout = std::shared_ptr<ArrowSchema>;

class Reader {
 public:
  virtual ~Reader() = default;

  virtual Layout layout() const = 0;
  // Null at the end. Its offsets and indices are valid.
  virtual Array next() = 0;
};

// The messages of an IPC stream. Thread-safe.
class StreamEncoder {
 public:
  virtual ~StreamEncoder() = default;

  virtual std::string start() const = 0;
  virtual std::string encode(const Array& rows) const = 0;
};

struct Functions {
  // Waits for the stream's schema. `source` must outlive the reader.
  std::unique_ptr<Reader> (*read_stream)(ByteSource& source);
  std::unique_ptr<StreamEncoder> (*encode_stream)(const Layout& layout);
};

const Functions& functions();

}  // namespace samovar::arrow_module
