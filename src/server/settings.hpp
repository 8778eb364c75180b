#pragma once

#include "server/http/listener.hpp"

namespace samovar::server {

struct Settings {
  std::string folder = ".", state_folder;
  ListenSettings listen;
  std::vector<std::string> host_names, allowed_paths;
  size_t concurrency = 0;  // Unset: two for each core, and at least four.
  int keep_days = 90;
  // For each run, as `samovar run` takes them.
  std::string memory, charset, locale;
  std::vector<std::string> path_maps;
  // For runs that ask for Spark. Without a master there are none.
  std::string spark_master, spark_work_folder;
  std::vector<std::string> spark_settings;
  // For the command `carte`.
  bool is_carte = false;
  Pairs carte_accounts;
  std::string repository;
};

// Listens until a signal comes.
int serve(const Settings& settings);

}  // namespace samovar::server
