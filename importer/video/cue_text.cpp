#include "importer/video/cue_text.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "formats/names.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::string_view cue_arrow = "-->";

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end);
    // CR CR LF is what CR LF becomes when it is converted twice.
    text.remove_prefix(text.starts_with("\r\r\n") ? 3
                       : text.starts_with("\r\n") ? 2
                                                  : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

// With each run of digits as one 9: "00:01.500" gives "9:9.9".
std::string shape_of(std::string_view text) {
  std::string shape;
  for (const char c : text) {
    const bool digit = c >= '0' && c <= '9';
    if (!digit || !shape.ends_with('9')) shape += digit ? '9' : c;
  }
  return shape;
}

// With a mistyped arrow too, unless it could be somebody's words: "9:15 -> 9:30".
bool is_meant_as_times(std::string_view line) {
  if (line.find('>') == std::string_view::npos) return false;
  const std::string shape = shape_of(trim(line));
  const auto opens = [&](std::string_view start) { return shape.starts_with(start); };
  return (opens("9:9") && line.find(cue_arrow) != std::string_view::npos) || opens("9:9:9,9") ||
         opens("9:9:9.9") || opens("9:9.9");
}

// A time in the one spelling that both formats take.
std::optional<std::string> plain_time(std::string_view text) {
  std::string time(text);
  std::ranges::replace(time, ',', '.');
  if (time.find('.') == std::string::npos) time += ".0";
  if (shape_of(time) == "9:9.9") time.insert(0, "0:");
  if (shape_of(time) != "9:9:9.9" || time.size() - time.find('.') > 4) return std::nullopt;
  time.resize(time.find('.') + 4, '0');  // FFmpeg would read ".5" as 5 ms
  return time;
}

// What follows the times only places the text.
std::optional<std::string> plain_times(std::string_view line) {
  const std::size_t arrow = line.find(cue_arrow);
  if (arrow == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trim(line.substr(arrow + cue_arrow.size()));
  const auto in = plain_time(trim(line.substr(0, arrow)));
  const auto out = plain_time(rest.substr(0, rest.find_first_of(" \t")));
  if (!in || !out) return std::nullopt;
  return fmt::format("{} --> {}", *in, *out);
}

}  // namespace

Result<std::optional<CueText>> tidy_cues(std::string_view text, bool named_vtt) {
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  const std::vector<std::string_view> lines = split_lines(text);
  if (std::ranges::none_of(lines, is_meant_as_times)) return std::optional<CueText>();
  const bool vtt = named_vtt || trim(text).starts_with("WEBVTT");
  CueText cues{vtt ? "webvtt" : "srt", vtt ? "WEBVTT\n" : ""};
  bool in_cue = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_meant_as_times(lines[i])) {
      const auto times = plain_times(lines[i]);
      if (!times) {
        return Error{.place = fmt::format("line {}", i + 1),
                     .message = fmt::format("cannot read these times; write them as "
                                            "00:01:02{0}500 --> 00:01:04{0}000",
                                            vtt ? '.' : ',')};
      }
      cues.text += fmt::format("{}{}\n", vtt ? "\n" : "", *times);
      in_cue = true;
      continue;
    }
    // In WebVTT, what follows a blank line is a note, a style or the next cue's name.
    if (vtt && lines[i].empty()) in_cue = false;
    if (in_cue) cues.text += fmt::format("{}\n", lines[i]);
  }
  return std::optional(std::move(cues));
}

}  // namespace flipbook::core::importer
