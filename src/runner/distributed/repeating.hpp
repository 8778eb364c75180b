#pragma once

#include "kettle/survey.hpp"
#include "runner/bound_document.hpp"

namespace samovar::distributed {

// The document and those that it is known to call.
kettle::Survey survey_of(const BoundDocument& document, const Session& session);

// Why it may not run again after an attempt that got nobody knows how far. Empty only if all that it does outside is
// to replace files, with what a second attempt would write too.
std::string why_unsafe_to_repeat(const BoundDocument& document, const kettle::Survey& survey);

}  // namespace samovar::distributed
