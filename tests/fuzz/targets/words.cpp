// Tokens, markup, and times, rates and sizes as they are typed.
#include "formats/base/paths.hpp"
#include "player/timeline/command.hpp"
#include "player/timeline/wording.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::test {

using namespace core;

void fuzz_token(std::string_view input) {
  const auto token = parse_token(input);
  if (!token) return;
  const auto again = parse_token(format_token(*token));
  expect(again && *again == *token, "a token that is written out reads back the same");
  const auto command = make_command(input, Project());
  if (const SoundSpec* sound = command ? command->sound() : nullptr) {
    expect(sound->volume >= 0 && sound->volume <= max_volume, "a volume is in range");
    expect(!("/" + sound->src + "/").starts_with("//") &&
               ("/" + sound->src + "/").find("/../") == std::string::npos,
           "a sound stays inside the project");
  }
}

namespace {

void fuzz_wording(const Wording& wording) {
  for (const auto& paths : {wording.images, wording.fonts()}) {
    for (const std::string& path : paths) {
      const auto clean = project_path("", path);
      expect(clean && *clean == path, "a file stays inside the project");
    }
  }
  const Flags flags{{"n", 2.5}, {"rtl", "\u05d0[b]{n}"}, {"empty", ""}};
  FilledText filled;
  filled.add_line(wording, nullptr, &flags);
  std::size_t done = 0;
  for (const TextRun& run : filled.runs()) {
    expect(done <= run.begin && run.begin < run.end && run.end <= filled.text.size(),
           "runs are in order, and within the text");
    expect(!run.icon || filled.text.substr(run.begin, run.end - run.begin) == icon_mark,
           "an icon is one character");
    done = run.end;
  }
  expect(filled.plain().size() + filled.marks.size() * icon_mark.size() == filled.text.size(),
         "the plain text lacks only the marks");
}

}  // namespace

void fuzz_markup(std::string_view input) {
  const Wording wording{parse_markup(input), "en", /*reads_flags=*/true};
  const Wording typed{as_typed(input), "ar", /*reads_flags=*/true};
  const Wording pseudo{parse_markup(input, /*in_pseudo=*/true), "fr", /*reads_flags=*/true};
  expect(typed.text == input && (wording.fault.empty() || wording.text == input),
         "bad markup loses nothing");
  expect(pseudo.images == wording.images && pseudo.forms.size() == wording.forms.size() &&
             pseudo.placeholders.size() == wording.placeholders.size() &&
             pseudo.fault == wording.fault,
         "the pseudo language changes only words");
  for (const Wording* each : {&wording, &typed, &pseudo}) fuzz_wording(*each);

  std::string escaped;
  for (const char c : input) escaped.append(c == '[' || c == '{' ? 2 : 1, c);
  const Markup plain = parse_markup(escaped);
  expect(plain.fault.empty() && plain.runs.empty() && plain.placeholders.empty(),
         "a text with its opening brackets doubled has no markup");
}

void fuzz_time(std::string_view input) {
  if (const auto time = parse_time(input)) {
    for (const FrameRate rate : {FrameRate{1, 1000}, FrameRate{30000, 1001}, FrameRate{1000, 1}}) {
      expect(time->at(rate) >= Time::zero(), "a typed time is not negative");
    }
    const auto again = parse_time(format_seconds(time->time));
    expect(again && std::chrono::abs(again->time - time->time) <= std::chrono::milliseconds(1),
           "a time that is written out reads back the same");
  }
  if (const auto rate = parse_rate(input)) {
    expect(parse_rate(format_rate(*rate)) == rate, "a rate reads back the same");
    for (const std::int64_t frame : {0, 1, 1001, 999'999}) {
      expect(rate->index_at(rate->start_of(frame)) == frame, "a frame shows from its start");
    }
  }
  if (const auto bytes = parse_size(input)) {
    expect(!format_size(*bytes).empty(), "any size can be shown");
  }
}

}  // namespace flipbook::test
