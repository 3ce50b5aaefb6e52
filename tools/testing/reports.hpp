// The outcomes of scene tests, for people and for CI.
#pragma once

#include "tools/testing/outcome.hpp"

namespace flipbook::core {

std::string test_summary(std::span<const TestOutcome> outcomes);  // "3 passed, 1 failed"

// One page that loads nothing and runs no script.
std::string html_report(std::span<const TestOutcome> outcomes);
std::string junit_report(std::span<const TestOutcome> outcomes);

}  // namespace flipbook::core
