#include "formats/json/reader.hpp"

#include <algorithm>
#include <deque>

#include "formats/text_decoder.hpp"
#include "formats/utf8_check.hpp"

namespace samovar::json {
namespace {

// What a file is a run of: whole values, or the elements of one array.
enum class Items { Values, Elements };

// Some bytes of a file, and what they give if they start with an item.
struct Chunk {
  std::shared_ptr<Buffer> buffer = std::make_shared<Buffer>();
  size_t size = 0;

  Batch rows;
  std::vector<char> has_value;
  size_t consumed = 0;  // Up to the first item that is not complete, or the array's "]".
  uint32_t lines = 0;   // In those bytes.
  bool ends_array = false;
  std::optional<BadDocument> fault;
  std::function<void()> wait;

  std::string_view text() const { return {buffer->data(), size}; }
  void append(std::string_view bytes) {
    buffer->grow(size + bytes.size() + 1, size);
    size += bytes.copy(buffer->data() + size, bytes.size());
    buffer->data()[size] = 0;
  }
};

const Node& whole_value(Parser& parser) {
  const char first = parser.peek();
  const char* start = parser.position();
  const Node& value = parser.value();
  if (value.kind == Kind::String && first != '"' && first != '\'') {
    throw BadDocument{value.line, "this is not JSON: it starts with " + shown({start, parser.position()})};
  }
  return value;
}

BadDocument cut_short(uint64_t line) { return {line, "the JSON value that starts here is not complete"}; }

void parse(const Table& table, Items items, bool is_last, Chunk& chunk) {
  Parser parser;
  parser.reset(chunk.text());
  TableReader reader(table, true);
  RowCollector rows(std::vector(table.columns(), Type::String));
  try {
    while (true) {
      while (parser.peek() == ',') parser.skip_byte();
      chunk.consumed = parser.position() - chunk.buffer->data();
      chunk.lines = parser.line() - 1;
      chunk.ends_array = items == Items::Elements && parser.peek() == ']';
      if (parser.at_end() || chunk.ends_array) break;
      if (items == Items::Elements) {
        const Node& element = parser.value();
        if (parser.peek() != ',' && parser.peek() != ']' && !parser.starts_element_without_comma())
          parser.expected("a comma or ]");
        reader.read_element(element, rows);
      } else {
        const Node& value = whole_value(parser);
        if (parser.at_end() && !is_last) break;  // It may go on, if it is a number.
        reader.read(value, rows);
      }
    }
  } catch (const Parser::Incomplete&) {  // NOLINT(bugprone-empty-catch): `consumed` tells.
  } catch (const BadDocument& fault) {
    // A word at the very end may only look wrong because it is cut.
    if (is_last || !parser.at_end()) chunk.fault = fault;
  }
  const std::string_view read = chunk.text().substr(0, chunk.consumed);
  if (const size_t valid = valid_utf8_size(read); valid < read.size()) {
    chunk.fault = {count_line_ends(read.substr(0, valid)) + 1, "the text is not valid UTF-8, which JSON must be"};
  }
  chunk.rows = rows.take(chunk.buffer);
  chunk.has_value = std::move(reader.has_value());
}

// Cuts a file into chunks where an item seems to start, and parses them on the pool. A chunk that ends with a complete
// item proves the guess right. Otherwise its rest is parsed again, together with the next chunk.
class FileReader {
 public:
  FileReader(const std::shared_ptr<const Table>& table, const Reading& manner, const DocumentFile& file)
      : table_(table),
        file_(file),
        text_(file.bytes, file.name, "UTF-8"),
        memory_limit_(manner.memory_limit),
        is_whole_(manner.is_all_or_nothing),
        block_(std::min<size_t>(file.batch_rows * 64, 256 << 10)) {}

