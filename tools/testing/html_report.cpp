#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "tools/common/markup.hpp"
#include "tools/testing/reports.hpp"

namespace flipbook::core {
namespace {

constexpr std::string_view report_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { margin: 24px 32px; font: 15px/1.5 system-ui, sans-serif; background: #18191e; color: #d8dbe2 }
h1 { font-size: 24px }
h2 { font-size: 19px; margin: 36px 0 0; padding-top: 16px; border-top: 1px solid #383a42 }
p { overflow-wrap: anywhere }
a, .failed { color: #ff8585 }
.passed { color: #7fd698 }
.warning { color: #e6c170 }
.row { display: flex }
figure { flex: 1; min-width: 0; margin: 0 16px 12px 0 }
figcaption, .none { color: #969ba8; font-size: 13px }
img, svg, pre { display: block; box-sizing: border-box; width: 100%; margin: 4px 0; background: #24262d }
img { image-rendering: pixelated; background: repeating-conic-gradient(#555 0 25%, #777 0 50%) 0 0 / 16px 16px }
pre { padding: 8px; max-height: 420px; overflow: auto; font-size: 12px; white-space: pre-wrap; word-break: break-all }
del, ins { text-decoration: none }
del { color: #ff8585 }
ins { color: #7fd698 }
polyline { fill: none; stroke-width: 1.5 }
text { fill: #969ba8; font-size: 10px }
</style>
)";

constexpr const char* no_evidence = R"(<p class="none">none</p>)";

std::string evidence_row(const std::string& expected, const std::string& actual,
                         const std::string& difference) {
  return fmt::format(R"(<div class="row">
<figure><figcaption>Expected</figcaption>{}</figure>
<figure><figcaption>Actual</figcaption>{}</figure>
<figure><figcaption>Difference</figcaption>{}</figure>
</div>
)",
                     expected, actual, difference);
}

std::string base64(const Bytes& bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
    std::uint32_t group = 0;
    for (std::size_t k = 0; k < count; ++k) group |= bytes[i + k] << (16 - 8 * k);
    for (std::size_t k = 0; k < 4; ++k)
      text += k > count ? '=' : digits[group >> (18 - 6 * k) & 63];
  }
  return text;
}

std::string evidence_html(std::monostate /*none*/) {
  return "";
}

std::string evidence_html(const PictureEvidence& pictures) {
  const auto img = [](const Bytes& png, const char* what) -> std::string {
    if (png.empty()) return no_evidence;
    return fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)", what, base64(png));
  };
  return evidence_row(img(pictures.expected, "expected"), img(pictures.actual, "actual"),
                      img(pictures.difference, "difference"));
}

std::string evidence_html(const TraceEvidence& traces) {
  std::string difference;
  // The lines that the other side lacks are marked with `tag`.
  const auto listing = [&](const std::vector<std::string>& lines,
                           const std::vector<std::string>& other, const char* tag,
                           char sign) -> std::string {
    std::multiset<std::string_view> unmatched(other.begin(), other.end());
    std::string html;
    for (const std::string& line : lines) {
      if (unmatched.extract(line)) {
        html += escape_markup(line) + '\n';
        continue;
      }
      html += fmt::format("<{0}>{1}</{0}>\n", tag, escape_markup(line));
      difference += fmt::format("<{0}>{1} {2}</{0}>\n", tag, sign, escape_markup(line));
    }
    return lines.empty() ? no_evidence : "<pre>" + html + "</pre>";
  };
  const std::string expected = listing(traces.expected, traces.actual, "del", '-');
  const std::string actual = listing(traces.actual, traces.expected, "ins", '+');
  return evidence_row(expected, actual,
                      "<pre>" +
                          (difference.empty() ? "The same events, in another order." : difference) +
                          "</pre>");
}

// Both channels against time, from `top` down to `bottom` dB.
std::string loudness_chart(const Loudness& levels, double top, double bottom) {
  constexpr double left = 46, width = 346, above = 10, height = 110;
  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 400 140"><text x="4" y="14">{:.3g} dB</text><text x="4" y="123">{:.3g} dB</text>)"
      R"(<text x="200" y="135"><tspan fill="#7fb4ff">left</tspan> <tspan fill="#e6c170">right</tspan></text>)"
      R"(<text x="46" y="135">0s</text><text x="392" y="135" text-anchor="end">{}</text>)",
      top, bottom, format_seconds(loudness_window * levels.size()));
  const auto x = [&](std::size_t window) {
    return left + width * static_cast<double>(window) / static_cast<double>(levels.size());
  };
  for (const int side : {1, 0}) {
    svg += fmt::format(R"(<polyline stroke="{}" points=")", side == 0 ? "#7fb4ff" : "#e6c170");
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const double y =
          above + height * (top - std::clamp(levels[i][side], bottom, top)) / (top - bottom);
      svg += fmt::format("{0:.1f},{2:.1f} {1:.1f},{2:.1f} ", x(i), x(i + 1), y);
    }
    svg += R"("/>)";
  }
  return svg + "</svg>";
}

std::string evidence_html(const LoudnessEvidence& sound) {
  Loudness difference = sound.actual;
  double widest = 1;
  for (std::size_t i = 0; i < difference.size(); ++i) {
    for (const int side : {0, 1}) {
      difference[i][side] -= sound.expected[i][side];
      widest = std::max(widest, std::ceil(std::abs(difference[i][side])));
    }
  }
  return evidence_row(loudness_chart(sound.expected, 0, silence_db),
                      loudness_chart(sound.actual, 0, silence_db),
                      loudness_chart(difference, widest, -widest));
}

}  // namespace

std::string html_report(std::span<const TestOutcome> outcomes) {
  std::string failed, passed, sections;
  for (int number = 0; const TestOutcome& outcome : outcomes) {
    const std::string name = escape_markup(outcome.name);
    if (outcome.failures.empty()) {
      passed += (passed.empty() ? "" : ", ") + name;
      continue;
    }
    failed += fmt::format(R"({}<a href="#failure-{}">{}</a>)", failed.empty() ? "" : ", ", ++number,
                          name);
    sections += fmt::format("<h2 id=\"failure-{}\" class=\"failed\">{}</h2>\n", number, name);
    for (const Error& warning : outcome.warnings)
      sections += fmt::format("<p class=\"warning\">{}</p>\n", escape_markup(describe(warning)));
    for (const TestFailure& failure : outcome.failures) {
      sections += fmt::format("<p>{}</p>\n", escape_markup(describe(failure.error)));
      sections += std::visit([](const auto& evidence) { return evidence_html(evidence); },
                             failure.evidence);
    }
  }
  std::string page = fmt::format("{0}<title>Scene tests: {1}</title>\n<h1>Scene tests: {1}</h1>\n",
                                 report_head, test_summary(outcomes));
  if (!failed.empty()) page += fmt::format("<p>Failed: {}</p>\n", failed);
  if (!passed.empty())
    page += fmt::format("<p>Passed: <span class=\"passed\">{}</span></p>\n", passed);
  return page + sections + "</html>\n";
}

}  // namespace flipbook::core
