#include "expr/convert.hpp"
#include "expr/functions/escapes.hpp"
#include "expr/functions/text.hpp"
#include "expr/lift.hpp"
#include "kettle/field_options.hpp"
#include "kettle/text_line.hpp"

namespace samovar::kettle {
namespace {

enum class LetterCase { None, Lower, Upper };
enum class Padding { None, Left, Right };
enum class Escape { None, Xml, Cdata, UnescapeXml, Sql, Html, UnescapeHtml };
enum class Digits { None, Only, Remove };
enum class Special { None, Cr, Lf, CrLf, Tab, Space };

struct Line : TextLine {
  Trim trim = Trim::None;
  LetterCase letter_case = LetterCase::None;
  Padding padding = Padding::None;
  std::string filler;
  int length = 0;
  bool capitalises = false;
  Escape escape = Escape::None;
  Digits digits = Digits::None;
  Special special = Special::None;

  static void describe(OptionSet<Line>& set) {
    TextLine::describe(set);
    set.add("trim", &Line::trim, trim_names())
        .tag("trim_type")
        .lenient()
        .doc("Sides from which white space is removed.");
    set.add("case", &Line::letter_case, {{"none", {}}, {"lower", LetterCase::Lower}, {"upper", LetterCase::Upper}})
        .tag("lower_upper")
        .lenient()
        .doc("Changes the letter case.");
    set.add("padding", &Line::padding, {{"none", {}}, {"left", Padding::Left}, {"right", Padding::Right}})
        .tag("padding_type")
        .lenient()
        .doc("Side to pad. Null and the empty string are not padded.");
    set.add("filler", &Line::filler).tag("pad_char").variables().doc("Text to pad with.");
    set.add("length", &Line::length).tag("pad_len").variables().doc("Length to pad to.");
    set.add("capitalise", &Line::capitalises).tag("init_cap").doc("Starts each word with a capital.");
    const Choices<Escape> escapes = {{"none", {}},
                                     {"escapexml", Escape::Xml},
                                     {"cdata", Escape::Cdata},
                                     {"unescapexml", Escape::UnescapeXml},
                                     {"escapesql", Escape::Sql},
                                     {"escapehtml", Escape::Html},
                                     {"unescapehtml", Escape::UnescapeHtml}};
    set.add("escape", &Line::escape, escapes).tag("mask_xml").lenient().doc("Adds or removes escapes.");
    set.add("digits", &Line::digits, {{"none", {}}, {"digits_only", Digits::Only}, {"remove_digits", Digits::Remove}})
        .lenient()
        .doc("Keeps only the digits, or removes them.");
    const Choices<Special> specials = {{"none", {}},          {"cr", Special::Cr},
                                       {"lf", Special::Lf},   {"crlf", Special::CrLf},
                                       {"tab", Special::Tab}, {"espace", Special::Space}};
    set.add("remove", &Line::special, specials)
        .tag("remove_special_characters")
        .lenient()
        .doc("Characters to remove; `espace` is the blank.");
  }
};

struct Options {
  std::vector<Line> lines;
  static void describe(OptionSet<Options>& set) {
    set.add("fields", &Options::lines)
        .tag("fields/field")
        .doc("The fields. A line's operations run in the order of its options.");
  }
};

void cdata_unless_empty(std::string& out, std::string_view text) {
  if (!text.empty()) fn::wrap_in_cdata(out, text);
}

Expr edited(Expr text, const Line& line) {
  text = trim(text, line.trim);
  if (line.letter_case != LetterCase::None)
    text = line.letter_case == LetterCase::Lower ? fn::lower_case(text) : fn::upper_case(text);
  if (line.padding != Padding::None) {
    const auto pad = [line](std::string& out, std::string_view value) {
      if (!value.empty())
        (line.padding == Padding::Left ? fn::pad_left : fn::pad_right)(out, value, line.filler, line.length);
    };
    text = lift("pad", Purity::Partial, pad, text);
  }
  if (line.capitalises) text = fn::map_text("capitalise", fn::capitalise, text);
  constexpr std::array escapes{fn::escape_xml, cdata_unless_empty, fn::unescape_xml,
                               fn::escape_sql, fn::escape_html,    fn::unescape_html};
  if (line.escape != Escape::None) text = fn::map_text("escape", escapes[static_cast<size_t>(line.escape) - 1], text);
  if (line.digits != Digits::None)
    text = fn::map_text("digits", line.digits == Digits::Only ? fn::keep_digits : fn::remove_digits, text);
  constexpr std::array specials{"\r", "\n", "\r\n", "\t", " "};
  return line.special == Special::None ? text
                                       : fn::remove_characters(text, specials[static_cast<size_t>(line.special) - 1]);
}

void bind(const Options& options, StepContext& step) {
  const Fields input = step.fields();
  Fields fields = input;
  for (const Line& line : options.lines) {
    const ColumnIndex index = line.store(fields, edited(require_text(input, line.field).value, line), {.length = 100});
    int& length = fields.edit(index).format.length;
    if (line.target.empty() && line.padding != Padding::None) length = std::max(length, line.length);
  }
  step.emit(fields);
}

const Step registration = define_step("StringOperations", bind)
                              .stateless()
                              .rejects("StringOperations001")
                              .doc("Trims, pads, escapes and changes the case of text.");

}  // namespace
}  // namespace samovar::kettle
