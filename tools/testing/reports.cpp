#include "tools/testing/reports.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "formats/base/json.hpp"
#include "formats/base/limits.hpp"

namespace flipbook::core {
namespace {

constexpr std::string_view replacement = "\uFFFD";

std::int64_t count_failed(std::span<const TestOutcome> outcomes) {
  return std::ranges::count_if(outcomes,
                               [](const TestOutcome& each) { return !each.failures.empty(); });
}

}  // namespace

std::string escape_markup(std::string_view text) {
  static const std::map<std::string_view, std::string_view> escapes{
      {"&", "&amp;"},   {"<", "&lt;"},           {">", "&gt;"},
      {"\"", "&quot;"}, {"'", "&#39;"},          {"\n", "\n"},
      {"\t", "\t"},     {"\uFFFE", replacement}, {"\uFFFF", replacement}};
  // Writing JSON mends bytes that are not UTF-8, as a file's name may have.
  const std::string mended = *parse_json(format_json_line(text.substr(0, mebibyte)), "")->string();
  std::string escaped;
  for (std::string_view rest = mended; !rest.empty();) {
    const std::string_view next = rest.substr(0, rest.starts_with("\xEF") ? 3 : 1);
    const auto escape = escapes.find(next);
    const bool is_control = static_cast<unsigned char>(next[0]) < ' ';
    escaped += escape != escapes.end() ? escape->second : is_control ? replacement : next;
    rest.remove_prefix(next.size());
  }
  return escaped;
}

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
