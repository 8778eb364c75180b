#include "clover/ctl/library.hpp"

#include <algorithm>

namespace samovar::clover::ctl {

void Call::compile(std::string_view what, std::array<std::string_view, 3> key,
                   const std::function<std::shared_ptr<const void>()>& make) const {
  site.compiled = environment.cached(
      fmt::format("{} {} {} {}{}{}", what, key[0].size(), key[1].size(), key[0], key[1], key[2]), make);
  std::ranges::copy(key, site.key.begin());
}

std::string_view Builtin::name() const {
  const size_t start = signature.find(' ') + 1;
  return signature.substr(start, signature.find_first_of("|(", start) - start);
}

void apply(const Builtin& builtin, std::string_view nulls, const Call& call) {
  call.result.kind = Kind::Null;
  bool gives_null = false;
  for (size_t i = 0; i < call.size(); ++i) {
    if (!call[i].is_null() || nulls[i] == '?') continue;
    if (nulls[i] == '!') {
      gives_null = true;
    } else if (!gives_null) {
      throw invalid("{} {} of {} is null", std::isalpha(builtin.name().front()) != 0 ? "argument" : "operand", i + 1,
                    builtin.name());
    }
  }
  if (!gives_null) builtin.run(call);
}

std::optional<Kind> kind_named(std::string_view word) {
  for (const auto& [name, kind] : {std::pair("int", Kind::Integer),
                                   {"double", Kind::Number},
                                   {"bytearray", Kind::Bytes},
                                   {"cbyte", Kind::Bytes}}) {
    if (word == name) return kind;
  }
  for (int i = 1; i <= static_cast<int>(Kind::Any); ++i) {
    if (const auto kind = static_cast<Kind>(i); kind != Kind::Symbol && kind_name(kind) == word) return kind;
  }
  return std::nullopt;
}

}  // namespace samovar::clover::ctl
