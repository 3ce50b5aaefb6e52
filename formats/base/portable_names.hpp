// What Windows makes of a file's name. The answers are the same on every system.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace flipbook::core {

// Why Windows cannot hold a file or folder of this name: "it ends in a dot".
std::optional<std::string> windows_objection(std::string_view name);

// The same for names that differ only in the case of Latin, Greek, Cyrillic or Armenian letters.
std::string fold_case(std::string_view name);

}  // namespace flipbook::core
