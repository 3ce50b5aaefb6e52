#include "tools/testing/goldens.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/image/bytes.hpp"
#include "formats/write/png_write.hpp"
#include "formats/write/save.hpp"

namespace flipbook::core {
namespace {

struct Difference {
  std::int64_t pixels = 0;  // that differ by more than the tolerance
  int worst = 0;            // channel difference
  Image map;                // those pixels in red, over a faded copy of what was expected
};

Difference compare_pictures(const Image& expected, const Image& actual, double channel) {
  Difference difference{.map = Image(expected.size())};
  const auto a = expected.bytes(), b = actual.bytes();
  for (std::size_t i = 0; i < a.size(); i += 4) {
    int off = 0;
    for (std::size_t c = i; c < i + 4; ++c) off = std::max(off, std::abs(a[c] - b[c]));
    difference.worst = std::max(difference.worst, off);
    difference.pixels += off > channel ? 1 : 0;
    const auto grey =
        static_cast<std::uint8_t>(32 + (a[i] + a[i + 1] + a[i + 2]) * a[i + 3] / (255 * 9));
    using Rgba = std::array<std::uint8_t, 4>;
    std::ranges::copy(off > channel ? Rgba{255, 32, 32, 255} : Rgba{grey, grey, grey, 255},
                      &difference.map.bytes()[i]);
  }
  return difference;
}

Error unreadable_golden(Error cause, const std::string& path) {
  if (cause.code == ErrorCode::not_found)
    cause.message = "this golden is missing; write it with --update";
  cause.file = path;
  return cause;
}

std::string level_text(double level) {
  return level <= silence_db ? "silent" : fmt::format("at {:.2f} dB", level);
}

}  // namespace

Goldens::Goldens(const fs::path& root, Tolerance tolerance, bool update, TestOutcome& outcome)
    : root_(root),
      files_(root),
      tolerance_(std::move(tolerance)),
      update_(update),
      outcome_(outcome),
      goldens_("tests/golden/" + outcome.name + "/"),
      failures_("tests/failures/" + outcome.name + "/") {
  std::error_code ignored;
  for (const std::string& name : files_.list(failures_)) {
    if (name.ends_with(".actual.png") || name.ends_with(".diff.png"))
      fs::remove(root / failures_ / name, ignored);
  }
  fs::remove(root / failures_, ignored);  // if that has emptied it
}

void Goldens::trace(const std::vector<std::string>& actual) {
  const std::string path = goldens_ + "trace.jsonl";
  const auto expected = read_lines(path);
  if (!expected)
    return mismatch({unreadable_golden(expected.error(), path), TraceEvidence{{}, actual}}, actual);
  if (*expected == actual) return;
  const auto [wanted, found] = std::ranges::mismatch(*expected, actual);
  mismatch({{ErrorCode::invalid, path, fmt::format("line {}", found - actual.begin() + 1),
             fmt::format("expected {}, but got {}", wanted == expected->end() ? "no more" : *wanted,
                         found == actual.end() ? "no more" : *found)},
            TraceEvidence{*expected, actual}},
           actual);
}

void Goldens::loudness(const Loudness& actual, const std::optional<SoundLoss>& loss) {
  const std::string path = goldens_ + "loudness.jsonl";
  const auto lines = read_lines(path);
  const auto expected = lines ? parse_loudness(*lines, actual.size()) : lines.error();
  if (!expected)
    return mismatch({unreadable_golden(expected.error(), path)}, format_loudness(actual));

  std::optional<Error> first;
  std::int64_t windows = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const auto off = [&](int side) {
      return loss ? loss->distance_past(*expected, i, side, actual[i][side])
                  : std::abs(actual[i][side] - (*expected)[i][side]);
    };
    const int side = off(1) > off(0) ? 1 : 0;
    if (off(side) <= tolerance_.loudness + 1e-9) continue;
    if (windows++ > 0) continue;
    first = {ErrorCode::invalid, path, format_ms(loudness_window * i) + " ms",
             fmt::format("the {} channel should be {}, but is {}", side == 0 ? "left" : "right",
                         level_text((*expected)[i][side]), level_text(actual[i][side]))};
  }
  if (!first) return;
  first->message += fmt::format("; the loudness differs for {} in all",
                                format_seconds(loudness_window * windows));
  mismatch({*first, LoudnessEvidence{*expected, actual}}, format_loudness(actual));
}

