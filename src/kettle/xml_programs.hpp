#pragma once

#include "connect/file_system.hpp"
#include "document/options.hpp"
#include "formats/xml/stylesheet.hpp"

// What the steps and the job entries for XSLT and validation have in common.
namespace samovar::kettle {

inline xml::OpenFile opener_of(const FileSystem& files) {
  return [&files](const std::string& name) { return files.open(files.resolve(name)); };
}

struct OutputProperty {
  std::string name, value;
  static void describe(OptionSet<OutputProperty>& set) {
    set.add("name", &OutputProperty::name).required().doc("An attribute of xsl:output, such as indent.");
    set.add("value", &OutputProperty::value).variables().doc("Its value.");
  }
};

inline xml::Stylesheet::Settings output_settings(const std::vector<OutputProperty>& properties) {
  xml::Stylesheet::Settings settings;
  for (const auto& [name, value] : properties) settings.emplace_back(name, value);
  return settings;
}

}  // namespace samovar::kettle
