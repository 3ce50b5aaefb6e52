#include "tools/testing/reports.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/json.hpp"
#include "tools/common/markup.hpp"

namespace flipbook::core {
namespace {

std::int64_t count_failed(std::span<const TestOutcome> outcomes) {
  return std::ranges::count_if(outcomes,
                               [](const TestOutcome& each) { return !each.failures.empty(); });
}

}  // namespace

std::string test_summary(std::span<const TestOutcome> outcomes) {
  const std::int64_t failed = count_failed(outcomes);
  return fmt::format("{} passed, {} failed", std::ssize(outcomes) - failed, failed);
}

std::string junit_report(std::span<const TestOutcome> outcomes) {
  std::string cases;
  double seconds = 0;
  for (const TestOutcome& outcome : outcomes) {
    seconds += outcome.seconds;
    cases += fmt::format(
        R"(    <testcase classname="scenes" name="{0}" file="tests/{0}.json" time="{1:.3f}")",
        escape_markup(outcome.name), outcome.seconds);
    if (outcome.failures.empty()) {
      cases += "/>\n";
      continue;
    }
    std::string all;
    for (const TestFailure& failure : outcome.failures) all += describe(failure.error) + '\n';
    cases += fmt::format(">\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n",
                         escape_markup(describe(outcome.failures[0].error)), escape_markup(all));
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite name="sceneplay" {0}>
{1}  </testsuite>
</testsuites>
)",
                     fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.3f}")",
                                 outcomes.size(), count_failed(outcomes), seconds),
                     cases);
}

}  // namespace flipbook::core
