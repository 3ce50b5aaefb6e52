// What a program is given, and how it is stopped. All text is UTF-8.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "system/filesystem.hpp"

namespace flipbook::core {

std::vector<std::string> command_line(int argc, char** argv);  // without the program's name
bool shell_expands_wildcards();
std::optional<std::string> environment(const char* name);  // nothing for an empty one too

std::optional<fs::path> program_file();  // where this program lies, past any links
std::optional<fs::path> home_folder();
std::vector<fs::path> drives();  // none where all files are in one tree

// From now on, a failed write is an error, and neither ends the program nor opens a dialog.
void prepare_process();

// From now on, the first request to stop, such as Ctrl-C, is only noted. A second ends the program.
void catch_interrupts();
bool was_interrupted();
// Ends the program as that request would have, which is what tells a shell to stop its script too.
void end_if_interrupted();

}  // namespace flipbook::core
