#pragma once

#include "cli/kettle_options.hpp"
#include "kettle/child_document.hpp"
#include "runner/session.hpp"

// What the files behind `pan` and `kitchen` share.
namespace samovar::cli {

// Schedulers look these up in tables, so there are no others.
enum class KettleExit {
  Success = 0,
  Errors = 1,
  Unexpected = 2,
  NotPrepared = 3,
  Version = 6,
  NotLoaded = 7,
  BadOption = 8,
  Usage = 9
};

struct KettleTool {
  std::string_view name;
  kettle::DocumentKind kind;
  std::string_view name_option, list_option;

  bool is_pan() const { return kind == kettle::DocumentKind::Transformation; }
};

// Carries out -listrep, -listdir, -listtrans, -listjobs or -exprep. False if none is given. `repository` is a folder.
bool list_repository(const KettleTool& tool, const KettleOptions& options, const std::string& repository,
                     const Session& session);

}  // namespace samovar::cli
