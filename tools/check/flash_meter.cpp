#include "tools/check/flash_meter.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace flipbook::core {
namespace {

// The guideline's screen is 1024 pixels wide, ten degrees of sight are a third of it each way, and
// patterns finer than a tenth of a degree are exempt. So light is averaged over cells of that size.
constexpr int most_cells = 256;  // along the longer side
constexpr int fields_across = 3;

constexpr float luminance_step = 0.1F;
constexpr float too_bright_to_flash = 0.8F;
constexpr float chromaticity_step = 0.2001F;  // in the CIE 1976 UCS diagram
constexpr float saturated_share = 0.8F;       // of R + G + B
// Black has no chromaticity. That of a good screen, a 5,000th of its white, is neutral.
constexpr float screen_black = 0.0002F;

// In pictures. A change is seen up to one picture late, so a span of 59 may be a whole second.
constexpr int within_a_second = 58;
constexpr int at_once = 4;  // changes within this many count as concurrent

}  // namespace

Size flash_picture_size(Size stage) {
  return scaled(stage, std::min(1.0, 2.0 * most_cells / std::max(stage.width, stage.height)));
}

bool FlashMeter::Swing::add(Level now, float least, std::int32_t picture) {
  if (direction <= 0 && now.value <= low.value) low = now;
  if (direction >= 0 && now.value >= high.value) high = now;
  const auto rises = [&](Level from, Level to) {
    const float across = to.x - from.x, up = to.y - from.y;
    return (from.counts || to.counts) && across * across + up * up >= least * least;
  };
  const int turn = direction <= 0 && rises(low, now)    ? 1
                   : direction >= 0 && rises(now, high) ? -1
                                                        : 0;
  if (turn == 0) return false;
  direction = turn;
  low = high = now;
  std::shift_left(changes.begin(), changes.end(), 1);
  changes.back() = picture;
  return flashes(picture);
}

// Two changes make a flash, so the seventh is one more than three flashes have.
bool FlashMeter::Swing::flashes(std::int32_t picture) const {
  return changes.front() > 0 && changes.back() - changes.front() <= within_a_second &&
         picture - changes.back() < at_once;
}

FlashMeter::FlashMeter(Size picture, std::uint8_t backdrop)
    : cell_(std::max(picture.width, picture.height) > most_cells &&
                    std::min(picture.width, picture.height) > 1
                ? 2
                : 1),
      grid_{picture.width / cell_, picture.height / cell_},
      field_{std::max(1, (grid_.width + 1) / fields_across),
             std::max(1, (grid_.height + 1) / fields_across)},
      backdrop_(backdrop),
      luminance_(static_cast<std::size_t>(grid_.width) * grid_.height),
      redness_(luminance_.size()) {
  for (std::size_t i = 0; i < linear_.size(); ++i) {
    const float stored = static_cast<float>(i) / 255;
    linear_[i] = stored <= 0.04045F ? stored / 12.92F : std::pow((stored + 0.055F) / 1.055F, 2.4F);
  }
}

std::array<float, 3> FlashMeter::light_of(const Image& picture, int column, int row) const {
  float red = 0, green = 0, blue = 0;
  for (int y = row * cell_; y < (row + 1) * cell_; ++y) {
    const std::uint8_t* pixel = picture.row(y) + std::ptrdiff_t{4} * column * cell_;
    for (int x = 0; x < cell_; ++x, pixel += 4) {
      const unsigned alpha = pixel[3];
      const auto light = [&](unsigned stored) {
        return linear_[alpha == 255 ? stored
                                    : (stored * alpha + backdrop_ * (255 - alpha) + 127) / 255];
      };
      red += light(pixel[0]);
      green += light(pixel[1]);
      blue += light(pixel[2]);
    }
  }
  const float share = cell_ == 1 ? 1 : 0.25F;
  return {red * share, green * share, blue * share};
}

FlashMeter::Level FlashMeter::redness_of(std::array<float, 3> light) {
  const bool saturated =
      light[0] > 0 && light[0] >= saturated_share * (light[0] + light[1] + light[2]);
  for (float& channel : light) channel += screen_black;
  const auto [red, green, blue] = light;
  const float x = 0.4124F * red + 0.3576F * green + 0.1805F * blue;
  const float y = 0.2126F * red + 0.7152F * green + 0.0722F * blue;
  const float z = 0.0193F * red + 0.1192F * green + 0.9505F * blue;
  const float scale = 1 / (x + 15 * y + 3 * z);
  return {red / (red + green + blue), 4 * x * scale, 9 * y * scale, saturated};
}

