// The commands that work on a whole project. Each returns the exit status.
#pragma once

#include "cli/console.hpp"
#include "player/app/arguments.hpp"

namespace flipbook::core {

int check_command(const PlayArguments& arguments, Console& console);
int test_command(const PlayArguments& arguments, Console& console);
int strings_command(const PlayArguments& arguments, Console& console);

}  // namespace flipbook::core
