#pragma once

#include "clover/reading.hpp"
#include "clover/script_host.hpp"
#include "clover/trees/mapping_document.hpp"
#include "formats/json/as_xml.hpp"
#include "formats/xml/tree.hpp"

// What the readers of XML and JSON have in common. They fill records with text, which becomes values on the pool.
namespace samovar::clover {

// A text for each field. An empty one is null.
using TextRecord = std::vector<std::string>;
// Stands for an empty string that is not null.
constexpr std::string_view empty_string("\0", 1);

// Adds to the text of a list field.
void add_item(std::string& list, std::string_view item);

// What an element of a mapping says about its records.
class RecordTarget {
 public:
  // Nothing if it names no port that has an edge. `parent` is the nearest one above.
  static std::shared_ptr<const RecordTarget> of(const XmlElement& element, const RecordTarget* parent,
                                                NodeContext& node);

  // Throws unless the field exists and can take a text.
  size_t field(std::string_view name) const;
  bool is_list(size_t field) const { return readings[field].container == Container::List; }
  bool is_generated(size_t field) const;
  // Makes `record` an empty one with the keys of `parent`.
  void start(TextRecord& record, const TextRecord* parent) const;
  void number(TextRecord& record) const;

  size_t port = 0;
  const Metadata* metadata = nullptr;
  std::vector<FieldMetadata> readings;  // How each field's text is read. A key has the format of the parent's field.

 private:
  std::vector<std::pair<size_t, size_t>> keys_;  // The parent's field, and the one that it is added to.
  std::optional<size_t> sequence_field_;
  std::shared_ptr<ScriptSequence> sequence_;
};
using RecordTargets = std::vector<std::shared_ptr<const RecordTarget>>;

// One file while it is read.
struct TreeFile {
  // Sends the file's events to the handler, which builds `tree`.
  std::function<void(xml::Handler& handler, xml::Tree& tree)> parse;
  std::function<void(const RecordTarget&, const TextRecord&, uint64_t line)> emit;
  size_t memory_limit;
};

// Emits the records of all ports. Without `json`, the files are XML. `read` runs for one file after another.
// Under the policy Controlled, a last port that no target has gets the bad records.
void read_trees(NodeContext& node, ReaderOptions options, const std::optional<json::XmlEvents::Names>& json,
                const RecordTargets& targets, std::function<void(const TreeFile&)> read);

}  // namespace samovar::clover
