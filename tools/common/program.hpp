#pragma once

#include <functional>

#include "tools/common/console.hpp"

namespace flipbook::core {

// The whole of a program's `main`. An exception, or a result that could not be printed, becomes an
// error and an exit status.
int run_program(std::string name, const std::function<int(Console&)>& body);

// From now on, the first signal to stop only makes the result say yes, so that work can clear away
// what is unfinished. A second ends the program at once.
std::function<bool()> cancel_on_signal();

}  // namespace flipbook::core
