#include "formats/yaml/node.hpp"

#include <yaml.h>

#include <algorithm>
#include <unordered_map>

namespace samovar::yaml {
namespace {

constexpr size_t free_weight = size_t{8} << 20, most_expansion = 100;

std::string_view text_at(const yaml_char_t* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }

class Parser {
 public:
  using Read = std::function<size_t(char*, size_t)>;

  Parser(const Read& read, size_t memory_limit) : read_(read), memory_limit_(memory_limit) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    const auto fill = [](void* self, unsigned char* out, size_t capacity, size_t* count) {
      Parser& parser = *static_cast<Parser*>(self);
      try {
        *count = parser.read_(reinterpret_cast<char*>(out), capacity);
        return 1;
      } catch (...) {
        parser.thrown_ = std::current_exception();
        return 0;
      }
    };
    yaml_parser_set_input(&parser_, fill, this);
  }
  Parser(const Parser&) = delete;
  ~Parser() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  // Null at the end.
  NodePointer next_document() {
    while (advance() != YAML_DOCUMENT_START_EVENT) {
      if (event_.type == YAML_STREAM_END_EVENT) return nullptr;
    }
    anchors_.clear();
    held_ = 0;
    advance();
    return node(1);
  }

 private:
  uint64_t line() const { return event_.start_mark.line + 1; }

  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    if (thrown_) std::rethrow_exception(thrown_);
    const bool has_mark = parser_.error != YAML_READER_ERROR;
    throw BadDocument{has_mark ? parser_.problem_mark.line + 1 : 0,
                      fmt::format("this is not YAML: {}", parser_.problem == nullptr ? "" : parser_.problem)};
  }

  NodePointer node(size_t depth) {
    if (depth > max_nesting) throw nested_too_deeply(line());
    // All kinds of event start with their anchor.
    const std::string anchor(text_at(event_.data.alias.anchor));
    if (event_.type == YAML_ALIAS_EVENT) {
      const auto found = anchors_.find(anchor);
      if (found == anchors_.end())
        throw BadDocument{line(), fmt::format("the alias *{} follows no complete value with that anchor", anchor)};
      return found->second;
    }
    const auto made = std::make_shared<Node>(event_.type == YAML_SCALAR_EVENT ? scalar() : collection(depth));
    made->weight += made->text.size();
    held_ += sizeof(Node) + made->text.size();
    if (held_ > memory_limit_ / 2) throw too_large(line(), "Part it into documents with ---", memory_limit_ / 2);
    if (made->depth > max_nesting) throw nested_too_deeply(line());
    if (made->weight > std::max(free_weight, most_expansion * parser_.mark.index)) {
      throw BadDocument{line(), fmt::format("its aliases expand to more than {} times its size", most_expansion)};
    }
    if (!anchor.empty()) anchors_[anchor] = made;
    return made;
  }

  Node scalar() const {
    const auto& value = event_.data.scalar;
    std::string text(reinterpret_cast<const char*>(value.value), value.length);
    const std::string_view tag = text_at(value.tag);
    const bool is_typed = tag.empty() ? value.style == YAML_PLAIN_SCALAR_STYLE : tag != YAML_STR_TAG && tag != "!";
    return is_typed ? plain_scalar(std::move(text), line()) : Node{Kind::String, line(), std::move(text)};
  }

  Node collection(size_t depth) {
    Node result{event_.type == YAML_MAPPING_START_EVENT ? Kind::Map : Kind::List, line()};
    while (advance() != YAML_MAPPING_END_EVENT && event_.type != YAML_SEQUENCE_END_EVENT) {
      const NodePointer& child = result.children.emplace_back(node(depth + 1));
      result.weight += child->weight;
      result.depth = std::max(result.depth, child->depth + 1);
    }
    if (result.kind == Kind::Map) result.children = merged(result.children);
    return result;
  }

