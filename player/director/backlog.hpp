// The lines that have been said, across cutscenes. They are kept as they were written, and put into
// words only when a game asks, so that they follow the language.
#pragma once

#include "player/cutscene/run_state.hpp"

namespace flipbook::core {

// Past either, the oldest go. The newest always stays.
inline constexpr std::size_t max_backlog_lines = 250;
inline constexpr std::size_t max_backlog_bytes = 65'536;  // of texts, names, paths and values

struct SaidLine {
  std::string cutscene;
  std::string speaker, speaker_lid, mood, portrait, voice;
  std::string lid, chosen_lid;
  std::optional<std::string> text, chosen;
  bool markup = false;
  Flags named;  // see RunningStep

  ScriptStep step() const;  // its only option is the one that was chosen
};

struct Backlog {
  // As a say or a choice opens; and again, with `chosen`, as a choice is answered.
  void note(const std::string& cutscene, const RunningStep& line, const ChoiceOption* chosen);
  void take_back();  // the lines of the cutscene that plays, which is about to say them again
  void trim();

  std::vector<SaidLine> lines;  // oldest first
  std::uint32_t current = 0;    // how many of the last are from the cutscene that plays
};

// A line of the backlog, as a game is told it.
struct WordedLine {
  std::string cutscene, speaker;
  Role role;
  std::string text, voice, chosen;
};

// A translation may name flags that the line did not, and finds those in `flags`.
std::vector<WordedLine> word_backlog(const Backlog& backlog, const FileSource& files,
                                     const std::string& language, const Flags& flags);

}  // namespace flipbook::core
