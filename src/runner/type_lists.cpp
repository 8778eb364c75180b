#include "runner/type_lists.hpp"

#include "kettle/entry.hpp"
#include "kettle/step.hpp"

namespace samovar {
namespace {

template <class StepType>
TypeList list_of(std::string_view title) {
  TypeList list{title, {Catalogue<StepType>::all().begin(), Catalogue<StepType>::all().end()}};
  std::ranges::sort(list.types, {}, [](const TypeDescription& type) { return fold_case(type.ids.front()); });
  return list;
}

}  // namespace

std::vector<TypeList> type_lists() {
  return {list_of<kettle::StepType>("Kettle steps"), list_of<kettle::EntryType>("Kettle job entries")};
}

}  // namespace samovar
