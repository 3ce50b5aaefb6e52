#include "importer/sheets/canvas.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"

namespace flipbook::core::importer {
namespace {

// A pivot is written as a fraction of the frame, to six digits. In pixels, it is off by less.
constexpr double pivot_error = 0.01;

// An atlas may hold icons beside a backdrop. A clip leaves a canvas of over `large_canvas` pixels
// when it needs less than `least_share_of_canvas`.
constexpr double large_canvas = 512 * 512;
constexpr double least_share_of_canvas = 1.0 / 16;

// That smaller canvas grows by up to `most_slack` pixels a side, to have a whole pixel within
// `anchor_error` pixels of the anchor.
constexpr int most_slack = 32;
constexpr double anchor_error = 0.05;

double area_of(Size size) {
  return static_cast<double>(size.width) * size.height;
}

// Whole pixels, since art must not be resampled.
Vec2 whole_pivot(const SheetFrame& frame) {
  const Vec2 pivot = frame.pivot.value_or(as_vec2(frame.size) / 2);
  return {std::floor(pivot.x + 0.5 + pivot_error), std::floor(pivot.y + 0.5 + pivot_error)};
}

bool is_off_centre(const SheetFrame& frame) {
  const Vec2 centre = as_vec2(frame.size) / 2;
  const Vec2 miss = frame.pivot.value_or(centre) - centre;
  return std::hypot(miss.x, miss.y) > pivot_error;
}

// How far some frames reach from their pivot.
struct Reach {
  Reach(const Sheet& sheet, const SheetSequence& sequence) {
    for (const std::size_t index : sequence.frames) {
      const SheetFrame& frame = sheet.frames[index];
      if (frame.cells.empty()) continue;
      const Vec2 pivot = whole_pivot(frame);
      before = {std::max(before.x, pivot.x), std::max(before.y, pivot.y)};
      after = {std::max(after.x, frame.size.width - pivot.x),
               std::max(after.y, frame.size.height - pivot.y)};
    }
  }

  Vec2 before;
  Vec2 after;
};

// A small one that holds `reach`, with its pivot at the same anchor as in `shared`.
SheetCanvas shrunk_to(const Reach& reach, const SheetCanvas& shared) {
  const auto shrink = [](double before, double after, double pivot, int length) {
    const double share =
        std::max(before / std::max(pivot, 1.0), after / std::max(length - pivot, 1.0));
    const auto miss = [&](int side) { return std::abs(std::remainder(side * pivot / length, 1)); };
    const int least = std::max(1, static_cast<int>(std::ceil(share * length)));
    int best = least;
    for (int side = least; side <= least + most_slack && miss(best) > anchor_error; ++side) {
      if (miss(side) < miss(best)) best = side;
    }
    return std::pair(best, std::round(best * pivot / length));
  };
  const auto [width, x] = shrink(reach.before.x, reach.after.x, shared.pivot->x, shared.size.width);
  const auto [height, y] =
      shrink(reach.before.y, reach.after.y, shared.pivot->y, shared.size.height);
  return {{width, height}, Vec2{x, y}};
}

}  // namespace

void share_canvas(SheetBuilder& builder) {
  Sheet& sheet = builder.sheet;
  if (std::ranges::none_of(sheet.frames, is_off_centre)) return;
  const auto [before, after] = Reach(sheet, sheet.sequences.front());
  const Vec2 extent{std::max(before.x + after.x, 1.0), std::max(before.y + after.y, 1.0)};
  if (std::max(extent.x, extent.y) > max_image_side) {
    builder.fail("",
                 fmt::format("with their pivots in one place the frames would be {}x{}, over the "
                             "limit of 16,384 pixels a side",
                             extent.x, extent.y),
                 ErrorCode::limit);
    return;
  }
  sheet.canvas = {{static_cast<int>(extent.x), static_cast<int>(extent.y)}, before};
}

SheetCanvas canvas_of(const Sheet& sheet, const SheetSequence& sequence) {
  if (!sheet.canvas) {
    Size largest;
    for (const std::size_t index : sequence.frames) {
      const Size size = sheet.frames[index].size;
      largest = {std::max(largest.width, size.width), std::max(largest.height, size.height)};
    }
    return {largest};
  }
  const double area = area_of(sheet.canvas->size);
  if (area <= large_canvas) return *sheet.canvas;
  const SheetCanvas own = shrunk_to(Reach(sheet, sequence), *sheet.canvas);
  return area_of(own.size) < least_share_of_canvas * area ? own : *sheet.canvas;
}

Region place_frame(const SheetFrame& frame, const SheetCanvas& canvas) {
  if (!canvas.pivot) {
    return {(canvas.size.width - frame.size.width) / 2,
            (canvas.size.height - frame.size.height) / 2, frame.size};
  }
  const Vec2 corner = *canvas.pivot - whole_pivot(frame);
  return {static_cast<int>(corner.x), static_cast<int>(corner.y), frame.size};
}

}  // namespace flipbook::core::importer