  // A map's own keys win over those that `<<` brings in, and of its own the last.
  static std::vector<NodePointer> merged(const std::vector<NodePointer>& written) {
    std::vector<NodePointer> pairs;
    std::unordered_map<std::string_view, size_t> places;
    const auto add = [&](const NodePointer& key, const NodePointer& value, bool wins) {
      const auto [place, is_new] = places.emplace(key->text, pairs.size());
      if (is_new || key->kind >= Kind::List) return static_cast<void>(pairs.insert(pairs.end(), {key, value}));
      if (wins) pairs[place->second + 1] = value;
    };
    for (size_t i = 0; i < written.size(); i += 2) {
      const NodePointer& value = written[i + 1];
      if (written[i]->text != "<<" || value->kind < Kind::List) {
        add(written[i], value, true);
        continue;
      }
      for (const NodePointer& map : value->kind == Kind::List ? value->children : std::vector{value}) {
        if (map->kind != Kind::Map) throw BadDocument{map->line, "only maps can be merged with <<"};
        for (size_t k = 0; k < map->children.size(); k += 2) add(map->children[k], map->children[k + 1], false);
      }
    }
    return pairs;
  }

  const Read& read_;
  size_t memory_limit_, held_ = 0;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::exception_ptr thrown_;
  std::unordered_map<std::string, NodePointer> anchors_;
};

class Writer {
 public:
  explicit Writer(std::string& out) {
    if (yaml_emitter_initialize(&emitter_) == 0) throw std::bad_alloc();
    yaml_emitter_set_unicode(&emitter_, 1);
    const auto append = [](void* text, unsigned char* bytes, size_t size) {
      static_cast<std::string*>(text)->append(reinterpret_cast<char*>(bytes), size);
      return 1;
    };
    yaml_emitter_set_output(&emitter_, append, &out);
  }
  Writer(const Writer&) = delete;
  ~Writer() { yaml_emitter_delete(&emitter_); }

  void document(const Node& top) {
    emit(yaml_stream_start_event_initialize, YAML_UTF8_ENCODING);
    emit(yaml_document_start_event_initialize, nullptr, nullptr, nullptr, 1);
    write(top);
    emit(yaml_document_end_event_initialize, 1);
  }

 private:
  void emit(auto initialize, auto... arguments) {
    yaml_event_t event{};
    if (initialize(&event, arguments...) == 0 || yaml_emitter_emit(&emitter_, &event) == 0) throw std::bad_alloc();
  }

  static bool has_lines(const Node& node) { return node.text.find('\n') != std::string::npos; }

  void write(const Node& node) {
    if (node.kind < Kind::List) {
      const bool may_be_plain = node.kind != Kind::String || plain_scalar(node.text, 0).kind == Kind::String;
      return emit(yaml_scalar_event_initialize, nullptr, nullptr,
                  reinterpret_cast<const yaml_char_t*>(node.text.data()), static_cast<int>(node.text.size()),
                  may_be_plain ? 1 : 0, 1, has_lines(node) ? YAML_LITERAL_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE);
    }
    const bool is_flat = std::ranges::all_of(
        node.children, [](const NodePointer& child) { return child->kind < Kind::List && !has_lines(*child); });
    if (node.kind == Kind::List) {
      emit(yaml_sequence_start_event_initialize, nullptr, nullptr, 1,
           is_flat ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    } else {
      emit(yaml_mapping_start_event_initialize, nullptr, nullptr, 1,
           is_flat ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
    }
    for (const NodePointer& child : node.children) write(*child);
    emit(node.kind == Kind::List ? yaml_sequence_end_event_initialize : yaml_mapping_end_event_initialize);
  }

  yaml_emitter_t emitter_{};
};

}  // namespace

const Node* Node::member(std::string_view key) const {
  for (size_t i = 0; kind == Kind::Map && i < children.size(); i += 2) {
    if (children[i]->text == key) return children[i + 1].get();
  }
  return nullptr;
}

void parse(const Parser::Read& read, size_t memory_limit, const std::function<void(const Node&)>& visit) {
  Parser parser(read, memory_limit);
  while (const NodePointer document = parser.next_document()) visit(*document);
}

std::string dump(const Node& node) {
  std::string out;
  Writer(out).document(node);
  return out;
}

}  // namespace samovar::yaml
