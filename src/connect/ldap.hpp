#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

// LDAP directories, through OpenLDAP's client, which is loaded on first use.
namespace samovar::ldap {

enum class Scope { Object, OneLevel, Subtree };
enum class Aliases { Never, Searching, Finding, Always };

struct Server {
  std::string url;             // ldap://HOST:PORT or ldaps://HOST:PORT
  std::string user, password;  // Without a user it stays anonymous.
  bool starts_tls = false, trusts_any_certificate = false;
  std::string trusted_certificates;  // A PEM file, instead of the system's.
  Aliases aliases = Aliases::Always;
  bool follows_referrals = false;
};

struct Attribute {
  std::string name;
  std::vector<std::string> values;
};

struct Entry {
  std::string name;
  std::vector<Attribute> attributes;
};

struct Search {
  std::string base;    // Empty: the server's first naming context.
  std::string filter;  // Empty: all entries.
  Scope scope = Scope::Subtree;
  std::vector<std::string> attributes, sort_keys;
  int page_size = 0, most_entries = 0, seconds = 0;  // 0 for none.
};

enum class Change { Add, Delete, Replace };

// One connection, used by one thread. What the server refuses throws an Invalid error, and a connection that fails an
// Environment one. The functions that return false do so if the entry does not exist.
class Directory {
 public:
  // Waits throw Cancelled once `cancelled` is set.
  Directory(const Server& server, const std::atomic<bool>& cancelled);
  ~Directory();

  // Throws if the server stops short of the end.
  void search(const Search& search, const std::function<void(const Entry&)>& take);
  bool exists(const std::string& name);
  void add(const Entry& entry);
  bool modify(const Entry& entry, Change change);
  bool remove(const std::string& name);
  bool rename(const std::string& name, const std::string& new_name, bool deletes_old_value);

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

// Makes a text a plain value in a filter, or in a distinguished name.
std::string escaped(std::string_view text);

}  // namespace samovar::ldap
