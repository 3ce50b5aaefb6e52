// Takes fields out of a JSON text that a person wrote, and keeps its comments and layout.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace flipbook::core {

// `text` is an object that parse_json takes, and `names` are of its own fields.
std::string erase_fields(std::string_view text, const std::set<std::string>& names);

}  // namespace flipbook::core
