#include "connect/ldap.hpp"

#include <ldap.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>

#include "base/byte_stream.hpp"
#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "base/strings.hpp"

namespace samovar::ldap {
namespace {

struct Libldap {
  SharedLibrary library{"libldap-2.5.so.0", "libldap-2.5-0"};
  SAMOVAR_IMPORT(ber_free);
  SAMOVAR_IMPORT(ldap_add_ext);
  SAMOVAR_IMPORT(ldap_control_find);
  SAMOVAR_IMPORT(ldap_control_free);
  SAMOVAR_IMPORT(ldap_controls_free);
  SAMOVAR_IMPORT(ldap_create_page_control);
  SAMOVAR_IMPORT(ldap_create_sort_control);
  SAMOVAR_IMPORT(ldap_delete_ext);
  SAMOVAR_IMPORT(ldap_err2string);
  SAMOVAR_IMPORT(ldap_get_attribute_ber);
  SAMOVAR_IMPORT(ldap_get_dn_ber);
  SAMOVAR_IMPORT(ldap_initialize);
  SAMOVAR_IMPORT(ldap_memfree);
  SAMOVAR_IMPORT(ldap_modify_ext);
  SAMOVAR_IMPORT(ldap_msgfree);
  SAMOVAR_IMPORT(ldap_parse_pageresponse_control);
  SAMOVAR_IMPORT(ldap_parse_result);
  SAMOVAR_IMPORT(ldap_rename);
  SAMOVAR_IMPORT(ldap_result);
  SAMOVAR_IMPORT(ldap_sasl_bind_s);
  SAMOVAR_IMPORT(ldap_search_ext);
  SAMOVAR_IMPORT(ldap_set_option);
  SAMOVAR_IMPORT(ldap_set_rebind_proc);
  SAMOVAR_IMPORT(ldap_start_tls_s);
  SAMOVAR_IMPORT(ldap_unbind_ext);
};

const Libldap& api() {
  static const Libldap library;
  return library;
}

struct Release {
  void operator()(LDAP* handle) const { api().ldap_unbind_ext(handle, nullptr, nullptr); }
  void operator()(LDAPMessage* message) const { api().ldap_msgfree(message); }
  void operator()(LDAPControl* control) const { api().ldap_control_free(control); }
  void operator()(LDAPControl** controls) const { api().ldap_controls_free(controls); }
  void operator()(BerElement* cursor) const { api().ber_free(cursor, 0); }
  void operator()(void* memory) const { api().ldap_memfree(memory); }
};
template <class T>
using Owned = std::unique_ptr<T, Release>;

berval as_value(const std::string& text) { return {text.size(), const_cast<char*>(text.data())}; }

// The library would read only what precedes a zero byte, and so name another entry.
char* c_text(const std::string& text) {
  if (text.find('\0') != std::string::npos) throw invalid("{} holds a zero byte", shown(text));
  return const_cast<char*>(text.c_str());
}

// Refers to the entry's texts.
class Modifications {
 public:
  Modifications(const Entry& entry, int operation) {
    for (const Attribute& attribute : entry.attributes) {
      std::vector<berval*>& list = lists_.emplace_back();
      for (const std::string& value : attribute.values) list.push_back(&values_.emplace_back(as_value(value)));
      list.push_back(nullptr);
      all_.push_back(&changes_.emplace_back(
          LDAPMod{operation | LDAP_MOD_BVALUES, c_text(attribute.name), {.modv_bvals = list.data()}}));
    }
    all_.push_back(nullptr);
  }

  LDAPMod** get() { return all_.data(); }

