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
    Pieces pruned{.are_rows = records.prune == records.loop};
    for (const std::string& name : split(records.prune, "/")) {
      if (!name.empty()) pruned.steps.push_back({.name = std::string(local_part(name))});
    }
    const auto is_name = [](const XPathStep& step) { return step.name.find_first_of("[@*(") == std::string::npos; };
    if (records.prune.find("//") != std::string::npos || !std::ranges::all_of(pruned.steps, is_name)) {
      throw invalid("the prune path {} must be plain element names, as in /shop/order", shown(records.prune));
    }
    keeps_surroundings = pieces.steps.size() < pruned.steps.size();
    pieces = std::move(pruned);
  }

  Records records;
  XPath loop;
  std::vector<XPath> fields;
  Pieces pieces;
  bool keeps_surroundings = false;  // Of the pieces: all that came before, apart from other pieces.
  bool has_variables = false;
  Escaper escaper{Escaper::Style::Tree};
};

class Reader final : public Handler {
 public:
  explicit Reader(const Query& query)
      : query_(query),
        tree_(query.records.memory_limit, query.records.keeps_comments),
        evaluator_(tree_, query.records.assumes_default_namespace) {
    tree_.follow(parser_);
    evaluator_.variables.resize(query.fields.size());
  }

  void read(std::string_view document, RowCollector& rows) {
    start(rows);
    parser_.parse(document);
    finish();
  }

  void read(const DocumentFile& file) {
    RowCollector rows(std::vector(query_.fields.size(), Type::String));
    file_ = &file;
    start(rows);
    parser_.parse(file.bytes, file.name, {}, file.throw_if_cancelled);
    finish();
    if (rows.rows() > 0) file.emit(rows.take(), 0);
    const auto& tell = query_.records.on_default_namespace;
    if (!has_rows_ && has_default_namespace_ && !query_.records.assumes_default_namespace && tell) tell(file.name);
  }

 private:
  void start(RowCollector& rows) {
    rows_ = &rows;
    tree_.clear();
    depth_ = matched_ = piece_ = 0;
  }

  void finish() {
    if (query_.pieces.steps.empty()) add_rows();
  }

  bool keeps() const { return piece_ != 0 || query_.pieces.steps.empty() || query_.keeps_surroundings; }

  bool fits(const XPathStep& step, NodeId element) const {
    return query_.records.prune.empty() ? evaluator_.matches(step, element)
                                        : local_part(tree_.name(element)) == step.name;
  }

  void start_element(const char* name, const char** attributes) override {
    if (piece_ == 0 && query_.keeps_surroundings) drop_blank_text();
    tree_.start_element(name, attributes);
    const Pieces& pieces = query_.pieces;
    if (piece_ != 0) return;
    const NodeId element = tree_.open_element();
    has_default_namespace_ |= tree_.has_default_namespace(element);
    const bool may_match = matched_ < pieces.steps.size() && (pieces.at_any_depth || matched_ == depth_);
    ++depth_;
    if (may_match && fits(pieces.steps[matched_], element) && ++matched_ == pieces.steps.size()) piece_ = element;
  }

  // Between pieces it would pile up.
  void drop_blank_text() {
    const NodeId last = tree_.size() - 1;
    if (last == after_piece_ && tree_.kind(last) == NodeKind::Text && trimmed(tree_.value(last)).empty())
      tree_.drop_from(last);
  }

  void end_element() override {
    const NodeId element = tree_.open_element();
    tree_.end_element();
    if (piece_ != 0 && element != piece_) return;
    const bool is_piece = std::exchange(piece_, 0) != 0;
    --depth_;
    matched_ = query_.pieces.at_any_depth ? 0 : std::min(matched_, depth_);
    if (is_piece && query_.pieces.are_rows) {
      add_row(element);
    } else if (is_piece) {
      add_rows();
    }
    if (is_piece) after_piece_ = element;
    if (is_piece || !keeps()) tree_.drop_from(element);
  }

  void text(std::string_view piece) override {
    if (keeps()) tree_.text(piece);
  }
  void cdata(bool starts) override {
    if (keeps()) tree_.cdata(starts);
  }
  void comment(std::string_view text) override {
    if (keeps()) tree_.comment(text);
  }
  void instruction(std::string_view target, std::string_view data) override {
    if (keeps()) tree_.instruction(target, data);
  }

  void add_rows() {
    for (const NodeId node : evaluator_.nodes(query_.loop, {})) add_row(node);
  }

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
  Parser parser_{*this};
  Tree tree_;
  XPathEvaluator evaluator_;
  const DocumentFile* file_ = nullptr;
  RowCollector* rows_ = nullptr;
  // Of the open elements down to the piece, and how many of them fit the steps to a piece.
  size_t depth_ = 0, matched_ = 0;
  NodeId piece_ = 0, after_piece_ = 0;
  bool has_rows_ = false, has_default_namespace_ = false;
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
