#include "operators/join_blocks.hpp"

#include "data/column_builder.hpp"
#include "expr/functions/text.hpp"

namespace samovar {
namespace {

class JoinBlocks final : public Stage {
 public:
  JoinBlocks(TextBlocks blocks, std::vector<Type> types) : blocks_(std::move(blocks)), types_(std::move(types)) {}

  std::string describe() const override { return "join blocks of rows into " + blocks_.field.name; }
  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    std::copy_n(wanted[0].begin(), needed[0].size(), needed[0].begin());
    mark_columns({&blocks_.text, 1}, needed[0]);
  }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    parcel.prepared = std::make_shared<Column>(Evaluation(parcel, errors)(blocks_.text));
  }

  void run(Ports& ports) override {
    while (const std::optional<Parcel> parcel = ports.read()) {
      const ColumnView<Text> texts = parcel->prepared_as<Column>().view<Text>();
      TextBuilder values(blocks_.rows == 0 ? 0 : (count_ + parcel->rows) / blocks_.rows);
      Selection last_rows;
      for (RowIndex row = 0; row < parcel->rows; ++row) {
        (count_++ == 0 ? block_ = blocks_.before : block_ += blocks_.between) += texts[row].view();
        fn::require_text_size(block_.size());
        if (count_ != blocks_.rows) continue;
        values.set(last_rows.size(), block_ += blocks_.after);
        last_rows.push_back(row);
        count_ = 0;
      }
      if (last_rows.empty()) continue;
      Batch batch = parcel->select(last_rows);
      batch.columns.push_back(values.finish());
      ports.emit(std::move(batch));
    }
    if (count_ == 0) return;
    Batch rest{1, std::vector<Column>(types_.begin(), types_.end())};
    rest.columns.push_back(constant_text(block_ += blocks_.after));
    ports.emit(std::move(rest));
  }

 private:
  TextBlocks blocks_;
  std::vector<Type> types_;
  std::string block_;
  uint64_t count_ = 0;
};

}  // namespace

Stream join_blocks(Builder& builder, const Stream& input, TextBlocks blocks) {
  Schema schema = input.schema;
  schema.append(blocks.field);
  return builder.add(std::make_unique<JoinBlocks>(std::move(blocks), input.schema.storage_types()), {input},
                     std::move(schema));
}

}  // namespace samovar
