#include "expr/functions/utf16.hpp"
#include "expr/lift.hpp"
#include "kettle/text_line.hpp"

namespace samovar::kettle {
namespace {

struct Line : TextLine {
  int from = 0, to = 0;
  static void describe(OptionSet<Line>& set) {
    TextLine::describe(set);
    set.add("from", &Line::from)
        .tag("cut_from")
        .variables()
        .doc("Where the part starts, from 0. Negative: where it ends, from the end.");
    set.add("to", &Line::to)
        .tag("cut_to")
        .variables()
        .doc("Where it ends. Negative: where it starts, from the end. 0 to 0 is everything.");
  }
};

struct Options {
  std::vector<Line> lines;
  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::lines).tag("fields/field").doc("The cuts.");
  }
};

// Kettle leaves the text whole for the other combinations of signs.
std::optional<Text> cut(const Text& text, int64_t from, int64_t to) {
  const bool forward = from >= 0 && to >= 0, backward = from <= 0 && to < 0;
  if (text.empty() || (!forward && !backward) || (from == 0 && to == 0)) return text;
  const int64_t length = fn::utf16_length(text.view());
  if (forward ? from > length || to < from : from < -length || from < to) return std::nullopt;
  const std::string_view part =
      forward ? fn::utf16_slice(text.view(), from, to) : fn::utf16_slice(text.view(), length + to, length + from);
  return Text(part.data(), part.size());
}

void bind(const Options& options, StepContext& step) {
  const Fields input = step.fields();
  Fields fields = input;
  for (const Line& line : options.lines) {
    const auto part = [from = line.from, to = line.to](const Text& text) { return cut(text, from, to); };
    line.store(fields, lift("cut", Purity::Total, part, require_text(input, line.field).value), {.length = 100});
  }
  step.emit(fields);
}

const Step registration =
    define_step("StringCut", bind).stateless().rejects("StringCut001").doc("Takes a part of text by position.");

}  // namespace
}  // namespace samovar::kettle
