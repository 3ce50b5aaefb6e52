// Loading a library at run time.
#pragma once

#include <initializer_list>

namespace flipbook::core {

class SharedLibrary {
 public:
  // The first of `names` that loads. It stays loaded: OpenAL keeps threads and exit handlers.
  explicit SharedLibrary(std::initializer_list<const char*> names);

  // Null when there is no such function, or no library.
  void* require(const char* name);

  bool complete = true;  // it has had every function that was required

 private:
  void* handle_ = nullptr;
};

// In a class derived from it, declares a member that is the library's function of the same name.
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define FLIPBOOK_IMPORT(name) decltype(&::name) name = decltype(&::name)(require(#name))

}  // namespace flipbook::core