void FlashMeter::add_row(const Image& picture, int row) {
  for (int column = 0, i = row * grid_.width; column < grid_.width; ++column, ++i) {
    const std::array<float, 3> light = light_of(picture, column, row);
    const float luminance = 0.2126F * light[0] + 0.7152F * light[1] + 0.0722F * light[2];
    const Level brightness{luminance, luminance, 0, luminance < too_bright_to_flash};
    if (luminance_[i].add(brightness, luminance_step, picture_)) calm_from_ = picture_ + at_once;
    if (redness_[i].add(redness_of(light), chromaticity_step, picture_))
      calm_from_ = picture_ + at_once;
  }
}

void FlashMeter::add(const Image& picture) {
  previous_.resize(picture.bytes().size());
  const std::size_t row_bytes = std::size_t{4} * picture.size().width * cell_;
  for (int row = 0; row < grid_.height; ++row) {
    const std::uint8_t* now = picture.row(row * cell_);
    std::uint8_t* before = &previous_[row * row_bytes];
    if (picture_ > 0 && std::memcmp(now, before, row_bytes) == 0) continue;
    std::memcpy(before, now, row_bytes);
    add_row(picture, row);
  }
  if (picture_ < calm_from_) {
    judge(FlashKind::general, luminance_);
    judge(FlashKind::red, redness_);
  }
  ++picture_;
}

// Whether the cells that are `chosen` cover over a quarter of some field.
bool FlashMeter::fills_a_field(const std::vector<Swing>& swings, const auto& chosen) const {
  const int pitch = grid_.width + 1;
  std::vector<int> before(static_cast<std::size_t>(pitch) * (grid_.height + 1));  // above and left
  for (int y = 1, i = 0; y <= grid_.height; ++y) {
    for (int x = 1, in_row = 0; x <= grid_.width; ++x, ++i) {
      in_row += chosen(swings[i]) ? 1 : 0;
      const int at = y * pitch + x, up = field_.height * pitch;
      before[at] = before[at - pitch] + in_row;
      if (x < field_.width || y < field_.height) continue;
      const int within =
          before[at] - before[at - field_.width] - before[at - up] + before[at - up - field_.width];
      if (4 * within > field_.width * field_.height) return true;
    }
  }
  return false;
}

// Only cells that flash in step add up: those whose seven changes began together and have just
// ended together, going the same way. A pan over detail changes many cells as often, but each in
// its own time.
void FlashMeter::judge(FlashKind kind, const std::vector<Swing>& swings) {
  constexpr int ages = within_a_second + at_once;  // of the first change, in pictures
  std::array<std::array<int, ages>, 2> counts{};   // of those that fell, and that rose
  for (const Swing& swing : swings) {
    if (swing.flashes(picture_))
      ++counts[swing.direction > 0 ? 1 : 0][picture_ - swing.changes.front()];
  }
  for (const bool rose : {false, true}) {
    for (int age = 0; age + at_once <= ages; ++age) {
      const auto cells = std::span(counts[rose ? 1 : 0]).subspan(age, at_once);
      if (4 * std::reduce(cells.begin(), cells.end()) <= field_.width * field_.height) continue;
      const auto in_step = [&](const Swing& swing) {
        const int off = picture_ - swing.changes.front() - age;
        return (swing.direction > 0) == rose && off >= 0 && off < at_once &&
               swing.flashes(picture_);
      };
      if (!fills_a_field(swings, in_step)) continue;
      const auto typical_age = age + (std::ranges::max_element(cells) - cells.begin());
      const auto one = std::ranges::find_if(swings, in_step);
      return record({kind, picture_ - typical_age, one->changes.back()});
    }
  }
}

void FlashMeter::record(const Flashing& now) {
  const auto latest = std::ranges::find(found_.rbegin(), found_.rend(), now.kind, &Flashing::kind);
  if (latest != found_.rend() && now.first <= latest->last) {
    latest->last = std::max(latest->last, now.last);
  } else {
    found_.push_back(now);
  }
}

}  // namespace flipbook::core
