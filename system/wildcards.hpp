// `*` is any characters of a name, and `?` is one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace flipbook::core {

bool matches_name(std::string_view pattern, std::string_view name);

// The paths that `pattern` matches, in any letter case and in natural order. A name that starts
// with a dot is matched only by a dot.
std::vector<std::string> paths_matching(const std::string& pattern);

// Does to the paths of a command line what a Unix shell would have, where the shell does not. One
// that matches nothing stays as it is.
void expand_wildcards(std::vector<std::string>& paths);

}  // namespace flipbook::core
