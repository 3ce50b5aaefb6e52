#include "importer/video/cue_files.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "importer/footage/text_encoding.hpp"

namespace flipbook::core::importer {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::string_view cue_arrow = "-->";
constexpr double latest_cue_ms = 1e12;  // some thirty years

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

// Hours and the fraction may be left out, and the fraction may follow a comma.
std::optional<Time> parse_cue_time(std::string_view text) {
  std::string time(trim(text));
  std::ranges::replace(time, ',', '.');
  if (time.find('.') == std::string::npos) time += ".0";
  if (shape_of(time) == "9:9.9") time.insert(0, "0:");
  if (shape_of(time) != "9:9:9.9" || time.size() - time.find('.') > 4) return std::nullopt;
  double seconds = 0;
  for (const std::string_view part : split_fields(time, ':', 3)) {
    seconds = 60 * seconds + parse_number(part).value_or(latest_cue_ms);
  }
  if (1000 * seconds >= latest_cue_ms) return std::nullopt;
  return std::chrono::milliseconds(std::llround(1000 * seconds));
}

// What follows the times only places the text.
std::optional<Caption> parse_cue_times(std::string_view line) {
  const std::size_t arrow = line.find(cue_arrow);
  if (arrow == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trim(line.substr(arrow + cue_arrow.size()));
  const auto in = parse_cue_time(line.substr(0, arrow));
  const auto out = parse_cue_time(rest.substr(0, rest.find_first_of(" \t")));
  if (!in || !out) return std::nullopt;
  return Caption{*in, *out};
}

bool is_blank_line(std::string_view line) {
  return trim(line).empty();
}

// Of the lines between a cue's times and the next's, all but the next cue's number.
Lines srt_words(Lines lines, bool last) {
  std::size_t end = lines.size();
  while (end > 0 && is_blank_line(lines[end - 1])) --end;
  if (end == 0 || shape_of(trim(lines[end - 1])) != "9") return lines;
  const Lines before = lines.first(end - 1);
  const bool leads_times = !last && end == lines.size();
  const bool stands_apart =
      !std::ranges::all_of(before, is_blank_line) && is_blank_line(before.back());
  return leads_times || stands_apart ? before : lines;
}

// The same for WebVTT, where a note, a style or the next cue's name follows a blank line. A line
// of spaces is a cue's own, unless one of those plainly follows.
Lines webvtt_words(Lines lines, bool last) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].empty()) return lines.first(i);
    if (!is_blank_line(lines[i]) || i + 1 == lines.size()) continue;
    const std::string_view next = trim(lines[i + 1]);
    const std::string_view word = next.substr(0, next.find_first_of(" \t"));
    const bool names_cue = !last && i + 2 == lines.size();
    if (names_cue || word == "NOTE" || next == "STYLE" || next == "REGION") return lines.first(i);
  }
  return lines;
}

Result<std::vector<Caption>> read_cues(Lines lines, bool vtt) {
  std::vector<Caption> cues;
  for (auto at = std::ranges::find_if(lines, is_meant_as_times); at != lines.end();) {
    auto cue = parse_cue_times(*at);
    if (!cue) {
      return Error{.place = fmt::format("line {}", at - lines.begin() + 1),
                   .message = fmt::format("cannot read these times; write them as "
                                          "00:01:02{0}500 --> 00:01:04{0}000",
                                          vtt ? '.' : ',')};
    }
    const auto next = std::find_if(at + 1, lines.end(), is_meant_as_times);
    for (const auto line : (vtt ? webvtt_words : srt_words)({at + 1, next}, next == lines.end())) {
      cue->text.append(line) += '\n';
    }
    cue->text = plain_cue(cue->text, vtt);
    cues.push_back(std::move(*cue));
    at = next;
  }
  return cues;
}

// What follows "key:", if the line starts so.
std::optional<std::string_view> ass_value(std::string_view line, std::string_view key) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos || !equal_ignoring_case(trim(line.substr(0, colon)), key)) {
    return std::nullopt;
  }
  return line.substr(colon + 1);
}

bool is_ass(Lines lines) {
  const auto is_section = [](std::string_view line) {
    return equal_ignoring_case(trim(line), "[Script Info]") ||
           equal_ignoring_case(trim(line), "[Events]");
  };
  const auto is_dialogue = [](auto line) { return ass_value(line, "Dialogue").has_value(); };
  return std::ranges::any_of(lines, is_section) && std::ranges::any_of(lines, is_dialogue);
}

