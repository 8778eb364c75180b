#pragma once

#include "clover/script_source.hpp"

namespace samovar::clover {

// Runs a transform in the form of 2007, `${out.0.total} = ${in.0.price} * 2;`, whose right sides are Java expressions.
// `rows` has the fields of `inputs` side by side. Returns a stream for each of `outputs`.
std::vector<Stream> map_fields(NodeContext& node, std::string_view source, const Stream& rows,
                               const std::vector<const Metadata*>& inputs, const std::vector<const Metadata*>& outputs,
                               std::span<const CopiedField> copied);

}  // namespace samovar::clover
