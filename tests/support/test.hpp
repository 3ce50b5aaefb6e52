// Every test includes this in place of Catch2's header, so that versions 2 and 3 both work.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "tests/support/system.hpp"

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
inline auto has_text(const std::string& text) {
  return Catch::Matchers::ContainsSubstring(text);
}
#else
#include <catch2/catch.hpp>
inline auto has_text(const std::string& text) {
  return Catch::Matchers::Contains(text);
}
#endif

// Stops the test, showing the error, unless the Result or Status holds success.
#define REQUIRE_OK(expression)                     \
  do {                                             \
    const auto& checked = (expression);            \
    if (!checked) FAIL(describe(checked.error())); \
  } while (false)

// Ends the test, and has CTest list it as skipped.
#define SKIP_TEST(reason)                 \
  do {                                    \
    std::printf("SKIPPED: %s\n", reason); \
    return;                               \
  } while (false)

#define SKIP_ON_WINDOWS(reason)                        \
  do {                                                 \
    if (flipbook::test::on_windows) SKIP_TEST(reason); \
  } while (false)
