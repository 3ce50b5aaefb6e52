#include "importer/stills/sequence.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/clip.hpp"
#include "player/platform/disk.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {
namespace {

using Names = std::vector<std::string>;
using FrameNumbers = std::vector<std::int64_t>;

constexpr std::string_view decimal_digits = "0123456789";
// Past this, a number is a date or a time of day.
constexpr std::int64_t largest_frame_number = 9'999'999;

// Those that only the importer reads, in the order that settles a frame saved in several.
constexpr std::string_view further_extensions[] = {".tif", ".tiff", ".webp", ".avif", ".exr"};

bool has_extension(std::string_view name, std::string_view extension) {
  return to_lower(name).ends_with(extension);
}

std::optional<std::int64_t> as_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  return failure == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                    : std::nullopt;
}

// The number in `name`, if the pattern would write it just so.
std::optional<std::int64_t> number_in(std::string_view name, const NamePattern& pattern) {
  if (!name.starts_with(pattern.before)) return std::nullopt;
  name.remove_prefix(pattern.before.size());
  if (!name.ends_with(pattern.after)) return std::nullopt;
  name.remove_suffix(pattern.after.size());
  const auto number = as_number(name);
  if (!number) return std::nullopt;
  // Some programs count a minus among the digits, and some do not.
  const auto written = [&](std::size_t width) { return fmt::format("{:0{}}", *number, width); };
  const bool fits =
      name == written(pattern.digits) || (*number < 0 && name == written(pattern.digits + 1));
  return fits ? number : std::nullopt;
}

// Where several names differ only in one number. A dash that they all have is no minus.
std::optional<FrameNumbers> numbers_in(const Names& names) {
  if (names.size() < 2) return std::nullopt;
  std::string_view before = file_stem(names.front());
  std::string_view after = before;
  for (const std::string_view stem : names | std::views::transform(file_stem)) {
    before = {before.begin(), std::ranges::mismatch(before, stem).in1};
    after = {std::mismatch(after.rbegin(), after.rend(), stem.rbegin(), stem.rend()).first.base(),
             after.end()};
  }
  const std::size_t start = before.find_last_not_of(decimal_digits) + 1;
  const std::size_t tail =
      after.size() - std::min(after.find_first_not_of(decimal_digits), after.size());
  FrameNumbers numbers;
  for (const std::string_view stem : names | std::views::transform(file_stem)) {
    if (start + tail > stem.size()) return std::nullopt;
    const auto number = as_number(stem.substr(start, stem.size() - start - tail));
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  const bool distinct = std::set(numbers.begin(), numbers.end()).size() == numbers.size();
  return distinct ? std::optional(numbers) : std::nullopt;
}

// A render's folder often holds each frame in a second format, or a stray picture of another.
Names choose_frames(const Names& all, const fs::path& folder, const Observer& observer) {
  Names chosen;
  std::ranges::copy_if(all, std::back_inserter(chosen), is_image_name);
  for (const std::string_view extension : further_extensions) {
    const auto stems = chosen | std::views::transform(file_stem);
    const std::set<std::string_view> taken(stems.begin(), stems.end());
    Names more = chosen;
    bool repeats = false;
    for (const std::string& name : all) {
      if (!has_extension(name, extension)) continue;
      more.push_back(name);
      repeats = repeats || taken.contains(file_stem(name));
    }
    if (!repeats && (!numbers_in(chosen) || numbers_in(more))) {
      chosen = std::move(more);
      continue;
    }
    observer.note(fmt::format(
        "{}: {} left out, such as {}, since the frames are those like {}", folder.string(),
        format_count(std::ssize(more) - std::ssize(chosen), fmt::format("{} file", extension)),
        more[chosen.size()], chosen.front()));
  }
  return chosen;
}

// Each still holds until the next number, unless the numbers only count in steps.
FrameNumbers holds_between(const FrameNumbers& rising) {
  if (rising.front() < -largest_frame_number || rising.back() > largest_frame_number) return {};
  FrameNumbers holds;
  for (std::size_t i = 1; i < rising.size(); ++i) holds.push_back(rising[i] - rising[i - 1]);
  if (std::ranges::adjacent_find(holds, std::not_equal_to()) == holds.end()) return {};
  holds.push_back(1);
  return holds;
}

void note_holds(const Sequence& sequence, const fs::path& input, const Observer& observer) {
  const std::int64_t frames = std::reduce(sequence.holds.begin(), sequence.holds.end());
  const auto held = std::ranges::find_if(sequence.holds, [](auto hold) { return hold > 1; });
  if (held == sequence.holds.end()) return;
  const fs::path* file = &sequence.files[held - sequence.holds.begin()];
  observer.note(fmt::format(
      "{}: the numbers jump, first from {} to {}, so each still holds until the next number, for "
      "{} frames in all; renumber them to get one frame each",
      input.string(), file[0].filename().string(), file[1].filename().string(), frames));
}

// One picture with no number keeps the others from counting as a run.
void warn_of_stray(Names names, const fs::path& folder, const Observer& observer) {
  const auto strays = std::ranges::stable_partition(names, [](const std::string& name) {
    return file_stem(name).find_first_of(decimal_digits) != std::string_view::npos;
  });
  auto numbers = numbers_in({names.begin(), strays.begin()});
  if (!numbers) return;
  std::ranges::sort(*numbers);
  if (numbers->front() >= 0 && holds_between(*numbers).empty()) return;
  observer.warn({.file = (folder / strays.front()).string(),
                 .message = "this has no number, so the stills play in the order of their names, "
                            "for one frame each; move it away, or name a pattern"});
}

}  // namespace