 private:
  std::deque<berval> values_;
  std::deque<std::vector<berval*>> lists_;
  std::deque<LDAPMod> changes_;
  std::vector<LDAPMod*> all_;
};

struct Outcome {
  int code = LDAP_SUCCESS;
  std::string detail;
  std::string cookie;  // For the next page.
};

}  // namespace

class Directory::Connection {
 public:
  Connection(Server server, const std::atomic<bool>& cancelled) : server_(std::move(server)), cancelled_(cancelled) {
    if (!server_.user.empty() && server_.password.empty())
      throw environment("the LDAP user {} has no password", shown(server_.user));
    LDAP* opened = nullptr;
    if (api().ldap_initialize(&opened, c_text(server_.url)) != LDAP_SUCCESS)
      throw environment("{} is no LDAP address", shown(server_.url));
    handle_.reset(opened);
    configure();
    api().ldap_set_rebind_proc(
        handle(),
        [](LDAP* /*handle*/, const char* url, ber_tag_t /*request*/, ber_int_t /*id*/, void* self) {
          return static_cast<Connection*>(self)->log_in(url);
        },
        this);
    if (const int code = log_in(server_.url); code != LDAP_SUCCESS) {
      throw environment("cannot log in to {}: {}{}", server_.url, api().ldap_err2string(code),
                        code < 0 && is_secure() ? ". Or its certificate is not trusted" : "");
    }
  }

  LDAP* handle() const { return handle_.get(); }

  // `send` starts a request and gives its number.
  Outcome ask(const std::function<int(int*)>& send, const std::function<void(const Entry&)>& take = {}) const {
    int request = 0;
    if (const int code = send(&request); code != LDAP_SUCCESS) return {code};
    while (true) {
      const auto [kind, message] = receive(request);
      if (kind == LDAP_RES_SEARCH_ENTRY) {
        if (take) take(entry_in(message.get()));
      } else if (kind == LDAP_RES_SEARCH_REFERENCE) {
        if (server_.follows_referrals)
          throw environment("{} refers to another server, which cannot be reached", server_.url);
      } else if (kind != LDAP_RES_INTERMEDIATE) {
        return outcome_of(message.get());
      }
    }
  }

  // False if there is no such entry and that is allowed.
  bool require(const Outcome& outcome, std::string_view action, const std::string& name, bool may_be_missing) const {
    if (outcome.code == LDAP_SUCCESS) return true;
    if (outcome.code == LDAP_NO_SUCH_OBJECT && may_be_missing) return false;
    const bool is_lost =
        outcome.code == LDAP_SERVER_DOWN || outcome.code == LDAP_UNAVAILABLE || outcome.code == LDAP_CONNECT_ERROR;
    throw Error(is_lost ? ErrorKind::Environment : ErrorKind::Invalid,
                fmt::format("cannot {} {} at {}: {}{}{}", action, shown(name), server_.url,
                            api().ldap_err2string(outcome.code), outcome.detail.empty() ? "" : ": ", outcome.detail));
  }

  Outcome search_page(const Search& search, const std::string& cookie,
                      const std::function<void(const Entry&)>& take) const {
    std::vector<char*> attributes(search.attributes.size() + 1);
    std::ranges::transform(search.attributes, attributes.begin(), c_text);
    std::array<LDAPControl*, 3> controls{};
    LDAPControl** next = controls.data();
    berval position = as_value(cookie);
    if (search.page_size > 0) api().ldap_create_page_control(handle(), search.page_size, &position, 1, next++);
    std::deque<LDAPSortKey> keys;
    std::vector<LDAPSortKey*> key_list(search.sort_keys.size() + 1);
    std::ranges::transform(search.sort_keys, key_list.begin(),
                           [&](const std::string& key) { return &keys.emplace_back(LDAPSortKey{c_text(key)}); });
    if (!keys.empty()) api().ldap_create_sort_control(handle(), key_list.data(), 0, next);
    const Owned<LDAPControl> first(controls[0]), second(controls[1]);
    timeval limit{search.seconds, 0};
    const auto send = [&](int* request) {
      return api().ldap_search_ext(handle(), c_text(search.base), static_cast<int>(search.scope),
                                   search.filter.empty() ? nullptr : c_text(search.filter), attributes.data(), 0,
                                   controls.data(), nullptr, search.seconds > 0 ? &limit : nullptr, search.most_entries,
                                   request);
    };
    return ask(send, take);
  }

 private:
  bool is_secure() const { return server_.starts_tls || fold_case(server_.url).starts_with("ldaps:"); }

