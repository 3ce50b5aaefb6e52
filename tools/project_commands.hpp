// The commands that work on a whole project. Each returns the exit status.
#pragma once

#include "tools/arguments.hpp"
#include "tools/common/console.hpp"

namespace flipbook::core {

int check_command(const PlayArguments& arguments, Console& console);
int test_command(const PlayArguments& arguments, Console& console);
int strings_command(const PlayArguments& arguments, Console& console);

}  // namespace flipbook::core
