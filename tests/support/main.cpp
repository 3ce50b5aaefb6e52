#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>

// The code page stays a legacy one, as in most games.
int wmain(int argc, wchar_t** argv) {
  _setmode(_fileno(stdout), _O_BINARY);  // or each name that CTest lists would end in a return
  return Catch::Session().run(argc, argv);
}
#else
// NOLINTNEXTLINE(bugprone-exception-escape): terminating prints it and fails the run
int main(int argc, char** argv) {
  return Catch::Session().run(argc, argv);
}
#endif
