#include "kettle/ldap_server.hpp"

#include "kettle/password.hpp"

namespace samovar::kettle {

void LdapServer::describe(OptionSet<LdapServer>& set) {
  using enum Protocol;
  set.add("host", &LdapServer::host).variables().required().doc("The server.");
  set.add("port", &LdapServer::port).variables().doc("Its port.");
  set.add("protocol", &LdapServer::protocol, {{"LDAP", Plain}, {"LDAP SSL", Ssl}, {"LDAP TLS", StartTls}})
      .doc("Plain, in TLS from the start, or with StartTLS.");
  set.add("useauthentication", &LdapServer::authenticates).doc("Logs in. Otherwise it is anonymous.");
  set.add("username", &LdapServer::user).variables().doc("The user's distinguished name.");
  set.add("password", &LdapServer::password).doc("The user's password.");
  set.add("useCertificate", &LdapServer::uses_certificate).doc("Uses the two options below.");
  set.add("trustStorePath", &LdapServer::trust_store).doc("The certificates to trust, in PEM form.");
  set.add("trustAllCertificates", &LdapServer::trusts_all).doc("Does not check the server's certificate.");
}

ldap::Server LdapServer::settings(const StepContext& step) const {
  require_no_variables(host);
  const size_t scheme = host.find("://");
  const bool is_ssl = protocol == Protocol::Ssl || host.starts_with("ldaps://");
  ldap::Server server{.url = fmt::format("{}://{}:{}", is_ssl ? "ldaps" : "ldap",
                                         host.substr(scheme == std::string::npos ? 0 : scheme + 3), port),
                      .starts_tls = protocol == Protocol::StartTls,
                      .trusts_any_certificate = uses_certificate && trusts_all,
                      .follows_referrals = true};
  if (uses_certificate && !trusts_all && !trust_store.empty()) server.trusted_certificates = step.path(trust_store);
  if (authenticates) {
    server.user = user;
    server.password = at_place({.option = "password"}, [&] { return password_from(password, step.variables()); });
  }
  return server;
}

}  // namespace samovar::kettle
