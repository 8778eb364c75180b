#pragma once

#include <map>
#include <mutex>

#include "expr/expression.hpp"

namespace samovar::fn {

// The text of an expression that is a constant and not null.
inline std::optional<std::string> known_text(const Expr& text) {
  if (text->kind != ExprNode::Kind::Constant || text->value.is_null(0)) return std::nullopt;
  return std::string(text->value.view<Text>()[0].view());
}

// What a pattern or mask compiles to. A constant is compiled when the step is bound, so `check` finds its errors;
// others when a row brings them. Thread-safe.
template <class T>
class Compiled {
 public:
  Compiled(const Expr& source, std::function<T(std::string_view)> compile) : compile_(std::move(compile)) {
    if (const auto text = known_text(source)) fixed_ = std::make_shared<const T>(compile_(*text));
  }

  // Returns `use(compiled)`.
  template <class Use>
  decltype(auto) with(std::string_view source, const Use& use) const {
    return use(*(fixed_ ? fixed_.get() : find(source).get()));
  }

 private:
  struct Cache {
    std::mutex mutex;
    std::map<std::string, std::shared_ptr<const T>, std::less<>> entries;
  };

  std::shared_ptr<const T> find(std::string_view source) const {
    constexpr size_t most_entries = 1000;
    const std::scoped_lock lock(cache_->mutex);
    auto& entries = cache_->entries;
    if (const auto found = entries.find(source); found != entries.end()) return found->second;
    if (entries.size() == most_entries) entries.clear();
    return entries.emplace(source, std::make_shared<const T>(compile_(source))).first->second;
  }

  std::function<T(std::string_view)> compile_;
  std::shared_ptr<const T> fixed_;
  std::shared_ptr<Cache> cache_ = std::make_shared<Cache>();
};

}  // namespace samovar::fn
