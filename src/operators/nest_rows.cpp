#include "operators/nest_rows.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "data/column_builder.hpp"

namespace samovar {
namespace {

using Loop = TreeTemplate::Loop;

constexpr size_t piece_size = size_t{256} << 10, bytes_for_indexing_row = 100;

// In the document's order.
std::vector<const Loop*> loops_of(const TreeTemplate& tree) {
  std::vector<const Loop*> loops;
  if (tree.loop) loops.push_back(&*tree.loop);
  for (const TreeTemplate& child : tree.children) std::ranges::copy(loops_of(child), std::back_inserter(loops));
  return loops;
}

class NestRows final : public Stage {
 public:
  explicit NestRows(Nesting nesting)
      : nesting_(std::move(nesting)),
        main_(main_input(nesting_.tree).value_or(0)),
        held_(nesting_.inputs.size()),
        current_(held_.size()) {}

  std::string describe() const override { return "nest rows into a document"; }

  void prepare(size_t input, Parcel& parcel, RowErrors& errors) const override {
    parcel.prepared = std::make_shared<Batch>(Batch{parcel.rows, Evaluation(parcel, errors)(nesting_.texts[input])});
  }

  void run(Ports& ports) override {
    ports_ = &ports;
    Reservation memory(ports.run().memory);
    const auto loops = loops_of(nesting_.tree);
    const bool streams = nesting_.document_key.empty() && std::ranges::count(loops, main_, &Loop::input) == 1;
    for (size_t input = 0; input < held_.size(); ++input) {
      if (input != main_ || !streams) hold(input, memory);
    }
    if (!loops.empty() && (streams || is_split())) main_loop_ = loops.front();
    if (!nesting_.document_key.empty()) {
      for (const std::vector<Row>& rows : groups())
        write_document([next = rows.begin(), &rows]() mutable { return next == rows.end() ? Row() : *next++; });
    } else {
      write_in_order(streams);
    }
  }

 private:
  struct Row {
    const Parcel* parcel = nullptr;
    size_t index = 0;

    const Column& column(size_t number) const { return parcel->prepared_as<Batch>().columns[number]; }
  };
  struct Held {
    std::deque<Parcel> parcels;
    std::vector<Row> rows;
  };
  using Index = std::unordered_map<std::string, std::vector<Row>>;

  bool is_split() const { return nesting_.rows_in_document > 0 || !nesting_.document_key.empty(); }

  void hold(size_t input, Reservation& memory) {
    while (std::optional<Parcel> read = ports_->read(input)) {
      const Parcel& parcel = held_[input].parcels.emplace_back(*std::move(read));
      if (!memory.resize(memory.size() + parcel.value_bytes() + parcel.prepared_as<Batch>().value_bytes() +
                         (parcel.rows * bytes_for_indexing_row))) {
        throw environment("the records that are nested in others do not fit in memory. Raise --memory");
      }
      for (size_t row = 0; row < parcel.rows; ++row) held_[input].rows.push_back({&parcel, row});
    }
  }

  static void add_to_key(std::string& key, const Row& row, size_t column) {
    (key += row.column(column).view<Text>()[row.index].view()) += '\0';
  }
  static std::string key_of(const Row& row, const std::vector<size_t>& columns) {
    std::string key;
    for (const size_t column : columns) add_to_key(key, row, column);
    return key;
  }

  std::vector<std::vector<Row>> groups() const {
    std::unordered_map<std::string, size_t> numbers;
    std::vector<std::vector<Row>> groups;
    for (const Row& row : held_[main_].rows) {
      const size_t number = numbers.emplace(key_of(row, nesting_.document_key), groups.size()).first->second;
      (number == groups.size() ? groups.emplace_back() : groups[number]).push_back(row);
    }
    return groups;
  }

  void write_in_order(bool streams) {
    std::optional<Parcel> parcel;
    size_t position = 0;
    const auto has_more = [&] {
      if (!streams) return position < held_[main_].rows.size();
      if (!parcel || position == parcel->rows) {
        parcel = ports_->read(main_);
        position = 0;
      }
      return parcel.has_value();
    };
    do {
      write_document([&, left = nesting_.rows_in_document > 0 ? nesting_.rows_in_document : UINT64_MAX]() mutable {
        if (left-- == 0 || !has_more()) return Row();
        return streams ? Row{&*parcel, position++} : held_[main_].rows[position++];
      });
    } while (main_loop_ != nullptr && has_more());
  }

