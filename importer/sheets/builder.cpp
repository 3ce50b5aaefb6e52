#include "importer/sheets/builder.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "importer/sheets/files.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::size_t longest_name = 160;  // bytes, of the 255 that a folder's name may have
constexpr std::int64_t most_sheet_frames = 4 * max_clip_frames;

}  // namespace

void SheetBuilder::fail(std::string place, std::string message, ErrorCode code) {
  if (!fault) fault = Error{code, file.string(), std::move(place), std::move(message)};
}

void SheetBuilder::warn(std::string message) {
  warnings.push_back({.file = file.string(), .message = std::move(message)});
}

void SheetBuilder::note(const std::string& message) {
  notes.push_back(fmt::format("{}: {}", file.string(), message));
}

int SheetBuilder::whole(std::optional<double> number, const std::string& place, int low, int high) {
  if (number && *number >= low && *number <= high && *number == std::floor(*number)) {
    return static_cast<int>(*number);
  }
  fail(place, fmt::format("expected a whole number from {} to {}", low, high));
  return low;
}

int SheetBuilder::pixels(std::optional<double> number, const std::string& place, int low) {
  if (number && *number >= low && *number <= max_image_side) {
    return static_cast<int>(std::lround(*number));
  }
  fail(place, fmt::format("expected a number from {} to {}", low, max_image_side));
  return low;
}

double SheetBuilder::coordinate(std::optional<double> number, const std::string& place) {
  if (number && std::abs(*number) <= max_image_side) return *number;
  fail(place, fmt::format("expected a number from -{0} to {0}", max_image_side));
  return 0;
}

void SheetBuilder::add_page(const std::string& stated, const std::string& place, bool sole) {
  const auto found = locate_picture(file, stated, sole);
  if (found) {
    sheet.files.push_back(*found);
  } else if (stated.starts_with("data:")) {
    fail(place, "the picture is embedded as Base64; export it as a file", ErrorCode::unsupported);
  } else {
    const std::string twin = file.stem().string() + ".png";
    const std::string& wanted = stated.empty() && sole ? twin : stated;
    fail(place,
         fmt::format("cannot find the sheet's picture \"{}\"{}", wanted,
                     sole && wanted != twin ? fmt::format(", nor {} beside this file", twin) : ""),
         ErrorCode::not_found);
  }
  sheet.pages.push_back({found.value_or("")});
}

std::string SheetBuilder::add_sequence(std::string name, std::vector<std::size_t> frames,
                                       bool ignore_case) {
  if (sheet.sequences.empty()) {
    sheet.sequences.push_back({"", std::move(frames)});
    return "";
  }
  std::ranges::replace_if(name, [](char c) { return c == '/' || c == '\\' || c == '\0'; }, '_');
  std::size_t length = std::min(name.size(), longest_name);
  while (length > 0 && (name[length] & 0xC0) == 0x80) --length;
  name.resize(length);
  if (name.empty()) name = std::to_string(sheet.sequences.size() + sheet.frameless.size());

  const auto claim = [&](const std::string& wanted) {
    return names_.try_emplace(ignore_case ? to_lower(wanted) : wanted, 1);
  };
  std::string unique = name;
  auto [first, free] = claim(name);
  while (!free) {
    unique = fmt::format("{}_{}", name, ++first->second);
    free = claim(unique).second;
  }
  if (frames.empty()) {
    sheet.frameless.push_back(unique);
  } else {
    sheet.sequences.push_back({unique, std::move(frames)});
  }
  return unique;
}

bool SheetBuilder::admit_frames(std::int64_t count, const std::string& place) {
  admitted_ += count;
  if (count > max_clip_frames) {
    fail(place, fmt::format("{} frames are over the limit of 1,000,000 a clip", count),
         ErrorCode::limit);
  } else if (admitted_ > most_sheet_frames) {
    fail(place, "the sheet's clips are over the limit of 4,000,000 frames in all",
         ErrorCode::limit);
  }
  return !fault;
}

std::optional<double> number_of(const Json& json) {
  return json.number() != nullptr ? *json.number() : parse_number(json.text());
}

std::string some_of(std::span<const std::string> names) {
  const std::size_t shown = names.size() > 4 ? 3 : names.size();
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    text += fmt::format("{}\"{}\"", i == 0 ? "" : i + 1 == names.size() ? " and " : ", ", names[i]);
  }
  return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

}  // namespace flipbook::core::importer
