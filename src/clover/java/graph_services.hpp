#pragma once

#include "clover/java/user_class.hpp"
#include "clover/script_host.hpp"
#include "connect/java/services.hpp"

namespace samovar::clover {

// What Java's TransformationGraph reaches: parameters, metadata, sequences, lookup tables and the dictionary.
class GraphServices {
 public:
  // Code names these only when it runs, so this binds all of each kind that the class may ask for.
  GraphServices(NodeContext& node, const UserClass& code);

  void define(java::Services& services) const;

 private:
  // By id and by name. One that could not be bound holds its error, for the code that asks for it.
  template <class T>
  struct Named {
    void bind(NodeContext& node, const XmlElement& element, std::shared_ptr<T> (*find)(NodeContext&, std::string_view));
    T& operator[](const java::Object& name) const;

    std::string_view kind;
    std::map<std::string, std::shared_ptr<T>> found;
    std::map<std::string, Error> errors;
  };

  void define_lookups(java::Services& services) const;
  void define_dictionary(java::Services& services) const;
  // A value of the user's code in the type that a key or an entry has.
  Column as_type(const Column& value, Type type) const;

  const Graph& graph_;
  const ValueSettings& settings_;
  Named<ScriptSequence> sequences_{"sequence"};
  Named<ScriptLookup> lookups_{"lookup table"};
  Named<ScriptEntry> entries_{"dictionary entry"};
};

}  // namespace samovar::clover
