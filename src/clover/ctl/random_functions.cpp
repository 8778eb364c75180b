#include "clover/ctl/library.hpp"

namespace samovar::clover::ctl {
namespace {

// CTL2 has one generator for the script. In TL each call has its own, which restarts when its seed changes.
JavaRandom& generator(const Call& call, bool has_seed) {
  std::optional<JavaRandom>& random = call.environment.is_tl() ? call.site.random : call.shared.random;
  if (!random) random.emplace();
  if (has_seed && call.site.seed != to_whole(call[call.size() - 1])) {
    call.site.seed = to_whole(call[call.size() - 1]);
    random->seed(*call.site.seed);
  }
  return *random;
}

void random_whole(const Call& call) {
  JavaRandom& random = generator(call, call.size() % 2 == 1);
  call.give(call.size() >= 2             ? random.between(call.whole(0), call.whole(1))
            : call.kind == Kind::Integer ? random.next_int()
                                         : random.next_long());
}

void random_date(const Call& call) {
  const auto bound = [&](size_t index) {
    if (call[index].kind == Kind::String) return read_date(call.text(index), call, 2).millis;
    if (call[index].kind != Kind::Date && !is_whole(call[index].kind))
      throw invalid("a {} cannot bound a date", kind_name(call[index].kind));
    return call.whole(index);
  };
  const int64_t first = bound(0), last = bound(1);
  call.give(generator(call, call.size() > 2 && is_whole(call[call.size() - 1].kind)).between(first, last));
}

void random_uuid(const Call& call) {
  const uint64_t high = JavaRandom().next_long(), low = JavaRandom().next_long(), more = JavaRandom().next_long();
  call.give_text(fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32, high & 0xFFFF, more >> 52,
                             0x8000 | (more & 0x3FFF), low >> 16));
}

constexpr auto functions = std::to_array<Builtin>({
    {"1^ random(;l)n", [](const Call& c) { c.give_number(generator(c, c.has(0)).next_double()); }},
    {"2^ random()n", [](const Call& c) { c.give_number(generator(c, false).next_double()); }},
    {"12^ random_gaussian|randomGaussian(;l)n",
     [](const Call& c) { c.give_number(generator(c, c.has(0)).next_gaussian()); }},
    {"12^ random_boolean|randomBoolean|randomBool(;l)b",
     [](const Call& c) { c.give_flag(generator(c, c.has(0)).next_boolean()); }},
    {"1^ random_int(;lll)i", random_whole},
    {"2^ randomInteger()i", random_whole},
    {"2^ randomInteger(ii)i", random_whole},
    {"1^ random_long(;lll)l", random_whole},
    {"2^ randomLong()l", random_whole},
    {"2^ randomLong(ll)l", random_whole},
    {"12^ random_string|randomString(ii;l)s",
     [](const Call& c) { generator(c, c.has(2)).letters(c.out(), c.whole(0), c.whole(1)); }},
    {"1^ random_date(oo;ooo)t", random_date},
    {"2^ randomDate(oo;ss?s?)t", random_date},
    {"2^ setRandomSeed(l)v", [](const Call& c) { generator(c, false).seed(c.whole(0)); }},
    {"2^ randomUUID()s", random_uuid},
});

}  // namespace

std::span<const Builtin> random_functions() { return functions; }

}  // namespace samovar::clover::ctl
