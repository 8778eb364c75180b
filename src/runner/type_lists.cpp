#include "runner/type_lists.hpp"

#include "clover/component.hpp"
#include "kettle/entry.hpp"
#include "kettle/step.hpp"

namespace samovar {
namespace {

template <class StepType>
TypeList list_of(std::string_view title, std::string_view document_kind) {
  TypeList list{title, document_kind, {Catalogue<StepType>::all().begin(), Catalogue<StepType>::all().end()}};
  std::ranges::sort(list.types, {}, [](const TypeDescription& type) { return fold_case(type.ids.front()); });
  return list;
}

}  // namespace

std::vector<TypeList> type_lists() {
  TypeList steps = list_of<kettle::StepType>("Kettle steps", "transformation");
  for (const kettle::StepType& type : Catalogue<kettle::StepType>::all()) {
    if (type.reject_format) steps.rejecting.push_back(type.ids.front());
  }
  return {steps, list_of<kettle::EntryType>("Kettle job entries", "job"),
          list_of<clover::ComponentType>("CloverETL components", "graph")};
}

}  // namespace samovar
