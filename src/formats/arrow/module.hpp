#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/byte_stream.hpp"

struct ArrowArray;
struct ArrowSchema;

// What libsamovar-arrow.so does with Apache Arrow's C++ libraries, which are large and so load on first use. Rows cross
// as struct arrays of the Arrow C Data Interface. A function that takes an array or a schema consumes it.
//
// It throws an exception with Arrow's message, or what a ByteSource or ByteSink threw.
namespace samovar::arrow_module {

using Array = std::shared_ptr<ArrowArray>;
using Layout = std::shared_ptr<ArrowSchema>;

class Reader {
 public:
  virtual ~Reader() = default;

  virtual Layout layout() const = 0;
  // Null at the end. Its offsets are valid.
  virtual Array next() = 0;
};

// The messages of an IPC stream. Thread-safe.
class StreamEncoder {
 public:
  virtual ~StreamEncoder() = default;

  virtual std::string start() const = 0;
  virtual std::string encode(const Array& rows) const = 0;
};

enum class FileFormat { Parquet, Ipc };

// Used by one thread. Its readers may run on others, and outlive it.
class TableFile {
 public:
  virtual ~TableFile() = default;

  virtual Layout layout() const = 0;
  virtual size_t groups() const = 0;
  virtual std::optional<uint64_t> rows_in(size_t group) const = 0;
  // Together they give those of the ascending columns, in equal steps. Text may come with a dictionary.
  virtual std::vector<std::unique_ptr<Reader>> read(size_t group, const std::vector<int>& columns) const = 0;
};

enum class Codec { None, Snappy, Gzip, Zstd, Lz4 };

struct FileOptions {
  FileFormat format = FileFormat::Parquet;
  Codec codec = Codec::None;
  // For Parquet. A group's bytes are those of its values before they are encoded.
  bool has_dictionaries = false, has_new_pages = false, has_int96_times = false, has_integer_decimals = false;
  int64_t group_bytes = 32 << 20, page_bytes = 1 << 20, dictionary_bytes = 1 << 20;
  size_t threads = 1;
};

class FileWriter {
 public:
  virtual ~FileWriter() = default;

  virtual void write(const Array& rows) = 0;
  // Leaves the sink open.
  virtual void close() = 0;
};

struct Functions {
  // Waits for the stream's schema. `source` must outlive the reader.
  std::unique_ptr<Reader> (*read_stream)(ByteSource& source);
  std::unique_ptr<StreamEncoder> (*encode_stream)(const Layout& layout);
  std::unique_ptr<TableFile> (*open_file)(const std::string& local_path, FileFormat format);
  std::unique_ptr<FileWriter> (*write_file)(ByteSink& sink, const Layout& layout, const FileOptions& options);
};

const Functions& functions();

// Throws the exception that is being handled as an Error.
[[noreturn]] void rethrow_as_error();

template <class Work>
decltype(auto) with_errors(const Work& work) {
  try {
    return work();
  } catch (const std::exception&) {
    rethrow_as_error();
  }
}

}  // namespace samovar::arrow_module
