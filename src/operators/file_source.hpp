#pragma once

#include "formats/delimited/ranges.hpp"
#include "operators/read_files.hpp"

// How the reading of files is divided among tasks.
namespace samovar {

// A format in which no file's rows depend on the files before it.
class DividedFormat {
 public:
  virtual ~DividedFormat() = default;

  virtual void read(const InputFile& file, RowSink& sink) = 0;

  // All that follows the header of a local file that is not packed, if that can be read in ranges. By default not.
  virtual std::optional<delimited::Range> body(const InputFile& /*file*/) const { return std::nullopt; }
  virtual delimited::WholeRecords measure(const InputFile& /*file*/, const delimited::Range& /*range*/) const {
    return {};
  }
  virtual void read_range(const InputFile& /*file*/, const delimited::Range& /*range*/, RowSink& /*sink*/) {}
};

// The ReadFile of such a format.
struct DividedRead {
  void operator()(const InputFile& file, RowSink& sink) const { format->read(file, sink); }

  std::shared_ptr<DividedFormat> format;
};

// The stage of read_files. A task changes the list and the reader, so that it reads only its own part.
class FileSource {
 public:
  virtual InputFiles& files() = 0;
  virtual ReadFile& reader() = 0;
  // Whether it numbers, skips or limits rows, and so must see them all. Called after pruning.
  virtual bool counts_rows() const = 0;

 protected:
  ~FileSource() = default;
};

}  // namespace samovar
