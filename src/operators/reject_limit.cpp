#include "operators/reject_limit.hpp"

namespace samovar {
namespace {

class LimitRejects final : public Stage {
 public:
  explicit LimitRejects(RejectLimit limit) : limit_(limit) {}

  std::string describe() const override { return "limit the rejected rows"; }

  void run(Ports& ports) override {
    while (const auto parcel = ports.read()) {
      const size_t first_error_column = parcel->columns.size() - 4;
      const ColumnView<int64_t> errors = parcel->columns[first_error_column].view<int64_t>();
      Selection rows;
      std::string excess;
      for (RowIndex row = 0; row < parcel->rows && excess.empty(); ++row) {
        ++read_;
        if (errors[row] == 0) continue;
        ++rejected_;
        rows.push_back(row);
        excess = describe_excess();
      }
      ports.emit(parcel->select(rows));
      if (excess.empty()) continue;
      throw invalid("{}\n  The last: {}", excess,
                    parcel->columns[first_error_column + 1].view<Text>()[rows.back()].view());
    }
  }

 private:
  std::string describe_excess() const {
    if (limit_.rows > 0 && rejected_ > limit_.rows) {
      return fmt::format("{} rows were rejected, more than the maximum of {}", rejected_, limit_.rows);
    }
    if (limit_.percent > 0 && read_ >= limit_.percent_from_rows && 100 * rejected_ > Int128{limit_.percent} * read_) {
      return fmt::format("{} of {} rows were rejected, more than the maximum of {}%", rejected_, read_, limit_.percent);
    }
    return {};
  }

  RejectLimit limit_;
  int64_t read_ = 0, rejected_ = 0;
};

}  // namespace

Stream limited_rejects(Builder& builder, const Stream& output, RejectFormat format, RejectLimit limit) {
  format.with_good_rows = limit.percent > 0;
  Stream rejects = builder.rejects_of(output, std::move(format));
  if (limit.rows <= 0 && limit.percent <= 0) return rejects;
  return builder.add_passing(std::make_unique<LimitRejects>(limit), rejects);
}

}  // namespace samovar