  void run() {
    std::shared_ptr<Chunk> first = read_chunk();
    if (!at_end_ && !is_whole_) find_array(*first);
    cut(*first);
    pending_.push_back(first);
    while (!at_end_ || !pending_.empty()) {
      while (!at_end_ && pending_.size() < file_.threads + 2) pending_.push_back(read_ahead());
      const std::shared_ptr<Chunk> next = std::move(pending_.front());
      pending_.pop_front();
      accept(*next);
    }
    if (items_ == Items::Elements || rest_.size > 0) {
      if (!is_parsed_) parse_rest();
      if (items_ == Items::Elements || rest_.size > 0) throw cut_short(lines_ + 1);
    }
    table_->check_paths(has_value_);
    if (held_.rows == 0) {
      RowCollector nulls(std::vector(table_->columns(), Type::String));
      nulls.add_row(1);
      held_ = nulls.take();
    }
    file_.emit(held_, held_lines_);
  }

 private:
  std::shared_ptr<Chunk> read_chunk() {
    file_.throw_if_cancelled();
    auto chunk = std::make_shared<Chunk>();
    const size_t wanted =
        carried_.size() + std::min<uint64_t>(block_, file_.bytes.stored_size().value_or(block_) + 4096);
    chunk->buffer->grow(wanted + 1, 0);
    chunk->append(carried_);
    carried_.clear();
    while (chunk->size < wanted && !at_end_) {
      const size_t count = text_.read(chunk->buffer->data() + chunk->size, wanted - chunk->size);
      chunk->size += count;
      at_end_ = count == 0;
    }
    chunk->append("");
    return chunk;
  }

  std::shared_ptr<Chunk> read_ahead() {
    std::shared_ptr<Chunk> chunk = read_chunk();
    // While one item spans several chunks, they would be parsed in vain.
    if (!cut(*chunk) || rest_.size > block_) return chunk;
    // The work's share of the chunk must not be the chunk's own, through `wait`.
    chunk->wait = file_.start([table = table_, items = items_, weak = std::weak_ptr(chunk)] {
      if (const std::shared_ptr<Chunk> own = weak.lock()) parse(*table, items, false, *own);
    });
    return chunk;
  }

  // Leaves the chunk's last item for the next chunk.
  bool cut(Chunk& chunk) {
    const size_t size = at_end_ || is_whole_ ? 0 : likely_item(chunk.text());
    if (size == 0) return false;
    carried_ = chunk.text().substr(size);
    chunk.size = size;
    chunk.append("");
    return true;
  }

  // Where the last item of `text` seems to start, or 0.
  size_t likely_item(std::string_view text) const {
    const bool is_array = items_ == Items::Elements;
    const std::string_view mark = is_array ? std::string_view(element_start_) : "\n{";
    const size_t at = text.rfind(mark);
    if (at == std::string_view::npos || at == 0) return 0;
    if (!is_array) return at + 1;
    const size_t before = text.find_last_not_of(" \t\r\n", at - 1);
    return before != std::string_view::npos && text[before] == ',' ? at : 0;
  }

  // Moves the bytes up to the table's array from `first` to `head_`, if the file's first value has that array.
  void find_array(Chunk& first) {
    const auto keys = table_->array_keys();
    if (!keys) return;
    Parser parser;
    for (bool is_found = false; !is_found;) {
      try {
        parser.reset(first.text());
        if (!enter(parser, *keys)) return;
        is_found = true;
      } catch (const Parser::Incomplete&) {
        if (at_end_) return;
        for (const size_t wanted = 2 * first.size; first.size < wanted && !at_end_;) first.append(read_chunk()->text());
        check_size(first);
      }
    }
    items_ = Items::Elements;
    head_ = first.text().substr(0, parser.position() - first.buffer->data());
    lines_ = head_lines_ = parser.line() - 1;
    parser.peek();
    const std::string_view element = first.text().substr(parser.position() - first.buffer->data(), 100);
    element_start_ = element.substr(0, element.starts_with('{') ? element.find(':') : 1);
    Chunk rest;
    rest.append(first.text().substr(head_.size()));
    first = std::move(rest);
  }

  static bool enter(Parser& parser, const std::vector<std::string>& keys) {
    const auto opens = [&](char opener) {
      if (parser.peek() == 0) parser.expected("a value");
      const bool fits = parser.peek() == opener;
      parser.skip_byte();
      return fits;
    };
    for (const std::string& key : keys) {
      if (!opens('{')) return false;
      while (true) {
        while (parser.peek() == ',') parser.skip_byte();
        if (parser.peek() == '}') return false;
        if (parser.key().text() == key) break;
        parser.value();
      }
    }
    return opens('[');
  }

