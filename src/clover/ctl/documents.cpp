#include <filesystem>

#include "base/json.hpp"
#include "base/strings.hpp"
#include "clover/ctl/library.hpp"
#include "document/variables.hpp"
#include "expr/functions/text.hpp"
#include "formats/xml/parser.hpp"

// Functions on XML, JSON, properties and the names of files.
namespace samovar::clover::ctl {
namespace {

using View = std::string_view;

constexpr const char* text_key = "content";

// A text that JSON would write the same way without quotes loses them, so no digit changes.
Json scalar_of(View text) {
  const std::string word = fold_case(text);
  if (word == "true" || word == "false") return word == "true";
  if (word == "null") return nullptr;
  if (text.empty() || text.find_first_not_of("-.0123456789") != View::npos) return text;
  Json number = Json::parse(text, nullptr, false);
  return number.is_number() && number.dump() == text ? number : Json(text);
}

// Attributes and children become members, and a name that is repeated an array.
class ElementsAsJson final : public xml::Handler {
 public:
  Json convert(View fragment) {
    if (fragment.starts_with("<?xml")) fragment.remove_prefix(std::min(fragment.find("?>"), fragment.size() - 2) + 2);
    reading("the XML", [&] { xml::Parser(*this).parse(fmt::format("<all>{}</all>", fragment)); });
    return std::move(open_.front().second);
  }

 private:
  void start_element(const char* name, const char** attributes) override {
    end_text();
    open_.emplace_back(name, Json::object());
    for (; *attributes != nullptr; attributes += 2) add(attributes[0], scalar_of(attributes[1]));
  }

  void text(View piece) override { text_ += piece; }

  void end_element() override {
    end_text();
    if (open_.size() == 1) return;
    auto [name, members] = std::move(open_.back());
    open_.pop_back();
    const bool is_text = members.size() == 1 && members.contains(text_key);
    add(name, members.empty() ? Json("") : is_text ? std::move(members[text_key]) : std::move(members));
  }

  void end_text() {
    if (const View own = fn::java_trimmed(text_); !own.empty() && open_.size() > 1) add(text_key, scalar_of(own));
    text_.clear();
  }

  void add(const std::string& name, Json value) {
    const bool is_repeated = open_.back().second.contains(name);
    Json& member = open_.back().second[name];
    if (is_repeated && !member.is_array()) member = Json::array({std::move(member)});
    is_repeated ? member.push_back(std::move(value)) : member.swap(value);
  }

  std::vector<std::pair<std::string, Json>> open_;
  std::string text_;
};

void append_scalar(std::string& out, const Json& value) {
  for (const char c : value.is_string() ? value.get<std::string>() : value.dump()) {
    const size_t special = View("&<>\"").find(c);
    special == View::npos ? out += c : out += std::array{"&amp;", "&lt;", "&gt;", "&quot;"}[special];
  }
}

void append_members(std::string& out, const Json& object);

void append_element(std::string& out, const std::string& name, const Json& value) {
  if (name.find_first_of("<>&\"'= \t\r\n") != View::npos) throw invalid("{} cannot name an element", shown(name));
  if (value.is_array()) {
    for (const Json& item : value) append_element(out, name, item);
  } else if (value.is_string() && value.get_ref<const std::string&>().empty()) {
    out += fmt::format("<{}/>", name);
  } else {
    out += fmt::format("<{}>", name);
    value.is_object() ? append_members(out, value) : append_scalar(out, value);
    out += fmt::format("</{}>", name);
  }
  fn::require_text_size(out.size());
}

void append_members(std::string& out, const Json& object) {
  for (const auto& [name, value] : object.items())
    name == text_key&& value.is_primitive() ? append_scalar(out, value) : append_element(out, name, value);
}

void json_to_xml(const Call& call) {
  const Json object = parse_json(call.text(0));
  if (!object.is_object()) throw invalid("{} is not a JSON object", shown(call.text(0)));
  append_members(call.out(), object);
}

void properties(const Call& call) {
  Collection& map = call.result.start_collection(Kind::Map);
  for (const auto& [name, value] : parse_properties(call.text(0), "UTF-8"))
    map.insert(text_value(name)) = text_value(value);
}

View name_in(View url) { return url.substr(url.find_last_of("/\\#") + 1); }

void file_extension(const Call& call) {
  const View name = name_in(call.text(0));
  call.give_text(name.find('.') == View::npos ? "" : name.substr(name.rfind('.') + 1));
}

void file_folder(const Call& call) {
  const View url = call.text(0);
  call.give_text(replace_all(url.substr(0, url.size() - name_in(url).size()), "\\", "/"));
}

// Null if it leads above its start.
void normalise_path(const Call& call) {
  const std::string url = replace_all(call.text(0), "\\", "/");
  const size_t scheme = url.find("://"),
               start = scheme == View::npos ? 0 : std::min(url.find('/', scheme + 3), url.size());
  const std::string path = std::filesystem::path(url.substr(start)).lexically_normal();
  if (path != ".." && !path.starts_with("../")) call.give_text(url.substr(0, start) + (path == "." ? "" : path));
}

constexpr auto functions = std::to_array<Builtin>({
    {"2 xml2json(s)s", [](const Call& c) { c.give_text(json_text(ElementsAsJson().convert(c.text(0)))); }},
    {"2 json2xml(s)s", json_to_xml},
    {"2 parseProperties(s?)M", properties},
    {"2 getFileName(s!)s", [](const Call& c) { c.give_text(name_in(c.text(0))); }},
    {"2 getFileNameWithoutExtension(s!)s",
     [](const Call& c) { c.give_text(name_in(c.text(0)).substr(0, name_in(c.text(0)).rfind('.'))); }},
    {"2 getFileExtension(s!)s", file_extension},
    {"2 getFilePath(s!)s", file_folder},
    {"2 normalizePath(s!)s", normalise_path},
});

}  // namespace

std::span<const Builtin> document_functions() { return functions; }

}  // namespace samovar::clover::ctl
