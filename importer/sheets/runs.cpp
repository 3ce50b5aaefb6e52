#include "importer/sheets/runs.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <unordered_map>

#include "formats/base/names.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::size_t adobe_digits = 4;

std::string_view significant(std::string_view digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

// Frames with one stem, by number.
std::vector<Run> group_by_stem(std::span<const NumberedName> names) {
  std::vector<Run> runs;
  std::unordered_map<std::string_view, std::size_t> by_stem;
  for (std::size_t frame = 0; frame < names.size(); ++frame) {
    const auto [stem, digits] = names[frame];
    const std::size_t run =
        digits.empty() ? runs.size() : by_stem.try_emplace(stem, runs.size()).first->second;
    if (run == runs.size()) runs.push_back({stem});
    runs[run].frames.push_back(frame);
  }
  for (Run& run : runs) {
    std::ranges::stable_sort(run.frames, {}, [&](std::size_t frame) {
      const std::string_view number = significant(names[frame].digits);
      return std::pair(number.size(), number);
    });
  }
  return runs;
}

// Adobe Animate puts four digits right after a symbol's name, so that "hit10000" and "hit20000"
// begin two runs. That shows in the count: it starts again, and not for having reached 9999.
void split_symbols(const Run& run, std::span<NumberedName> names) {
  std::vector<NumberedName> split;
  int symbols = 0;
  for (const std::size_t frame : run.frames) {
    const auto [stem, digits] = names[frame];
    if (digits.size() < adobe_digits || digits.ends_with("9999")) return;
    const std::size_t own = digits.size() - adobe_digits;
    const NumberedName name{{stem.data(), stem.size() + own}, digits.substr(own)};
    if (split.empty() || name.stem != split.back().stem) {
      if (name.digits > "0001") return;
      ++symbols;
    }
    split.push_back(name);
  }
  if (symbols < 2) return;
  for (std::size_t i = 0; i < split.size(); ++i) names[run.frames[i]] = split[i];
}

std::vector<std::size_t> joined(std::span<const Run> runs) {
  std::vector<std::size_t> frames;
  for (const Run& run : runs) frames.insert(frames.end(), run.frames.begin(), run.frames.end());
  return frames;
}

}  // namespace

std::string_view without_extension(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return name;
  const std::string extension = to_lower(name.substr(dot + 1));
  const bool letters =
      extension.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  return letters ? name.substr(0, dot) : name;
}

NumberedName split_number(std::string_view name) {
  std::string_view rest = without_extension(trim(name));
  if (rest.ends_with(')')) rest.remove_suffix(1);
  const std::size_t start = rest.find_last_not_of("0123456789") + 1;
  if (start == rest.size()) return {name, {}};
  return {rest.substr(0, start), rest.substr(start)};
}

std::string_view without_separators(std::string_view stem) {
  constexpr std::string_view separators = " _-./\\#:";
  if (stem.ends_with('(')) stem.remove_suffix(1);
  stem.remove_prefix(std::min(stem.find_first_not_of(separators), stem.size()));
  return stem.substr(0, stem.find_last_not_of(separators) + 1);
}

std::vector<Run> find_runs(std::span<const SheetFrame> frames) {
  std::vector<NumberedName> names;
  for (const SheetFrame& frame : frames) names.push_back(split_number(frame.name));
  for (const Run& run : group_by_stem(names)) split_symbols(run, names);
  return group_by_stem(names);
}

void add_whole_atlas(SheetBuilder& builder) {
  const std::vector<SheetFrame>& frames = builder.sheet.frames;
  std::vector<Run> runs = find_runs(frames);
  std::vector<std::size_t> all = joined(runs);
  if (std::ranges::any_of(frames, [](const auto& frame) { return frame.duration.has_value(); })) {
    std::iota(all.begin(), all.end(), 0);
  } else if (!std::ranges::is_sorted(all)) {
    std::ranges::stable_sort(runs, natural_less, &Run::stem);
    all = joined(runs);
  }
  builder.add_sequence("", std::move(all));
}

void add_runs(SheetBuilder& builder) {
  std::vector<Run> runs = find_runs(builder.sheet.frames);
  // By name, so that which of two like names gets a number does not hang on the packing.
  std::ranges::stable_sort(runs, natural_less, &Run::stem);
  for (Run& run : runs) {
    std::string name(without_separators(run.stem));
    // "hurt0000" is an animation of one frame, but "sword2" is only a name.
    const std::string_view digits = split_number(builder.sheet.frames[run.frames[0]].name).digits;
    const bool counts = run.frames.size() > 1 || (digits.starts_with('0') && runs.size() > 1);
    if (!counts || (name.empty() && runs.size() == 1)) continue;
    // Nobody chose it as a name, so it must be made to suit any disk.
    const auto unfit = [](unsigned char c) { return c < ' ' || std::strchr("<>:\"|?*", c); };
    std::ranges::replace_if(name, unfit, '_');
    builder.add_sequence(name.empty() ? "frames" : name, std::move(run.frames),
                         /*ignore_case=*/true);
  }
}

}  // namespace flipbook::core::importer