  void configure() const {
    const auto set = [this](int option, int value) {
      return api().ldap_set_option(handle(), option, &value) == LDAP_OPT_SUCCESS;
    };
    const timeval patience{30, 0};
    set(LDAP_OPT_PROTOCOL_VERSION, LDAP_VERSION3);
    set(LDAP_OPT_DEREF, static_cast<int>(server_.aliases));
    api().ldap_set_option(handle(), LDAP_OPT_NETWORK_TIMEOUT, &patience);
    api().ldap_set_option(handle(), LDAP_OPT_TIMEOUT, &patience);
    api().ldap_set_option(handle(), LDAP_OPT_REFERRALS,
                          server_.follows_referrals ? this : nullptr);  // Any pointer means on.
    set(LDAP_OPT_X_TLS_REQUIRE_CERT, server_.trusts_any_certificate ? LDAP_OPT_X_TLS_NEVER : LDAP_OPT_X_TLS_HARD);
    const std::string& file = server_.trusted_certificates;
    if (!file.empty()) api().ldap_set_option(handle(), LDAP_OPT_X_TLS_CACERTFILE, c_text(file));
    if ((!file.empty() || server_.trusts_any_certificate) && !set(LDAP_OPT_X_TLS_NEWCTX, 0))
      throw environment("cannot read certificates in PEM form from {}", shown(file));
  }

  // Also at a server that a referral names, which gets the password only as safely as the first did.
  int log_in(const std::string& url) const {
    if (is_secure() && !fold_case(url).starts_with("ldaps:")) {
      if (const int code = api().ldap_start_tls_s(handle(), nullptr, nullptr); code != LDAP_SUCCESS) return code;
    }
    berval password = server_.user.empty() ? berval{} : as_value(server_.password);
    return api().ldap_sasl_bind_s(handle(), server_.user.c_str(), LDAP_SASL_SIMPLE, &password, nullptr, nullptr,
                                  nullptr);
  }

