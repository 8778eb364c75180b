#pragma once

#include "connect/mongodb.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {

// The options that the two MongoDB steps share, although they spell some of them differently.
struct MongoServer {
  struct Tags {
    std::string_view host, port, database, collection, login_database, user, password;
  };

  std::string hosts, port = "27017", database, collection, login_database, user, password, mechanism, uri;
  std::string connect_millis, socket_millis, read_preference;
  bool uses_uri = false, uses_kerberos = false, uses_tls = false, finds_members = false;

  template <class T>
  static void describe(OptionSet<T>& set, const Tags& tags) {
    set.add("use_connection_string", &T::uses_uri).doc("Connects by an address that holds all settings.");
    set.add("connection_string", &T::uri).doc("That address, which starts with mongodb:// or mongodb+srv://.");
    set.add("host", &T::hosts).tag(tags.host).variables().doc("The servers, with commas between them.");
    set.add("port", &T::port).tag(tags.port).variables().doc("Its port.");
    set.add("use_all_replica_members", &T::finds_members).doc("Also uses the other members of the replica set.");
    set.add("database", &T::database).tag(tags.database).variables().required().doc("The database.");
    set.add("collection", &T::collection).tag(tags.collection).variables().required().doc("The collection.");
    set.add("username", &T::user).tag(tags.user).variables().doc("The user's name.");
    set.add("password", &T::password).tag(tags.password).doc("The user's password.");
    set.add("login_database", &T::login_database)
        .tag(tags.login_database)
        .variables()
        .doc("The database that knows the user, if it is another.");
    set.add("mechanism", &T::mechanism).tag("auth_mech").variables().doc("SCRAM-SHA-1, SCRAM-SHA-256 or PLAIN.");
    set.add("kerberos", &T::uses_kerberos).tag("auth_kerberos").doc("Not supported.");
    set.add("tls", &T::uses_tls).tag("use_ssl_socket_factory").doc("Connects in TLS.");
    set.add("connect_timeout", &T::connect_millis).variables().doc("Milliseconds to wait for a connection.");
    set.add("socket_timeout", &T::socket_millis).variables().doc("Milliseconds to wait for an answer.");
    set.add("read_preference", &T::read_preference).variables().doc("Which members of the replica set are read.");
  }

  // `more` are further settings of the address. Empty ones are left out.
  mongodb::Location location(const StepContext& step, NamedValues more) const;
};

}  // namespace samovar::kettle
