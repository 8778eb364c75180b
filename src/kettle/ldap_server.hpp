#pragma once

#include "kettle/step.hpp"
#include "operators/directory.hpp"

namespace samovar::kettle {

// The connection of LDAP input and LDAP output. Add it with `.tag(".")`.
struct LdapServer {
  enum class Protocol { Plain, Ssl, StartTls };

  std::string host, user, password;
  int port = 389;
  Protocol protocol = Protocol::Plain;
  bool authenticates = false, uses_certificate = false, trusts_all = false;
  FilePath trust_store;
  static void describe(OptionSet<LdapServer>& set);

  ldap::Server settings(const StepContext& step) const;
};

}  // namespace samovar::kettle
