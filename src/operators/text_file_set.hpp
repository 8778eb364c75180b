#pragma once

#include <map>

#include "formats/archive/compressing_sink.hpp"
#include "formats/text_encoder.hpp"
#include "operators/write_text_files.hpp"

namespace samovar {

// Puts encoded rows into the files of a text output. Used by the stage's thread.
class TextFileSet {
 public:
  TextFileSet(const TextFileLayout& layout, const TextEncoder& encoder, Ports& ports);

  // Where the files are not named by rows.
  void write(const delimited::WrittenRows& rows);
  void write_row(std::string_view key, std::string_view row);
  void finish();

 private:
  struct File {
    std::string path;
    std::unique_ptr<ByteSink> sink;
    CompressingSink* compressor = nullptr;
    std::string waiting;  // Rows that were gathered for one write.
    bool owes_header = false;
  };

  void open(File& file, std::string path, bool is_early);
  void attach(File& file, std::unique_ptr<ByteSink> sink);
  void write_header(File& file);
  void write_waiting(File& file);
  void close(File& file);
  File& named(std::string_view key);

  const TextFileLayout& layout_;
  const TextEncoder& encoder_;
  Ports& ports_;
  const std::string header_, footer_, ending_;

  File part_;
  size_t parts_ = 0;
  uint64_t part_rows_ = 0, part_room_ = 0, part_bytes_ = 0;

  std::map<std::string, File> by_path_;
  std::map<std::string, File*, std::less<>> by_key_;
  File* last_ = nullptr;
  std::string last_key_;
  size_t waiting_bytes_ = 0;
};

}  // namespace samovar
