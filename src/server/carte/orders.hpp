#pragma once

#include "server/api/routes.hpp"

// What Carte's clients ask to run. `is_job` tells a job from a transformation; the call's input has their parameters.
namespace samovar::server::carte {

// By its path, or its name in a file repository.
Order named_order(const Call& call, bool is_job);
// The body holds the document and how to run it.
Order posted_order(const Call& call, bool is_job);
// The body is a zip file of documents.
Order packaged_order(const Call& call, bool is_job);

}  // namespace samovar::server::carte