  std::pair<int, Owned<LDAPMessage>> receive(int request) const {
    constexpr std::chrono::minutes patience(10);
    for (const auto start = std::chrono::steady_clock::now(); std::chrono::steady_clock::now() - start < patience;) {
      if (cancelled_) throw Cancelled();
      timeval moment{0, 200'000};
      LDAPMessage* message = nullptr;
      const int kind = api().ldap_result(handle(), request, LDAP_MSG_ONE, &moment, &message);
      if (kind < 0) throw environment("the connection to {} was lost", server_.url);
      if (kind > 0) return {kind, Owned<LDAPMessage>(message)};
    }
    throw environment("{} gave no answer for {} minutes", server_.url, patience.count());
  }

  Entry entry_in(LDAPMessage* message) const {
    BerElement* opened = nullptr;
    berval name{};
    int code = api().ldap_get_dn_ber(handle(), message, &opened, &name);
    const Owned<BerElement> cursor(opened);
    Entry entry{{name.bv_val, name.bv_len}};
    while (code == LDAP_SUCCESS) {
      berval* values = nullptr;
      code = api().ldap_get_attribute_ber(handle(), message, opened, &name, &values);
      const Owned<berval> owner(values);
      if (code == LDAP_SUCCESS && name.bv_val == nullptr) return entry;
      Attribute& attribute = entry.attributes.emplace_back(Attribute{{name.bv_val, name.bv_len}});
      for (; values != nullptr && values->bv_val != nullptr; ++values)
        attribute.values.emplace_back(values->bv_val, values->bv_len);
    }
    throw environment("{} sent an entry that cannot be read", server_.url);
  }

  Outcome outcome_of(LDAPMessage* message) const {
    Outcome outcome;
    char* detail = nullptr;
    LDAPControl** controls = nullptr;
    const int code = api().ldap_parse_result(handle(), message, &outcome.code, nullptr, &detail, nullptr, &controls, 0);
    const Owned<char> text(detail);
    const Owned<LDAPControl*> list(controls);
    if (code != LDAP_SUCCESS) return {code};
    if (detail != nullptr) outcome.detail = detail;
    if (LDAPControl* paging = api().ldap_control_find(LDAP_CONTROL_PAGEDRESULTS, controls, nullptr)) {
      berval cookie{};
      ber_int_t count = 0;
      api().ldap_parse_pageresponse_control(handle(), paging, &count, &cookie);
      const Owned<char> bytes(cookie.bv_val);
      outcome.cookie.assign(cookie.bv_val, cookie.bv_len);
    }
    return outcome;
  }

  const Server server_;
  const std::atomic<bool>& cancelled_;
  Owned<LDAP> handle_;
};

Directory::Directory(const Server& server, const std::atomic<bool>& cancelled)
    : connection_(std::make_unique<Connection>(server, cancelled)) {}
Directory::~Directory() = default;

void Directory::search(const Search& search, const std::function<void(const Entry&)>& take) {
  Search request = search;
  const auto take_context = [&](const Entry& root) {
    if (!root.attributes.empty() && !root.attributes[0].values.empty()) request.base = root.attributes[0].values[0];
  };
  if (request.base.empty())
    connection_->search_page({.scope = Scope::Object, .attributes = {"namingContexts"}}, "", take_context);
  int64_t found = 0;
  const auto has_enough = [&] { return search.most_entries > 0 && found >= search.most_entries; };
  Outcome outcome;
  do {
    outcome = connection_->search_page(request, outcome.cookie, [&](const Entry& entry) {
      if (!has_enough()) take(entry);
      ++found;
    });
    if (has_enough()) return;
    if (outcome.code == LDAP_SIZELIMIT_EXCEEDED)
      outcome.detail = fmt::format("the server stopped after {} entries; set a page size, or raise its limit", found);
    connection_->require(outcome, "search for " + shown(request.filter) + " under", request.base, false);
  } while (!outcome.cookie.empty());
}

bool Directory::exists(const std::string& name) {
  return connection_->require(
      connection_->search_page({.base = name, .scope = Scope::Object, .attributes = {LDAP_NO_ATTRS}}, "", {}),
      "look up", name, true);
}

void Directory::add(const Entry& entry) {
  Modifications attributes(entry, LDAP_MOD_ADD);
  const auto send = [&](int* request) {
    return api().ldap_add_ext(connection_->handle(), c_text(entry.name), attributes.get(), nullptr, nullptr, request);
  };
  connection_->require(connection_->ask(send), "add", entry.name, false);
}

bool Directory::modify(const Entry& entry, Change change) {
  static_assert(static_cast<int>(Change::Delete) == LDAP_MOD_DELETE &&
                static_cast<int>(Change::Replace) == LDAP_MOD_REPLACE);
  if (entry.attributes.empty()) return exists(entry.name);
  Modifications attributes(entry, static_cast<int>(change));
  const auto send = [&](int* request) {
    return api().ldap_modify_ext(connection_->handle(), c_text(entry.name), attributes.get(), nullptr, nullptr,
                                 request);
  };
  return connection_->require(connection_->ask(send), "change", entry.name, true);
}

bool Directory::remove(const std::string& name) {
  const auto send = [&](int* request) {
    return api().ldap_delete_ext(connection_->handle(), c_text(name), nullptr, nullptr, request);
  };
  return connection_->require(connection_->ask(send), "delete", name, true);
}

bool Directory::rename(const std::string& name, const std::string& new_name, bool deletes_old_value) {
  size_t comma = 0;
  for (bool is_quoted = false; comma < new_name.size() && (is_quoted || new_name[comma] != ','); ++comma) {
    is_quoted ^= new_name[comma] == '"';
    comma += new_name[comma] == '\\' ? 1 : 0;
  }
  const std::string own = new_name.substr(0, comma), parent = new_name.substr(std::min(comma + 1, new_name.size()));
  const auto send = [&](int* request) {
    return api().ldap_rename(connection_->handle(), c_text(name), c_text(own), c_text(parent),
                             deletes_old_value ? 1 : 0, nullptr, nullptr, request);
  };
  return connection_->require(connection_->ask(send), "rename", name, true);
}

std::string escaped(std::string_view text) {
  std::string out;
  for (const unsigned char byte : text)
    out += byte >= 0x80 || std::isalnum(byte) != 0 ? std::string(1, static_cast<char>(byte))
                                                   : fmt::format("\\{:02x}", byte);
  return out;
}

}  // namespace samovar::ldap
