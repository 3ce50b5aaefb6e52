// The words of a cue, without its format's markup. What only looks like markup stays.
#pragma once

#include <string>
#include <string_view>

namespace flipbook::core::importer {

enum class AssKind {
  script,
  unwrapped_script,  // where \n breaks a line too
  decoded,           // by FFmpeg from another format, whose own braces it may leave as they are
};

std::string plain_cue(std::string_view cue, bool webvtt);  // else it is SRT
std::string plain_ass(std::string_view cue, AssKind kind);
// The same for a whole event, as Matroska stores it and FFmpeg's decoders give it.
std::string plain_ass_event(std::string_view event, AssKind kind);

// Trimmed, with no empty ones, and with \n between them.
std::string tidy_lines(std::string_view text);

}  // namespace flipbook::core::importer
