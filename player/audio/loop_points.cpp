#include "player/audio/loop_points.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "player/audio/file_cursor.hpp"

namespace flipbook::core {
namespace {

std::string_view take_bytes(std::string_view& block, std::uint64_t count) {
  const std::string_view taken = block.substr(0, std::min<std::uint64_t>(count, block.size()));
  block.remove_prefix(taken.size());
  return taken;
}

std::string_view take_counted_text(std::string_view& block) {
  return take_bytes(block, little_endian(take_bytes(block, 4)));
}

// A whole number counts frames. With a colon or a point it is a time: 1:02.5, or 62.5.
std::optional<std::int64_t> frames_in_tag(std::string_view text, int rate) {
  double minutes = 0;
  double number = 0;
  double decimal_place = 0;  // what the next digit is worth, once past the point
  for (const char letter : text) {
    if (letter >= '0' && letter <= '9') {
      number = (decimal_place > 0 ? number : 10 * number) +
               (decimal_place > 0 ? decimal_place : 1) * (letter - '0');
      decimal_place /= 10;
    } else if (letter == ':' && decimal_place == 0) {
      minutes = 60 * minutes + number;
      number = 0;
    } else if (letter == '.' && decimal_place == 0) {
      decimal_place = 0.1;
    } else {
      return std::nullopt;
    }
  }
  const bool is_time = text.find_first_of(":.") != std::string_view::npos;
  const double frames = is_time ? (60 * minutes + number) * rate : number;
  return frames < 1e12 ? std::optional(std::llround(frames)) : std::nullopt;
}

}  // namespace

Result<LoopPoints> loop_in_comments(std::string_view block, int rate) {
  take_counted_text(block);  // the encoder's name
  constexpr std::array names{"LOOPSTART", "LOOPLENGTH", "LOOPEND"};
  std::array<std::int64_t, 3> values{};
  for (auto left = little_endian(take_bytes(block, 4)); left > 0 && !block.empty(); --left) {
    std::string_view value = take_counted_text(block);
    // Tools differ: LOOPSTART, LoopStart, LOOP_START, loop-start.
    std::string tag(take_bytes(value, value.find('=')));
    std::erase_if(tag, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
    const auto name = std::ranges::find_if(names, std::bind_front(equal_ignoring_case, tag));
    if (name == names.end()) continue;
    take_bytes(value, value.find_first_not_of("= \t"));
    value = value.substr(0, value.find_last_not_of(std::string_view(" \t\r\n\0", 5)) + 1);
    const auto frames = frames_in_tag(value, rate);
    if (!frames) {
      return Error{
          ErrorCode::invalid, "", "",
          fmt::format("its {} tag is neither a number of samples nor a time like 1:02.5", *name)};
    }
    values[name - names.begin()] = *frames;
  }
  const auto [start, length, end] = values;
  // The length wins, since tools that write both disagree on whether the end is included.
  return LoopPoints{start, length > 0 ? start + length : end > 0 ? end : never};
}

}  // namespace flipbook::core
