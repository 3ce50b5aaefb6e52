// What a snapshot remembers of a step or a token, to know it again in a file that has changed.
#pragma once

#include "formats/script/cutscene.hpp"
#include "player/timeline/command.hpp"

namespace flipbook::core {

// FNV-1a. Snapshots hold these, so it must be the same on every machine and in every version.
inline std::uint64_t fingerprint_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<std::uint8_t>(c)) * 0x100000001b3;
  return hash;
}

// Equal for things that say the same, however they are spaced or ordered, and wherever they stand.
// Snapshots hold these, so they must be the same in every version.
std::uint32_t key_of(const Command& command);
std::uint32_t key_of(const ScriptStep& step);
inline constexpr std::uint32_t flag_part_of_key = 0xffff0000;  // of a `set`; the rest is its value

// What is likely to outlast an edit to the step itself.
struct StepSketch {
  std::string type;
  std::string subject;  // its actor, scene or dialog; for a line, its lid
  std::string words;    // of a line and its options
};

StepSketch sketch_of(const ScriptStep& step);

// From 0 to 1: the share of their pairs of neighbouring bytes that two texts have in common.
double similarity(std::string_view a, std::string_view b);

}  // namespace flipbook::core
