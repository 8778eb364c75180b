#include "formats/xml/records.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "data/white_space.hpp"
#include "formats/xml/streaming.hpp"
#include "formats/xml/tree_writer.hpp"

namespace samovar::xml {
namespace {

struct Query {
  explicit Query(Records given) : records(std::move(given)), loop(parse_xpath(records.loop)) {
    for (const Records::Field& field : records.fields) {
      fields.push_back(parse_xpath(field.path, fields.size()));
      has_variables |= field.path.find('$') != std::string::npos;
    }
    pieces = smallest_pieces(loop, fields);
    if (records.prune.empty()) return;
    Pieces pruned{.are_rows = records.prune == records.loop, .ignores_prefixes = true};
    for (const std::string& name : split(records.prune, "/")) {
      if (!name.empty()) pruned.steps.push_back({.name = std::string(local_part(name))});
    }
    const auto is_name = [](const XPathStep& step) { return step.name.find_first_of("[@*(") == std::string::npos; };
    if (records.prune.find("//") != std::string::npos || !std::ranges::all_of(pruned.steps, is_name)) {
      throw invalid("the prune path {} must be plain element names, as in /shop/order", shown(records.prune));
    }
    pruned.keeps_surroundings = pieces.steps.size() < pruned.steps.size();
    pieces = std::move(pruned);
  }

  Records records;
  XPath loop;
  std::vector<XPath> fields;
  Pieces pieces;
  bool has_variables = false;
  Escaper escaper{Escaper::Style::Tree};
};

class Reader {
 public:
  explicit Reader(const Query& query)
      : query_(query),
        tree_(query.records.memory_limit, query.records.keeps_comments),
        evaluator_(tree_, query.records.assumes_default_namespace),
        loop_(query.loop, query.pieces, tree_, evaluator_, [this](NodeId node) { add_row(node); }) {
    tree_.follow([this] { return parser_.line(); });
    evaluator_.variables.resize(query.fields.size());
  }

  void read(std::string_view document, RowCollector& rows) {
    rows_ = &rows;
    loop_.read([&] { parser_.parse(document); });
  }

  void read(const DocumentFile& file) {
    RowCollector rows(std::vector(query_.fields.size(), Type::String));
    file_ = &file;
    rows_ = &rows;
    loop_.read([&] { parser_.parse(file.bytes, file.name, {}, file.throw_if_cancelled); });
    if (rows.rows() > 0) file.emit(rows.take(), 0);
    const auto& tell = query_.records.on_default_namespace;
    if (!has_rows_ && loop_.saw_default_namespace() && !query_.records.assumes_default_namespace && tell)
      tell(file.name);
  }

 private:
  void add_row(NodeId node) {
    rows_->add_row(tree_.line(node));
    for (size_t i = 0; i < query_.fields.size(); ++i) {
      const Records::Field& field = query_.records.fields[i];
      std::string_view text =
          field.as_markup ? markup(query_.fields[i], node) : evaluator_.text(query_.fields[i], node, scratch_);
      if (field.trim != Trim::None) text = without_white_space(text, field.trim);
      rows_->set(i, text);
      if (query_.has_variables) evaluator_.variables[i] = text;
    }
    has_rows_ = true;
    if (file_ != nullptr) file_->emit_if_full(*rows_);
  }

  std::string_view markup(const XPath& path, NodeId context) {
    scratch_.clear();
    if (const std::optional<NodeId> node = evaluator_.first(path, context))
      TreeWriter{tree_, query_.escaper}.append(scratch_, *node);
    return scratch_;
  }

  const Query& query_;
  Tree tree_;
  XPathEvaluator evaluator_;
  LoopReader loop_;
  Parser parser_{loop_};
  const DocumentFile* file_ = nullptr;
  RowCollector* rows_ = nullptr;
  bool has_rows_ = false;
  std::string scratch_;
};

class Format final : public DocumentFormat {
 public:
  explicit Format(Records records) : query_(std::move(records)) {}

  std::vector<Type> column_types() const override { return std::vector(query_.fields.size(), Type::String); }
  void read(const DocumentFile& file) const override { Reader(query_).read(file); }
  TextReader text_reader() const override {
    return [reader = std::make_shared<Reader>(query_)](std::string_view text, RowCollector& rows) {
      reader->read(text, rows);
    };
  }

 private:
  Query query_;
};

}  // namespace

std::shared_ptr<const DocumentFormat> document_format(Records records) {
  return std::make_shared<Format>(std::move(records));
}

}  // namespace samovar::xml
