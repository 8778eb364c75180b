#include "data/masks/field_masks.hpp"
#include "expr/convert.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/escapes.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"
#include "expr/lift.hpp"
#include "formats/xml/records.hpp"
#include "kettle/new_field.hpp"
#include "kettle/read_row.hpp"
#include "operators/project.hpp"
#include "operators/read_documents.hpp"
#include "operators/route.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

// All but the last are columns of the feed's records.
enum class Part { Title, Link, Html, Comments, Guid, Time, Text };

struct FeedField : ReadField {
  Part part = Part::Title;
  bool repeats = true;
  static void describe(OptionSet<FeedField>& set) {
    using enum Part;
    ReadField::describe(set);
    set.add("column", &FeedField::part,
            {{"title", Title},
             {"link", Link},
             {"descriptiontext", Text},
             {"descriptionhtml", Html},
             {"comments", Comments},
             {"guid", Guid},
             {"pubdate", Time}})
        .lenient()
        .doc("The part of the item.");
    set.add("repeat", &FeedField::repeats).doc("Takes the value of the row before in place of a null.");
  }
};

struct Options {
  std::vector<FilePath> urls;
  InputField url_field;
  std::string since, url_name, row_number;
  bool is_in_field = false, includes_url = false, numbers_rows = false;
  int64_t limit = 0;
  std::vector<FeedField> fields;
  static void describe(OptionSet<Options>& set) {
    set.add("urls", &Options::urls).tag("urls/url").variables().doc("The feeds to read.");
    set.add("url_in_field", &Options::is_in_field).doc("The field holds a URL.");
    set.add("url_field_name", &Options::url_field).doc("Field with the URL.");
    set.add("read_from", &Options::since).variables().doc("Only the items since this day, as 2024-03-05.");
    set.add("limit", &Options::limit).doc("The most rows to give. 0 gives all.");
    set.add("include_url", &Options::includes_url).doc("Adds the feed's URL.");
    set.add("url_field", &Options::url_name).tag("url_Field").variables().doc("New field for that URL.");
    set.add("rownum", &Options::numbers_rows).doc("Adds the row's number.");
    set.add("rownum_field", &Options::row_number).variables().doc("New field for that number.");
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields to read.");
  }
};

// For RSS 1 and 2 and Atom.
xml::Records items() {
  const auto own = [](std::string_view name) { return fmt::format("*[name()='{}']", name); };
  const auto first_of = [](const std::string& path, const std::string& other) {
    return xml::Records::Field{fmt::format("{0} | self::*[not({0})]/{1}", path, other), false, Trim::Both};
  };
  return {.loop = fmt::format("/rss/channel/item | /*/{} | /*/{}", own("item"), own("entry")),
          .fields = {{own("title"), false, Trim::Both},
                     first_of(own("link") + "[not(@rel) or @rel='alternate']/@href", own("link")),
                     first_of(own("summary"), "*[name()='description' or name()='content']"),
                     {own("comments"), false, Trim::Both},
                     first_of(own("guid"), own("id")),
                     first_of("*[name()='pubDate' or name()='published' or name()='dc:date']", own("updated"))}};
}

Expr time_of(const Expr& text, const ValueSettings& settings) {
  auto masks = std::make_shared<std::vector<DateMask>>();
  for (const char* mask : {"EEE, d MMM yy HH:mm:ss z", "EEE, d MMM yy HH:mm z", "d MMM yy HH:mm:ss z",
                           "yyyy-MM-dd'T'HH:mm:ssXXX", "yyyy-MM-dd'T'HH:mmXXX", "yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd"})
    masks->push_back(date_mask(Type::Date, {.mask = mask, .locale = "en_US"}, settings));
  const auto read = [masks](std::string_view time) -> std::optional<Date> {
    for (const DateMask& mask : *masks) {
      size_t end = 0;
      if (const auto found = mask.read(time, &end); found && end == time.size()) return found->date;
    }
    if (time.empty()) return std::nullopt;
    throw invalid("{} is no date of a feed", shown(time));
  };
  return lift("read_feed_time", Purity::Partial, read,
              fn::replace_matches(text, constant_text_of(R"(\.\d+)"), constant_text_of("")));
}

Expr plain_text_of(const Expr& html) {
  const Expr bare = fn::replace_matches(html, constant_text_of("<[^<>]*>"), constant_text_of(""));
  return trim(lift(
                  "unescape_html", Purity::Total,
                  [](std::string& out, std::string_view text) { fn::unescape_html(out, text); }, bare),
              Trim::Both);
}

void bind(const Options& options, StepContext& step) {
  if (step.has_error_hop()) throw unsupported("an error hop from this step is not supported");
  const ValueSettings& settings = step.settings();
  const size_t passed = options.is_in_field ? step.input().schema.size() : 0;
  xml::Records records = items();
  records.memory_limit = step.run().memory.limit();
  const FileList list{.names = options.urls, .required = std::vector<std::string>(options.urls.size(), "Y")};
  Stream rows = read_documents(
      step, {.format = xml::document_format(records),
             .files = options.is_in_field ? files_in_field(step, step.input(), options.url_field, Pace::AsNamesArrive)
                                          : listed_files(step, list),
             .file_fields = {file_field(step, "url", FileProperty::Path)}});
  const auto part = [&](Part which) { return column_at(rows.schema, passed + static_cast<size_t>(which)); };
  if (!options.since.empty()) {
    const Expr since = convert(constant_text_of(options.since), Type::Date, {.mask = "yyyy-MM-dd"}, settings);
    rows = filter(step, rows, fn::compare(fn::Relation::Greater, time_of(part(Part::Time), settings), since));
  }
  if (options.limit > 0) rows = slice_rows(step, rows, 0, options.limit);

  Fields fields = step.fields(rows);
  fields.keep_first(passed);
  std::vector<ColumnIndex> repeated;
  for (const FeedField& listed : options.fields) {
    const Field field = listed.field();
    Expr value = listed.part == Part::Text ? plain_text_of(part(Part::Html)) : part(listed.part);
    if (listed.part == Part::Time) value = time_of(value, settings);
    // Java's short form.
    if (listed.part == Part::Time && !is_temporal(field.type))
      value = convert(value, Type::String, {.mask = "M/d/yy h:mm a"}, settings);
    value = convert(fn::null_if(fn::is_null(value, true), value), field.type, field.format, settings);
    const ColumnIndex index =
        fields.append({step.expand(field.name), field.type, {.length = field.format.length}}, value);
    if (listed.repeats) repeated.push_back(index);
  }
  if (options.includes_url)
    fields.append({options.url_name, Type::String, {.length = 100}}, column_at(rows.schema, rows.schema.size() - 1));
  rows = fill_down(step, project(step, rows, fields), repeated);
  step.emit(options.numbers_rows ? number_rows(step, rows, count_field(options.row_number, settings)) : rows);
}

const Step registration =
    define_step("RssInput", bind).rejects("UnknownError").doc("Reads the items of RSS and Atom feeds.");

}  // namespace
}  // namespace samovar::kettle