void Goldens::picture(const std::string& name, const Image& actual,
                      const std::function<Discounted(const Golden&)>& discount) {
  if (!pictures_.insert(name).second) return;
  const std::string path = goldens_ + name + ".png";
  PictureEvidence evidence;
  Image expected;
  Status read = read_file(files_, path, 2 * gibibyte, evidence.expected);
  if (read) read = ImageReader().decode(evidence.expected, path, expected);
  std::optional<Difference> difference;
  Discounted discounted;
  if (read && expected.size() == actual.size()) {
    const auto matches = [&](const Image& picture) {
      difference = compare_pictures(expected, picture, tolerance_.channel);
      return static_cast<double>(difference->pixels) <= tolerance_.pixels;
    };
    if (matches(actual)) return;
    discounted = discount({expected, matches});
    if (matches(discounted.picture ? *discounted.picture : actual)) return;
  }
  auto png = encode_png(actual);
  if (!png) return outcome_.failures.push_back({png.error()});
  if (update_) return write(path, *png);

  evidence.actual = std::move(*png);
  Error error{ErrorCode::invalid, path};
  if (!read) {
    evidence.expected.clear();
    error = unreadable_golden(read.error(), path);
  } else if (!difference) {
    error.message =
        fmt::format("the picture is {}x{}, but its golden is {}x{}", actual.size().width,
                    actual.size().height, expected.size().width, expected.size().height);
  } else {
    const std::string map = failures_ + name + ".diff.png";
    if (auto drawn = encode_png(difference->map)) evidence.difference = std::move(*drawn);
    // A project that cannot be written to still gets its verdict.
    error.message =
        fmt::format("it differs in {}, by up to {}{}{}", format_count(difference->pixels, "pixel"),
                    difference->worst, discounted.note.empty() ? "" : "; " + discounted.note,
                    save_file(root_ / map, evidence.difference) ? "; see " + map : "");
  }
  if (read)
    static_cast<void>(save_file(root_ / (failures_ + name + ".actual.png"), evidence.actual));
  outcome_.failures.push_back({std::move(error), std::move(evidence)});
}

void Goldens::remove_stale_pictures() {
  if (!update_) return;
  for (const std::string& name : list_stems(files_, goldens_, ".png")) {
    std::error_code ignored;
    if (!pictures_.contains(name) && fs::remove(root_ / (goldens_ + name + ".png"), ignored))
      ++outcome_.updated;
  }
}

// Version control and editors may have changed the line ends, or added a byte-order mark.
Result<std::vector<std::string>> Goldens::read_lines(const std::string& path) const {
  Bytes bytes;
  if (const Status read = read_file(files_, path, gibibyte, bytes); !read) return read.error();
  std::string_view text = as_letters(bytes);
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string> lines;
  if (trim(text).empty()) return lines;
  for (const std::string_view line : split_fields(trim(text), '\n')) lines.emplace_back(trim(line));
  return lines;
}

void Goldens::mismatch(TestFailure failure, const std::vector<std::string>& lines) {
  if (!update_) return outcome_.failures.push_back(std::move(failure));
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  write(failure.error.file, Bytes(text.begin(), text.end()));
}

void Goldens::write(const std::string& path, std::span<const std::uint8_t> content) {
  if (const Status saved = save_file(root_ / path, content); !saved)
    return outcome_.failures.push_back({saved.error()});
  ++outcome_.updated;
}

}  // namespace flipbook::core
