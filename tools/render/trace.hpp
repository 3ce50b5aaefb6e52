#pragma once

#include "tools/render/run.hpp"

namespace flipbook::core {

// Gives one line of JSON for each event, then one for the final state. They are the same for any
// `step`. Warnings are not among them, only in the result.
Diagnostics trace(const RunOptions& options, std::optional<TypedTime> step,
                  const std::function<void(const std::string& line)>& print);

}  // namespace flipbook::core
