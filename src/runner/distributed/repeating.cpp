#include "runner/distributed/repeating.hpp"

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "connect/database/sql_text.hpp"
#include "operators/output_files.hpp"
#include "runner/distributed/proposal.hpp"

namespace samovar::distributed {
namespace {

// A job or a document with a database has no plan before it runs, so its types are looked up here. One that is not
// listed counts as unsafe.
constexpr std::string_view harmless_types =
    " Abort AddXML AnalyticQuery Append BlockingStep BlockUntilStepsFinish Calculator CheckSum CloneRow"
    " ClosureGenerator ColumnExists ConcatFields Constant CreditCardValidator DataGrid DBJoin DBLookup Delay"
    " Denormaliser DetectEmptyStream DetectLastRow Dummy FieldsChangeSequence FieldSplitter FilterRows Flattener"
    " Formula FuzzyMatch GetTableNames GetVariable GroupBy IfNull JavaFilter JoinRows MappingInput MappingOutput"
    " MemoryGroupBy MergeJoin MergeRows MultiwayMergeJoin Normaliser NullIf NumberRange PrioritizeStreams RandomValue"
    " RegexEval ReplaceString ReservoirSampling RowGenerator RowsFromResult RowsToResult SampleRows SelectValues"
    " Sequence SetValueConstant SetValueField SortedMerge SortRows SplitFieldToRows3 StreamLookup StringCut"
    " StringOperations SwitchCase SystemInfo TableCompare TableExists TableInput Unique UniqueRowsByHashSet"
    " UnivariateStats Validator ValueMapper WriteToLog XMLJoin"
    " ArrowOutput ExcelOutput JsonOutput ParquetOutput TextFileOutput TypeExitExcelWriterStep XMLOutput"
    " ABORT CHECK_DB_CONNECTIONS COLUMNS_EXIST CREATE_FOLDER DELAY MSGBOX_INFO SET_VARIABLES SIMPLE_EVAL SPECIAL"
    " SUCCESS TABLE_EXISTS WRITE_TO_LOG ";
constexpr std::string_view reading_types =
    " ArrowInput CsvInput ExcelInput FixedInput GetFileNames getXMLData JsonInput OldTextFileInput ParquetInput "
    "TextFileInput ";
constexpr std::string_view calling_types = " JOB Mapping SimpleMapping TRANS ";

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
bool is_among(std::string_view types, const std::string& type) { return contains(types, " " + type + " "); }

bool is_set(const std::string& value) {
  const std::string folded = fold_case(trimmed(value));
  return !folded.empty() && folded != "n" && folded != "false" && folded != "0";
}

// Kettle and Clover spell it in a dozen ways.
bool adds_to_files(const XmlElement& element) {
  const auto adds = [](const std::string& name, const std::string& value) {
    const std::string option = fold_case(name);
    if (option == "writemode") return !contains(fold_case(value), "overwrite") && !contains(fold_case(value), "create");
    if (option == "rowwritingmethod") return value == "push";
    return is_set(value) && (contains(option, "append") || option == "is_command");
  };
  return adds(element.name, element.text) ||
         std::ranges::any_of(element.attributes, [&](const auto& each) { return adds(each.first, each.second); }) ||
         std::ranges::any_of(element.children, adds_to_files);
}

bool only_queries(const std::string& sql) {
  constexpr auto product = db::Product::Generic;
  const std::string first = db::first_word(sql, product);
  const auto is_mentioned = [&](const char* word) { return db::mentions(sql, word, product); };
  return (first == "select" || first == "with") && db::split_script(sql, product).size() == 1 &&
         std::ranges::none_of(std::array{"insert", "update", "delete", "merge", "into", "nextval"}, is_mentioned);
}

std::string_view fault_of(const XmlElement& element, const kettle::Survey& survey, bool is_in_job) {
  const std::string& type = element.text_at("type");
  if (is_among(calling_types, type)) {
    const bool is_known = std::ranges::count(survey.calls, &element, &kettle::Survey::Call::element) > 0;
    return is_known ? "" : "calls a document that is not known beforehand";
  }
  if (is_among(reading_types, type)) return is_in_job ? "reads files, which the job may have replaced" : "";
  if (!is_among(harmless_types, type) || is_set(element.text_at("use_database"))) return "may change something outside";
  if ((type == "TableInput" || type == "DBJoin") && !only_queries(element.text_at("sql")))
    return "has SQL that may write";
  if (is_set(element.text_at("fail_of_folder_exists"))) return "fails once its folder exists";
  for (const char* option : {"file/add_time", "file/SpecifyFormat", "file/fileNameInField"}) {
    if (is_in_job && is_set(element.text_at(option))) return "may give its file another name each time";
  }
  return "";
}

std::string fault_in_documents(const BoundDocument& root, const kettle::Survey& survey) {
  if (root.kettle_run() == nullptr) return "it uses a database";
  for (const auto& document : survey.documents) {
    if (kettle::may_have_log_table(*document, *root.kettle_run()->variables())) return "it may write a log table";
    for (const XmlElement* element : document->root.all(kettle::is_job(*document) ? "entries/entry" : "step")) {
      const std::string_view fault = fault_of(*element, survey, root.dialect() == Dialect::KettleJob);
      if (!fault.empty())
        return fmt::format("{} in {} {}", shown(element->text_at("name")), base_name(document->path), fault);
    }
  }
  return "";
}

std::string fault_in_plan(const Plan& plan) {
  std::set<std::string> read;
  for (const Node& node : plan.nodes) {
    if (node.op) std::ranges::copy(node.op->effects().files_read, std::inserter(read, read.end()));
  }
  for (const Node& node : plan.nodes) {
    const Effects effects = node.op ? node.op->effects() : Effects();
    const std::string step = shown(node.step->place.step);
    if (node.step->type == "planner") return "some of its steps are known only when it runs";
    if (effects.writes && dynamic_cast<const WritingStage*>(node.op.get()) == nullptr)
      return step + " may change something outside";
    if (std::ranges::any_of(effects.files_written, [&](const std::string& path) { return read.contains(path); }))
      return step + " replaces a file that the run reads";
  }
  return "";
}

}  // namespace

kettle::Survey survey_of(const BoundDocument& document, const Session& session) {
  if (document.kettle_run() != nullptr) return kettle::survey(*document.kettle_run());
  return {.documents = {session.documents().load(document.path())}};
}

std::string why_unsafe_to_repeat(const BoundDocument& document, const kettle::Survey& survey) {
  for (const auto& each : survey.documents) {
    if (adds_to_files(each->root)) return base_name(each->path) + " appends to a file";
  }
  const std::string fault = is_self_contained(document) ? "" : fault_in_documents(document, survey);
  return fault.empty() ? fault_in_plan(document.plan()) : fault;
}

}  // namespace samovar::distributed