  void write_document(std::function<Row()> next_main_row) {
    next_main_row_ = std::move(next_main_row);
    output_ = nesting_.make_output();
    first_row_.reset();
    write(nesting_.tree);
    emit_output();
  }

  void emit_output() {
    const std::vector<Type> types = nesting_.inputs[main_].schema.storage_types();
    Batch row = first_row_.value_or(Batch{1, std::vector<Column>(types.begin(), types.end())});
    row.columns.push_back(constant_text(std::exchange(output_->out, {})));
    ports_->emit(std::move(row));
  }

  void for_each_row(const Loop& loop, const std::function<void()>& visit) {
    const Row outer = current_[loop.input];
    const auto visit_row = [&](const Row& row) {
      current_[loop.input] = row;
      visit();
      if (!is_split() && output_->out.size() > piece_size) emit_output();
    };
    if (&loop == main_loop_) {
      for (Row row; (row = next_main_row_()).parcel != nullptr; visit_row(row)) {
        if (!first_row_) first_row_ = row.parcel->slice(row.index, 1);
      }
      return;
    }
    const auto [index, is_new] = indexes_.try_emplace(&loop);
    for (const Row& row : is_new ? held_[loop.input].rows : std::span<const Row>())
      index->second[key_of(row, loop.key)].push_back(row);
    std::string key;
    for (const TreeTemplate::Piece& piece : loop.parent_key)
      add_to_key(key, current_[piece.input.value_or(0)], piece.column);
    if (const auto found = index->second.find(key); found != index->second.end())
      std::ranges::for_each(found->second, visit_row);
    current_[loop.input] = outer;
  }

  // False for null.
  bool text_of(const TreeTemplate::Value& value, std::string& text) const {
    bool has_text = false;
    text.clear();
    for (const auto& [fixed, input, column] : value.pieces) {
      text += input ? current_[*input].column(column).view<Text>()[current_[*input].index].view() : fixed;
      has_text |= !input || !current_[*input].column(column).is_null(current_[*input].index);
    }
    return has_text;
  }

  void write(const TreeTemplate& tree) {
    if (!tree.loop || tree.is_array) return write_element(tree);
    for_each_row(*tree.loop, [&] { write_element(tree); });
  }

  void write_element(const TreeTemplate& tree) {
    if (!tree.is_hidden) {
      text_of(tree.name, name_);
      output_->start(name_, tree.is_array, tree.stays);
      for (const auto& [name, value, stays] : tree.attributes) {
        text_of(name, name_);
        if (const bool has_text = text_of(value, text_); has_text || stays)
          output_->attribute(name_, text_, has_text && value.is_literal);
      }
    }
    tree.loop&& tree.is_array ? for_each_row(*tree.loop, [&] { write_content(tree); }) : write_content(tree);
    if (!tree.is_hidden) output_->end();
  }

  void write_content(const TreeTemplate& tree) {
    if (text_of(tree.value, text_)) output_->text(text_, tree.value.is_literal);
    for (const TreeTemplate& child : tree.children) write(child);
  }

  const Nesting nesting_;
  const size_t main_;
  Ports* ports_ = nullptr;
  std::vector<Held> held_;
  std::map<const Loop*, Index> indexes_;
  std::vector<Row> current_;
  const Loop* main_loop_ = nullptr;
  std::function<Row()> next_main_row_;
  std::optional<Batch> first_row_;
  std::unique_ptr<TreeOutput> output_;
  std::string name_, text_;
};

}  // namespace

std::optional<size_t> main_input(const TreeTemplate& tree) {
  const auto loops = loops_of(tree);
  return loops.empty() ? std::nullopt : std::optional(loops.front()->input);
}

Stream nest_rows(Builder& builder, Nesting nesting) {
  const std::vector<Stream> inputs = nesting.inputs;
  Schema schema = inputs[main_input(nesting.tree).value_or(0)].schema;
  schema.append({"document"});
  return builder.add(std::make_unique<NestRows>(std::move(nesting)), inputs, std::move(schema));
}

}  // namespace samovar
