#include <algorithm>

#include "clover/ctl/library.hpp"

namespace samovar::clover::ctl {
namespace {

Collection& list_or_map(const Call& call, size_t index) {
  if (call[index].kind != Kind::List && call[index].kind != Kind::Map)
    throw invalid("a list or a map is needed, not a {}", kind_name(call[index].kind));
  return call.collection(index);
}

// TL gives true where CTL2 gives the list.
void give_first(const Call& call) { call.kind == Kind::Boolean ? call.give_flag(true) : call.result.share(call[0]); }

void take_item(const Call& call, int64_t index) {
  std::vector<Value>& items = call.collection(0).items;
  if (index < 0 || index >= std::ssize(items)) return;
  call.result = std::move(items[index]);
  items.erase(items.begin() + index);
}

void require_index(int64_t index, size_t end, const Call& call) {
  if (index < 0 || index >= static_cast<int64_t>(end))
    throw invalid("a list of {} items has no position {}", call.collection(0).items.size(), index);
}

void remove(const Call& call) {
  if (!call.environment.is_tl()) require_index(call.whole(1), call.collection(0).items.size(), call);
  take_item(call, call.whole(1));
}

void push(const Call& call) {
  Value item;
  item.copy(call[1]);
  call.collection(0).add() = std::move(item);
  give_first(call);
}

void insert(const Call& call, std::vector<Value> added) {
  Collection& list = call.collection(0);
  const int64_t index = call.whole(1), size = std::ssize(list.items);
  if (call.environment.is_tl() && (index < 0 || index > size)) return call.give_flag(false);
  require_index(index, size + 1, call);
  list.resize(size + added.size());
  std::move_backward(list.items.begin() + index, list.items.begin() + size, list.items.end());
  std::ranges::move(added, list.items.begin() + index);
  give_first(call);
}

void insert_items(const Call& call) {
  std::vector<Value> added(call.size() - 2);
  for (size_t i = 0; i < added.size(); ++i) added[i].copy(call[i + 2]);
  insert(call, std::move(added));
}

void add_all(const Call& call) {
  Collection& target = list_or_map(call, 0);
  list_or_map(call, 1);
  if (call[0].kind == Kind::Map && call[1].kind != Kind::Map) throw invalid("a list cannot be added to a map");
  Value source;
  source.copy(call[1]);
  for (size_t i = 0; i < source.collection->items.size(); ++i) {
    (call[0].kind == Kind::Map ? target.insert(source.collection->keys[i]) : target.add()) =
        std::move(source.collection->items[i]);
  }
  call.result.share(call[0]);
}

// TL 4.0 adds to a list or a map that is assigned to.
void assign_all(const Call& call) {
  if (call.has(1) && call[0].collection == call[1].collection) return;
  if (!call.has(1) || call.environment.version == Version::V23) call.collection(0).clear();
  if (call.has(1)) add_all(call);
}

// Nulls come last.
void sort(const Call& call) {
  std::vector<Value> sorted = call.collection(0).items;
  std::ranges::stable_sort(
      sorted, [](const Value& a, const Value& b) { return !a.is_null() && (b.is_null() || compare(a, b) < 0); });
  call.collection(0).items = std::move(sorted);
  give_first(call);
}

// Where the item is, or else -1 less the place where it belongs.
void binary_search(const Call& call) {
  const std::vector<Value>& items = call.collection(0).items;
  const auto found = std::ranges::partition_point(
      items, [&](const Value& item) { return !item.is_null() && compare(item, call[1]) < 0; });
  const bool is_there = found != items.end() && are_same(*found, call[1]);
  call.give(is_there ? found - items.begin() : items.begin() - found - 1);
}

bool holds(const Collection& all, const Value& wanted) {
  return std::ranges::any_of(all.items, [&](const Value& item) { return are_same(item, wanted); });
}

void is_in(const Call& call) {
  Collection& all = list_or_map(call, 1);
  call.give_flag(call[1].kind == Kind::Map ? all.find(call[0]) != nullptr : holds(all, call[0]));
}

void to_map(const Call& call) {
  const std::vector<Value>& keys = call.collection(0).items;
  const bool has_values = call[1].kind == Kind::List;
  if (has_values && call.collection(1).items.size() != keys.size())
    throw invalid("the keys and the values differ in number");
  Collection& map = call.result.start_collection(Kind::Map);
  for (size_t i = 0; i < keys.size(); ++i) map.insert(keys[i]).copy(has_values ? call.collection(1).items[i] : call[1]);
}

void clear(const Call& call) {
  list_or_map(call, 0).clear();
  call.give_flag(true);
}

constexpr auto functions = std::to_array<Builtin>({
    {"1~ remove_all(o)b", clear},
    {"2~ clear(L)v", clear},
    {"2~ clear(M)v", clear},
    {"12~ pop(L)E", [](const Call& c) { take_item(c, std::ssize(c.collection(0).items) - 1); }},
    {"12~ poll(L)E", [](const Call& c) { take_item(c, 0); }},
    {"12~ remove(Li)E", remove},
    {"1~ push(Lo?)b", push},
    {"2~ push|append(LE?)=", push},
    {"1~ insert(Lio?*)b", insert_items},
    {"2~ insert(LiE?*)=", insert_items},
    {"2~ insert(Li=)=", [](const Call& c) { insert(c, c.collection(2).items); }},
    {"1~ copy(oo)=", add_all},
    {"2~ copy(L=)=", add_all},
    {"2~ copy(M=)=", add_all},
    {"1~ as whole collection(oo?)v", assign_all},
    {"12~ sort(L)=", sort},
    {"12~ reverse(L)=",
     [](const Call& c) {
       std::ranges::reverse(c.collection(0).items);
       give_first(c);
     }},
    {"2 binarySearch(LE)i", binary_search},
    {"12 in(o?o)b", is_in},
    {"2 isEmpty(L)b", [](const Call& c) { c.give_flag(c.collection(0).items.empty()); }},
    {"2 isEmpty(M)b", [](const Call& c) { c.give_flag(c.collection(0).items.empty()); }},
    {"2 containsAll(L=)b",
     [](const Call& c) {
       c.give_flag(
           std::ranges::all_of(c.collection(1).items, [&](const Value& item) { return holds(c.collection(0), item); }));
     }},
    {"2 containsKey(MK?)b", [](const Call& c) { c.give_flag(c.collection(0).find(c[1]) != nullptr); }},
    {"2 containsValue(ME?)b", [](const Call& c) { c.give_flag(holds(c.collection(0), c[1])); }},
    {"2 containsValue(LE?)b", [](const Call& c) { c.give_flag(holds(c.collection(0), c[1])); }},
    {"2 getKeys(M)k", [](const Call& c) { c.new_list().items = c.collection(0).keys; }},
    {"2 getValues(M)e", [](const Call& c) { c.new_list().items = c.collection(0).items; }},
    {"2 toMap(Lo?)m", to_map},
    {"12 as literal list(o?*)L",
     [](const Call& c) {
       Collection& list = c.new_list();
       for (const Value* item : c.arguments) list.add().copy(*item);
     }},
});

}  // namespace

std::span<const Builtin> container_functions() { return functions; }

}  // namespace samovar::clover::ctl
