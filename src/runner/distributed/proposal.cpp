#include "runner/distributed/proposal.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace samovar::distributed {
namespace {

using Kind = Exchange::Kind;

// Each task binds the document for itself. So it is bound once more here, a moment later, to find the values that
// depend on when that happens.
void find_varying_nodes(const Session& session, Request request, const RunSettings& settings, const Plan& plan,
                        Division& division, CutFacts& facts) {
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  Log silence(LogLevel::Nothing, {});
  request.log = &silence;
  BoundDocument again(session, request);
  finish_for_cut(again, settings);
  const bool is_alike = again.problems().empty() && again.plan().nodes.size() == plan.nodes.size();
  for (size_t i = 0; i < plan.nodes.size(); ++i) {
    const std::optional<uint64_t> digest = digest_of(plan.nodes[i]);
    division.digests.push_back(digest.value_or(0));
    if (!digest || !is_alike || digest != digest_of(again.plan().nodes[i]) || plan.nodes[i].step->type == "SystemInfo")
      facts.obstacles[i] = "its values depend on the time, on chance or on the machine";
  }
}

void list_sources(Plan& plan, Proposal& proposal, CutFacts& facts) {
  for (size_t i = 0; i < plan.nodes.size(); ++i) {
    const Node& node = plan.nodes[i];
    if (dynamic_cast<FileSource*>(node.op.get()) == nullptr || shape_of(node).kind != Shape::Kind::Source) continue;
    try {
      facts.source_bytes[i] = proposal.listings.try_emplace(i, plan, i).first->second.bytes();
    } catch (const Error& error) {
      facts.obstacles[i] = error.message;
    }
  }
}

std::string route(const Exchange& exchange, const Plan& plan, const Division& division) {
  const std::string to = fmt::format("stage {}", exchange.to_stage + 1);
  const Node& reader = plan.nodes[exchange.node];
  Key key = exchange.kind <= Kind::ByHash ? shape_of(reader).keys[exchange.input] : Key();
  switch (exchange.kind) {
    case Kind::ByRange:
      key.resize(division.cut.range_parts[exchange.to_stage]);
      return fmt::format("is shuffled to {} by ranges of {}", to, describe(key));
    case Kind::ByHash:
      return fmt::format("is shuffled to {} by the hash of {}", to, describe(key));
    case Kind::Back:
      return fmt::format("is shuffled to {}, to be put back in order", to);
    case Kind::InTurn:
      return fmt::format("is shuffled to {} in its turn", to);
    case Kind::ToAll:
      return "is read by every task of " + to;
    case Kind::ToLast:
      return "goes to the last stage";
    default:
      return writes_own_parts(reader, division.writes_parts) ? "makes a folder, with a file for each task"
                                                             : "makes pieces, which the last stage joins into one file";
  }
}

std::string nodes_of(size_t stage, const Plan& plan, const Cut& cut) {
  std::string text;
  for (size_t i = 0; i < plan.nodes.size(); ++i) {
    const Node& node = plan.nodes[i];
    if (!node.op || cut.stage_of[i] != stage) continue;
    const std::string work = node.op->describe();
    text += fmt::format("  #{} {}: {}\n", i + 1, node.step->place.step, work.substr(0, work.find('\n')));
    if (!cut.reasons[i].empty()) text += fmt::format("       serial: {}\n", cut.reasons[i]);
  }
  return text;
}

}  // namespace

bool is_self_contained(const BoundDocument& document) {
  return document.dialect() != Dialect::KettleJob && !document.plan().run.databases;
}

