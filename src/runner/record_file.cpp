#include "runner/record_file.hpp"

#include <fcntl.h>

#include <array>
#include <cstring>
#include <filesystem>

#include "base/error.hpp"
#include "connect/file_operations.hpp"
#include "expr/functions/digests.hpp"

namespace samovar {
namespace {

// The number is raised with any change to the records, or to RowLayout, in which they hold rows.
constexpr std::string_view first_line = "samovar resume state, format version 1\n";

struct Frame {
  uint64_t size, checksum;
};

uint64_t checksum_of(std::string_view bytes) {
  fn::Digest digest(fn::DigestKind::Crc32);
  digest.add(bytes);
  return digest.checksum();
}

}  // namespace

std::string_view Record::take(size_t size) {
  if (size > bytes_.size() - position_) throw invalid("the state of the unfinished run is damaged");
  position_ += size;
  return std::string_view(bytes_).substr(position_ - size, size);
}

uint64_t Record::number(uint64_t value) {
  if (is_read_) std::memcpy(&value, take(sizeof value).data(), sizeof value);
  if (!is_read_) bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  return value;
}

void Record::transfer(std::string& text) {
  const size_t size = number(text.size());
  if (is_read_) text = take(size);
  if (!is_read_) bytes_ += text;
}

RecordFile::RecordFile(std::string path) : path_(std::move(path)), file_(path_, O_RDWR | O_CREAT, path_) {}

bool RecordFile::try_lock() { return samovar::try_lock(file_); }

void RecordFile::read(const std::function<void(Record&)>& visit) {
  const uint64_t end = std::filesystem::file_size(path_);
  if (end == 0) return clear();
  std::string line(std::min<uint64_t>(end, first_line.size()), '\0');
  file_.read_at(0, line.data(), line.size());
  if (line != first_line) throw invalid("\"{}\" has a format version that this Samovar cannot resume from", path_);
  size_ = line.size();
  for (Frame frame{}; end - size_ >= sizeof frame; size_ += sizeof frame + frame.size) {
    file_.read_at(size_, reinterpret_cast<char*>(&frame), sizeof frame);
    if (frame.size == 0 || frame.size > end - size_ - sizeof frame) break;
    std::string bytes(frame.size, '\0');
    file_.read_at(size_ + sizeof frame, bytes.data(), bytes.size());
    if (checksum_of(bytes) != frame.checksum) break;
    Record record(std::move(bytes));
    visit(record);
  }
  std::filesystem::resize_file(path_, size_);
}

void RecordFile::clear() {
  if (size_ > 0 || file_.stored_size() > 0) std::filesystem::resize_file(path_, 0);
  file_.write_at(0, first_line);
  size_ = first_line.size();
}

void RecordFile::append(const Record& record) {
  const Frame frame{record.bytes().size(), checksum_of(record.bytes())};
  const std::string bytes = std::string(reinterpret_cast<const char*>(&frame), sizeof frame) + record.bytes();
  file_.write_at(size_, bytes);
  size_ += bytes.size();
}

}  // namespace samovar
