// A say or a choice as it opened: its placeholders filled, and its typewriter timed.
#pragma once

#include "player/cutscene/script.hpp"

namespace flipbook::core {

inline constexpr Time time_per_character{flicks_per_second / 45};
// What auto-advance adds for a line with no voice: for a letter, and for a sign that is a syllable.
inline constexpr Time time_to_read_letter = std::chrono::milliseconds(30);
inline constexpr Time time_to_read_syllable = std::chrono::milliseconds(90);

struct Speech {
  // How far the typewriter has come at a time since the line opened, in bytes.
  struct Stroke {
    Time time{};
    std::size_t drawn = 0;  // of `text`
    std::size_t plain = 0;  // of `plain_text`
  };

  Speech(const SpokenLine& line, const Flags& flags);

  Stroke revealed(Time read) const;

  FilledText text;
  std::vector<FilledText> options;  // all of the step's
  std::string plain_text;           // this and the next are what a game is told
  std::vector<std::string> plain_options;
  std::vector<Stroke> strokes;
  Time reveal_time{};   // with a pause at its very end
  Time reading_time{};  // after that
};

// Adds to `kept` each flag that the line names and that it lacks. One that is not set is kept as
// its placeholder, so that setting it later changes nothing.
void keep_named_flags(const SpokenLine& line, const Flags& flags, Flags& kept);

}  // namespace flipbook::core
