#pragma once

#include <mutex>
#include <set>

#include "connect/file_system.hpp"
#include "document/options.hpp"
#include "document/variables.hpp"

namespace samovar::clover {

// A graph's parameters. Those of the command line win, and then the first definition.
class Parameters {
 public:
  // Reads the definitions under `global`, which may be null, and the files that they name.
  Parameters(const XmlElement* global, const NamedValues& given, const Variables& root, const FileSystem& files);

  // Replaces each ${NAME}, innermost first, by a parameter, or else by a variable of the environment or of the root.
  // An unknown one stays.
  std::string expand(std::string_view text) const;
  // What ${NAME} gives, and what it is defined as.
  std::optional<std::string> value(const std::string& name) const;
  std::optional<std::string> raw_value(const std::string& name) const;
  std::vector<std::string> names() const;
  const NamedValues& given() const { return given_; }
  // For load_options. Valid while this object lives.
  OptionSource source() const;
  // The resolved path of an expanded URL that names one local file.
  std::string path(std::string_view url) const;
  const Variables& root() const { return root_; }

 private:
  struct Expansion;

  // Of a parameter with a script, or with code between backquotes. It is computed once.
  const std::string& computed(const std::string& name) const;
  void define(const std::string& name, const std::string& value);
  void read_definitions(const XmlElement& parent, std::vector<FilePath>& files);
  void read_file(const std::string& path, std::vector<FilePath>& files);

  const Variables& root_;
  const FileSystem& files_;
  NamedValues given_;
  std::set<std::string> files_read_, encrypted_;
  Variables values_;
  std::map<std::string, std::string> scripts_;  // "" where the code is in the value.
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::string, std::optional<std::string>> computed_;  // Nothing while it is being computed.
};

// With \n, \t, \r, \f, \b, \\ and escaped quotes as the characters that they stand for.
std::string unescaped(std::string_view text);

}  // namespace samovar::clover
