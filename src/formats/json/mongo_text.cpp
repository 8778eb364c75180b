#include "formats/json/mongo_text.hpp"

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/strings.hpp"
#include "data/java_double.hpp"
#include "data/masks/date_mask.hpp"

namespace samovar::json {
namespace {

constexpr int deepest = 200;
constexpr int64_t last_item = 100'000;

class Tidier {
 public:
  std::string tidy(std::string_view text, const MongoPlaceholder& placeholder) && {
    add(text, placeholder);
    return std::move(out_);
  }

 private:
  void add(std::string_view text, const MongoPlaceholder& placeholder) {
    while (!text.empty()) {
      if (placeholder && text.starts_with("?{") && fill(text, placeholder)) continue;
      quote_ == 0 ? add_outside(text) : add_quoted(text);
    }
  }

  bool fill(std::string_view& text, const MongoPlaceholder& placeholder) {
    const size_t end = text.find('}');
    const auto value = end == std::string_view::npos ? std::nullopt : placeholder(std::string(text.substr(2, end - 2)));
    if (!value) return false;
    text.remove_prefix(end + 1);
    if (quote_ == 0) {
      add(*value, {});
    } else {
      std::string quoted;
      append_json_string(quoted, *value);
      out_.append(quoted, 1, quoted.size() - 2);
    }
    return true;
  }

  void add_outside(std::string_view& text) {
    const size_t size = std::min(text.size(), text.find_first_of("{}[]:,\"' \t\r\n?"));
    const std::string_view word = text.substr(0, std::max<size_t>(size, 1));
    text.remove_prefix(word.size());
    depth_ += (word == "{" || word == "[" ? 1 : 0) - (word == "}" || word == "]" ? 1 : 0);
    if (depth_ > deepest) throw invalid("the JSON is nested more than {} deep", deepest);
    if (word == "\"" || word == "'") {
      quote_ = word.front();
      out_ += '"';
    } else if (const size_t next = text.find_first_not_of(" \t\r\n");
               size > 0 && next < text.size() && text[next] == ':') {
      append_json_string(out_, word);
    } else {
      // A comma may come before the closing bracket.
      if (word == "}" || word == "]") out_.erase(out_.find_last_not_of(", \t\r\n") + 1);
      out_ += word;
    }
  }

  void add_quoted(std::string_view& text) {
    const char first = text.front();
    const bool is_escape = first == '\\' && text.size() > 1;
    const char last = text[is_escape ? 1 : 0];
    text.remove_prefix(is_escape ? 2 : 1);
    if (first == quote_) {
      quote_ = 0;
      out_ += '"';
    } else if (last == '"' || last == '\\' || (is_escape && std::string_view("bfnrtu").find(last) < 6)) {
      (out_ += '\\') += last;
    } else if (static_cast<unsigned char>(last) < ' ') {
      out_ += fmt::format("\\u{:04x}", int{last});
    } else {
      out_ += last;  // The driver drops the backslash of any other escape.
    }
  }

  std::string out_;
  char quote_ = 0;
  int depth_ = 0;
};

}  // namespace

MongoValue parse_mongo(std::string_view text, const MongoPlaceholder& placeholder) {
  const std::string strict = Tidier().tidy(text, placeholder);
  MongoValue value = MongoValue::parse(strict, nullptr, false);
  if (value.is_discarded()) throw invalid("{} is not JSON", shown(strict));
  return value;
}

std::string extended_json(const MongoValue& value) {
  try {
    return value.dump();
  } catch (const MongoValue::type_error&) {
    throw invalid("a text for MongoDB is not UTF-8");
  }
}

void append_mongo_text(std::string& out, const MongoValue& value) {
  static const DateMask instants("yyyy-MM-dd'T'HH:mm:ss.SSS'Z'");
  if (const MongoValue* millis = wrapped(value, "$date"); millis != nullptr && millis->is_number()) {
    out += R"({ "$date" : ")";
    instants.write(PreciseDate::of(Date{millis->get<int64_t>()}), out);
    out += "\"}";
  } else if (value.is_structured()) {
    out += value.is_array() ? "[ " : "{ ";
    for (auto member = value.begin(); member != value.end(); ++member) {
      if (member != value.begin()) out += " , ";
      if (value.is_object()) append_json_string(out, member.key());
      if (value.is_object()) out += " : ";
      append_mongo_text(out, *member);
    }
    out += value.is_array() ? ']' : '}';
  } else if (value.is_string()) {
    append_json_string(out, value.get_ref<const std::string&>());
  } else if (value.is_binary()) {
    out += "\"<Binary Data>\"";
  } else {
    out += value.is_number_float() ? java_double_string(value.get<double>()) : value.dump();
  }
}

const MongoValue* wrapped(const MongoValue& value, std::string_view name) {
  return value.is_object() && value.size() == 1 && value.begin().key() == name ? &value.front() : nullptr;
}

MongoPath parse_mongo_path(std::string_view text) {
  MongoPath path;
  for (const std::string& part : split(text, ".")) {
    const std::vector<std::string> pieces = split(part, "[");
    if (pieces.empty()) continue;
    if (!pieces[0].empty() && !(path.empty() && pieces[0] == "$")) path.push_back({pieces[0]});
    for (size_t i = 1; i < pieces.size(); ++i) {
      const std::string_view inside = trimmed(std::string_view(pieces[i]).substr(0, pieces[i].find(']')));
      const int64_t item = parse_integer(inside).value_or(-1);
      if (inside != "*" && (item < 0 || item > last_item))
        throw invalid("the path {} needs * or a number up to {} in brackets", shown(text), last_item);
      path.push_back({{}, inside == "*" ? MongoStep::every_item : item});
    }
  }
  if (std::ssize(path) > deepest) throw invalid("the path {} is nested more than {} deep", shown(text), deepest);
  return path;
}

}  // namespace samovar::json
