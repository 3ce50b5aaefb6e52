// Tokens, and times, rates and sizes as they are typed.
#include "player/timeline/command.hpp"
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