  void check_size(const Chunk& chunk) const {
    // Its nodes and rows take several times the size of the text.
    const size_t largest = std::min<size_t>(memory_limit_ / 4, INT32_MAX);
    if (chunk.size > largest) throw too_large(lines_ + 1, "Use paths that all go through one array", largest);
  }

  void accept(Chunk& chunk) {
    if (chunk.wait && rest_.size == 0) {
      chunk.wait();
      return take(chunk);
    }
    if (chunk.wait) chunk.wait();
    rest_.append(chunk.text());
    is_parsed_ = false;
    check_size(rest_);
    // Doubling keeps the time for a long item linear.
    if (rest_.size >= 2 * tried_ && !is_whole_) parse_rest();
  }

  void parse_rest() {
    Chunk chunk = std::exchange(rest_, {});
    parse(*table_, items_, at_end_ && pending_.empty(), chunk);
    take(chunk);
  }

  void take(Chunk& chunk) {
    if (chunk.fault) throw BadDocument{lines_ + chunk.fault->line, chunk.fault->message};
    for (size_t i = 0; i < chunk.has_value.size(); ++i) has_value_[i] |= chunk.has_value[i];
    if (chunk.rows.rows > 0) {
      if (held_.rows > 0) file_.emit(held_, held_lines_);
      held_ = std::move(chunk.rows);
      held_lines_ = lines_;
    }
    lines_ += chunk.lines;
    // What follows the array is checked as the end of a value in which the array is empty.
    if (chunk.ends_array) rest_.append(head_);
    if (chunk.consumed < chunk.size) rest_.append(chunk.text().substr(chunk.consumed));
    tried_ = rest_.size;
    is_parsed_ = true;
    if (!chunk.ends_array) return;
    items_ = Items::Values;
    lines_ -= head_lines_;
    // These were parsed as elements.
    for (const std::shared_ptr<Chunk>& later : pending_) {
      if (later->wait) std::exchange(later->wait, nullptr)();
    }
    parse_rest();
  }

  std::shared_ptr<const Table> table_;
  const DocumentFile& file_;
  TextDecoder text_;
  size_t memory_limit_;
  bool is_whole_;
  size_t block_;

  Items items_ = Items::Values;
  std::string head_, element_start_, carried_;
  bool at_end_ = false, is_parsed_ = true;
  std::deque<std::shared_ptr<Chunk>> pending_;
  Chunk rest_;  // From the first item that was not read yet up to the pending chunks.
  size_t tried_ = 0;
  uint64_t lines_ = 0, head_lines_ = 0, held_lines_ = 0;
  std::vector<char> has_value_ = std::vector<char>(table_->columns());
  Batch held_;  // The last rows wait, so that a small file with a fault gives none.
};

class Format final : public DocumentFormat {
 public:
  Format(Table table, Reading manner) : table_(std::make_shared<Table>(std::move(table))), reading_(manner) {}

  std::vector<Type> column_types() const override { return std::vector(table_->columns(), Type::String); }
  void read(const DocumentFile& file) const override { FileReader(table_, reading_, file).run(); }

  TextReader text_reader() const override {
    struct State {
      TableReader reader;
      Parser parser;
      Buffer buffer;
    };
    return [this, state = std::make_shared<State>(TableReader(*table_, false))](std::string_view text,
                                                                                RowCollector& rows) {
      auto& [reader, parser, buffer] = *state;
      std::ranges::fill(reader.has_value(), 0);
      parser.reset(terminated(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0), buffer));
      const size_t before = rows.rows();
      while (true) {
        while (parser.peek() == ',') parser.skip_byte();
        if (parser.at_end()) break;
        const uint32_t line = parser.line();
        try {
          reader.read(whole_value(parser), rows);
        } catch (const Parser::Incomplete&) {
          throw cut_short(line);
        }
      }
      table_->check_paths(reader.has_value());
      if (rows.rows() == before) rows.add_row(1);
    };
  }

 private:
  std::shared_ptr<const Table> table_;
  Reading reading_;
};

}  // namespace

std::shared_ptr<const DocumentFormat> document_format(Table table, Reading manner) {
  return std::make_shared<Format>(std::move(table), manner);
}

}  // namespace samovar::json
