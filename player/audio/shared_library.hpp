// Loading a library at run time.
#pragma once

#include <initializer_list>

namespace flipbook::core {

// The first of `names` that loads, or null. It stays loaded: OpenAL keeps threads and exit
// handlers.
void* load_library(std::initializer_list<const char*> names);

// Null when there is no such function, or no library.
void* find_function(void* library, const char* name);

}  // namespace flipbook::core
