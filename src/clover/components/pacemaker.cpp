#include "base/strings.hpp"
#include "clover/component.hpp"
#include "operators/generate.hpp"
#include "operators/pacing.hpp"

namespace samovar::clover {
namespace {

using std::chrono::milliseconds;

struct PaceOptions {
  int delay = 0, rate = 0, period = 1000;

  static void describe(OptionSet<PaceOptions>& set) {
    set.add("delay", &PaceOptions::delay).doc("Milliseconds to pause for each record. Overrules the rate.");
    set.add("rate", &PaceOptions::rate).doc("Most records in one period.");
    set.add("period", &PaceOptions::period).doc("Its length in milliseconds.");
  }
};

struct SleepOptions {
  std::string delay = "0", mapping;

  static void describe(OptionSet<SleepOptions>& set) {
    set.add("delay", &SleepOptions::delay).doc("The pause for each record: milliseconds, or such as 1m 30s.");
    set.add("inputMapping", &SleepOptions::mapping).doc("Not supported.");
  }
};

milliseconds parse_interval(const std::string& text) {
  constexpr std::array<std::pair<std::string_view, int64_t>, 7> units{
      {{"", 1}, {"ms", 1}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}, {"d", 86'400'000}, {"w", 604'800'000}}};
  milliseconds total{};
  for (const std::string& part : split(trimmed(text), " ")) {
    const size_t digits = std::min(part.find_first_not_of("0123456789"), part.size());
    const std::optional<int64_t> count = parse_integer(part.substr(0, digits));
    const auto* unit = std::ranges::find(units, part.substr(digits), &decltype(units)::value_type::first);
    if (!count || *count > INT32_MAX || unit == units.end()) {
      throw invalid("{} is not a time such as 500 or 1m 30s", shown(text)).at({.option = "delay"});
    }
    total = std::min<milliseconds>(total + milliseconds(*count * unit->second), std::chrono::years(100));
  }
  return total;
}

void bind_pacemaker(const PaceOptions& options, NodeContext& node) {
  const Stream& input = node.input().stream;
  node.broadcast(options.delay > 0 || options.rate <= 0
                     ? delay_rows(node, input, milliseconds(options.delay))
                     : limit_rate(node, input, options.rate, milliseconds(options.period)));
}

void bind_sleep(const SleepOptions& options, NodeContext& node) {
  if (!options.mapping.empty())
    throw unsupported("a delay from a mapping is not supported").at({.option = "inputMapping"});
  const bool has_input = !node.inputs().empty();
  const Stream rows =
      delay_rows(node, has_input ? node.input().stream : repeated_row(node, {}, {}, 1), parse_interval(options.delay));
  if (has_input) node.broadcast(rows);
}

const Component pacemaker = define_component("PACEMAKER", bind_pacemaker)
                                .ports(1, ComponentType::any_number)
                                .keeps_metadata()
                                .doc("Slows records down to a given rate.");
const Component sleeper = define_component("SPEED_LIMITER", bind_sleep)
                              .also("SLEEP")
                              .ports(1, ComponentType::any_number)
                              .keeps_metadata()
                              .doc("Pauses before each record, or once if it has no input.");

}  // namespace
}  // namespace samovar::clover
