#include "kettle/entry.hpp"

namespace samovar::kettle {
namespace {

bool run(const NoOptions& /*options*/, EntryContext& /*entry*/) { return true; }

const Entry registration = define_entry("SUCCESS", run).only_reports().doc("Ends a path as true, without errors.");

}  // namespace
}  // namespace samovar::kettle