void count_tasks(Division& division) {
  const Cut& cut = division.cut;
  for (size_t stage = 0; stage < cut.stages(); ++stage) {
    size_t tasks = division.stages[stage].shares.size();
    for (const Exchange& exchange : cut.exchanges) {
      if (exchange.to_stage != stage || !exchange.is_shuffled()) continue;
      const bool goes_back = exchange.kind == Kind::Back;
      tasks += division.stages[(goes_back ? cut.exchanges[*cut.exchange_into(exchange.node, 0)] : exchange).from_stage]
                   .tasks;
    }
    // Branches that part and meet again and again would double it each time. Only inputs in turn need every task.
    size_t most = 1;
    for (const StageState& each : division.stages) most += each.shares.size();
    const auto deals = [&](const Exchange& each) { return each.to_stage == stage && each.kind <= Kind::ByHash; };
    division.stages[stage].tasks =
        std::clamp<size_t>(tasks, 1, std::ranges::any_of(cut.exchanges, deals) ? most : SIZE_MAX);
  }
}

Proposal propose(const Session& session, const Request& request, const RunSettings& settings, BoundDocument& document,
                 const SparkOptions& options) {
  const auto whole = [](std::string why) { return Proposal{.whole_why = std::move(why)}; };
  if (settings.sweep != nullptr) return whole("it is a row of a sweep");
  if (document.dialect() == Dialect::KettleJob) return whole("it is a job");
  if (!is_self_contained(document)) return whole("it uses a database");
  if (options.work_folder == no_work_folder) return whole("the machines share no folder");
  Plan& plan = document.plan();
  Proposal proposal;
  Division& division = proposal.division;
  CutFacts facts{.most_table_bytes = 2 * options.part_bytes, .writes_parts = options.writes_parts};
  find_varying_nodes(session, request, settings, plan, division, facts);
  list_sources(plan, proposal, facts);
  division.cut = cut_plan(plan, facts);
  division.writes_parts = options.writes_parts;
  division.stages.resize(division.cut.stages());
  std::erase_if(proposal.listings, [&](const auto& each) { return division.cut.stage_of[each.first] == last_stage; });
  for (const auto& [node, listing] : proposal.listings)
    division.stages[division.cut.stage_of[node]].shares = listing.shares(options.part_bytes);
  const bool is_divided = std::ranges::any_of(division.stages, [](const auto& each) { return each.shares.size() > 1; });
  if (division.stages.empty() || (!is_divided && !options.writes_parts)) {
    proposal.whole_why = "none of its inputs is in several parts";
    division.stages.clear();
    return proposal;
  }
  count_tasks(division);
  return proposal;
}

std::string explain(const Proposal& proposal, const Plan& plan, const std::string& unsafe_why) {
  const Division& division = proposal.division;
  const Cut& cut = division.cut;
  const std::string after_loss = unsafe_why.empty() ? "If its worker is lost, it is repeated.\n"
                                                    : fmt::format("If its worker is lost, it fails: {}.\n", unsafe_why);
  std::string text;
  if (division.stages.empty()) {
    text = fmt::format("One task runs it whole: {}.\n{}", proposal.whole_why, after_loss);
    if (cut.stage_of.empty()) return text;
    text += "\nWith inputs in several parts:\n";
  }
  for (size_t stage = 0; stage < cut.stages(); ++stage) {
    const size_t tasks = division.stages.empty() ? 0 : division.stages[stage].tasks;
    text += fmt::format("Stage {}{}\n{}", stage + 1,
                        tasks == 0 ? "" : fmt::format(", {} task{}", tasks, tasks == 1 ? "" : "s"),
                        nodes_of(stage, plan, cut));
    for (const Exchange& exchange : cut.exchanges) {
      if (exchange.to_stage == stage && exchange.kind == Kind::Back)
        text += fmt::format("  put the rows of #{} back in order\n", exchange.node + 1);
    }
    for (const Exchange& exchange : cut.exchanges) {
      if (exchange.from_stage == stage)
        text += fmt::format("  -> #{} {}\n", exchange.from.node + 1, route(exchange, plan, division));
    }
  }
  const std::string rest = nodes_of(last_stage, plan, cut);
  if (rest.empty()) return text + "Last stage, on this machine\n  commit the output\n";
  return fmt::format("{}Last stage, 1 task\n{}{}", text, rest, division.stages.empty() ? "" : after_loss);
}

}  // namespace samovar::distributed