// Where a line of dialogue has each field.
struct AssFormat {
  std::size_t start = 1;
  std::size_t end = 2;
  std::size_t text = 9;
  std::size_t fields = 10;
};

// Nothing for the format of styles.
std::optional<AssFormat> parse_ass_format(std::string_view line) {
  const std::vector<std::string_view> names = split_fields(line, ',');
  const auto index = [&](std::string_view wanted) -> std::size_t {
    const auto is_it = [&](std::string_view name) {
      return equal_ignoring_case(trim(name), wanted);
    };
    return std::ranges::find_if(names, is_it) - names.begin();
  };
  const AssFormat format{index("Start"), index("End"), index("Text"), names.size()};
  if (std::max({format.start, format.end, format.text}) == names.size()) return std::nullopt;
  return format;
}

// The text still has its markup.
std::optional<Caption> parse_dialogue(std::string_view line, const AssFormat& format) {
  std::vector<std::string_view> fields = split_fields(line, ',', format.text + 1);
  // Only the text may hold commas, so any fields after it are counted from the end.
  for (std::size_t field = format.text + 1; field < format.fields; ++field) {
    if (fields.size() != field) return std::nullopt;
    const std::string_view rest = fields[format.text];
    const std::size_t comma = rest.rfind(',');
    if (comma == std::string_view::npos) return std::nullopt;
    fields[format.text] = rest.substr(0, comma);
    fields.insert(fields.begin() + format.text + 1, rest.substr(comma + 1));
  }
  if (fields.size() != format.fields) return std::nullopt;
  const auto in = parse_cue_time(fields[format.start]);
  const auto out = parse_cue_time(fields[format.end]);
  if (!in || !out) return std::nullopt;
  return Caption{*in, *out, std::string(fields[format.text])};
}

Result<std::vector<Caption>> read_ass(Lines lines) {
  const AssKind kind = ass_kind(lines);
  AssFormat format;
  std::vector<Caption> cues;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (const auto names = ass_value(lines[i], "Format")) {
      format = parse_ass_format(*names).value_or(format);
    } else if (const auto dialogue = ass_value(lines[i], "Dialogue")) {
      auto cue = parse_dialogue(*dialogue, format);
      if (!cue) {
        return Error{.place = fmt::format("line {}", i + 1),
                     .message =
                         "cannot read this dialogue; it needs each field of the Format "
                         "line, with times such as 0:01:02.50"};
      }
      cue->text = plain_ass(cue->text, kind);
      cues.push_back(std::move(*cue));
    }
  }
  return cues;
}

}  // namespace

AssKind ass_kind(std::span<const std::string_view> header) {
  const bool unwrapped = std::ranges::any_of(header, [](std::string_view line) {
    return trim(ass_value(line, "WrapStyle").value_or("")) == "2";
  });
  return unwrapped ? AssKind::unwrapped_script : AssKind::script;
}

std::vector<Caption> tidy_captions(std::vector<Caption> cues, bool layered) {
  std::ranges::stable_sort(cues, {}, &Caption::in);
  std::vector<Caption> captions;
  std::map<std::string, std::size_t> latest;  // of those, by text
  for (auto cue = cues.begin(); cue != cues.end(); ++cue) {
    // Players show one that would end before it starts until the next.
    if (!layered && cue->out < cue->in && cue + 1 != cues.end()) cue->out = cue[1].in;
    if (cue->text.empty() || cue->out <= cue->in) continue;
    if (const auto twin = latest.find(cue->text); twin != latest.end()) {
      Caption& shown = captions[twin->second];
      if (layered ? cue->in < shown.out : shown == *cue) {
        shown.out = std::max(shown.out, cue->out);
        continue;
      }
    }
    latest[cue->text] = captions.size();
    captions.push_back(std::move(*cue));
  }
  return captions;
}

Result<std::optional<std::vector<Caption>>> read_cue_file(std::string_view text, bool named_vtt) {
  std::vector<std::string_view> lines = split_lines(text);
  for (std::string_view& line : lines) {
    while (line.starts_with("\uFEFF")) line.remove_prefix(3);  // anywhere, once files are joined
  }
  const bool ass = is_ass(lines);
  if (!ass && std::ranges::none_of(lines, is_meant_as_times)) {
    return std::optional<std::vector<Caption>>();
  }
  const std::string_view first = trim(*std::ranges::find_if_not(lines, is_blank_line));
  auto cues = ass ? read_ass(lines) : read_cues(lines, named_vtt || first.starts_with("WEBVTT"));
  if (!cues) return cues.error();
  return std::optional(tidy_captions(std::move(*cues), ass));
}

}  // namespace flipbook::core::importer