bool is_still_name(std::string_view name) {
  return is_image_name(name) || std::ranges::any_of(further_extensions, [&](auto extension) {
           return has_extension(name, extension);
         });
}

std::optional<NamePattern> parse_name_pattern(const std::string& name) {
  const std::size_t percent = name.rfind('%');
  if (percent == std::string::npos) return std::nullopt;
  const std::size_t end = name.find_first_not_of(decimal_digits, percent + 1);
  if (end == std::string::npos || name[end] != 'd' || end > percent + 3) return std::nullopt;
  NamePattern pattern{name.substr(0, percent), name.substr(end + 1), 1};
  std::from_chars(&name[percent + 1], &name[end], pattern.digits);
  return pattern;
}

Result<Sequence> find_sequence(const fs::path& input, const Observer& observer) {
  std::error_code ignored;
  const auto pattern = fs::is_directory(input, ignored)
                           ? std::nullopt
                           : parse_name_pattern(input.filename().string());
  const fs::path folder = pattern ? input.parent_path() : input;
  Names names = DiskSource(folder).list("");
  std::erase_if(names, [&](const std::string& name) {
    return pattern ? !number_in(name, *pattern) : name.starts_with('.') || !is_still_name(name);
  });
  if (names.empty()) {
    return Error{ErrorCode::not_found, input.string(), "",
                 pattern ? "no file matches this pattern"
                         : "this folder holds no PNG, JPEG, BMP, TGA, TIFF, EXR, WebP or AVIF "
                           "pictures; for videos, name the files"};
  }
  std::ranges::sort(names, natural_less);
  Sequence sequence;
  std::optional<FrameNumbers> numbers = FrameNumbers();
  for (const std::string& name : names) {
    if (pattern) numbers->push_back(*number_in(name, *pattern));
    if (pattern ? numbers->back() >= 0 : is_image_name(name)) {
      sequence.first_release_files.push_back(folder / name);
    }
  }
  if (!pattern) {
    names = choose_frames(names, folder, observer);
    std::ranges::sort(names, natural_less);
    numbers = numbers_in(names);
    if (!numbers) warn_of_stray(names, folder, observer);
  }
  std::multimap<std::int64_t, std::string> in_order;
  for (std::size_t i = 0; i < names.size(); ++i)
    in_order.emplace(numbers ? (*numbers)[i] : 0, names[i]);
  for (const auto& [number, name] : in_order) sequence.files.push_back(folder / name);
  if (numbers) {
    std::ranges::sort(*numbers);
    sequence.holds = holds_between(*numbers);
  }
  note_holds(sequence, input, observer);
  return sequence;
}

}  // namespace flipbook::core::importer
