#pragma once

#include "importer/app/arguments.hpp"
#include "tools/common/console.hpp"

namespace flipbook::core::importer {

// Returns the exit status: that of the first failure, where there are several.
int run_command(const Arguments& arguments, const Observer& observer, Console& console);

}  // namespace flipbook::core::importer
