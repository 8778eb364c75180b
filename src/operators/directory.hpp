#pragma once

#include "connect/ldap.hpp"
#include "engine/plan.hpp"
#include "expr/expression.hpp"

// Reads and changes the entries of an LDAP directory.
namespace samovar {

struct DirectoryQuery {
  struct Attribute {
    std::string name;                      // "dn" is the entry's own.
    Type type = Type::String;              // Or Binary.
    std::optional<std::string> separator;  // Joins several values. Unset takes the first.
  };

  ldap::Server server;
  ldap::Search search;
  std::vector<Attribute> attributes;
  std::optional<Stream> input;  // If set, there is a search for each of its rows,
  Expr base, filter;            // in which these texts, where set, replace the search's own.
  bool keeps_unmatched = false;
};

// The fields of the input row, if there is one, then the attributes.
Stream search_directory(Builder& builder, DirectoryQuery query);

// Gets the texts of one row, in which null is "". An Invalid error fails the row.
using DirectoryChange = std::function<void(ldap::Directory&, const std::vector<std::string>& texts, Counters&)>;

// Passes on the rows that were applied.
Stream change_directory(Builder& builder, const Stream& input, ldap::Server server, std::vector<Expr> texts,
                        DirectoryChange change);

}  // namespace samovar
