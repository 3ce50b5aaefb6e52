#pragma once

#include <functional>

#include "tools/common/console.hpp"

namespace flipbook::core {

// The whole of a program's `main`. An exception, or a result that could not be printed, becomes an
// error and an exit status.
int run_program(std::string name, const std::function<int(Console&)>& body);

}  // namespace flipbook::core
