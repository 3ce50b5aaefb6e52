#include <algorithm>
#include <cmath>

#include "tools/render/canvas.hpp"
#include "tools/render/render.hpp"

namespace flipbook::core {
namespace {

constexpr int sheet_gap = 12;
constexpr int label_height = 26;
constexpr int narrowest_column = 96;  // room for a label

struct SheetGrid {
  int columns = 1;
  Size picture;
  Size pitch;
  Size whole;
};

// The pictures shrink until the sheet is about as wide as a screen.
SheetGrid plan_sheet(int moments, Size stage, std::optional<Size> picture) {
  SheetGrid grid{static_cast<int>(std::ceil(std::sqrt(moments)))};
  const double longest_side = std::max(160, 1920 / grid.columns - sheet_gap);
  const double shrink = std::min(1.0, longest_side / std::max(stage.width, stage.height));
  grid.picture = picture.value_or(scaled(stage, shrink));
  grid.pitch = {std::max(grid.picture.width, narrowest_column) + sheet_gap,
                grid.picture.height + label_height + sheet_gap};
  const int rows = (moments + grid.columns - 1) / grid.columns;
  grid.whole = {grid.columns * grid.pitch.width + sheet_gap,
                rows * grid.pitch.height + sheet_gap / 2};
  return grid;
}

}  // namespace

Status write_contact_sheet(Run& run, Time length, const RenderOptions& options) {
  const int count = options.sheet;
  const SheetGrid grid = plan_sheet(count, run.stage(), options.size);
  if (std::max(grid.whole.width, grid.whole.height) > max_image_side) {
    return limit_error("the sheet would be past the limit of 16,384 pixels a side");
  }
  auto canvas = OffscreenCanvas::create();
  if (!canvas) return canvas.error();
  canvas->reduced_flashing = options.reduced_flashing;

  std::vector<Frame> pictures(count);
  std::vector<std::string> labels(count);
  const TextStyle label_style{.size = 15, .color = {200, 204, 212, 255}};
  const Vec2 size = as_vec2(grid.picture);
  DrawList sheet{grid.whole, {24, 25, 30, 255}};
  for (int i = 0; i < count; ++i) {
    // The middle of each equal share: a scene's first and last moments are often black.
    const auto moment =
        std::chrono::floor<std::chrono::milliseconds>(length * (2 * i + 1) / (2 * count));
    run.advance_to(moment);
    if (Status taken = canvas->capture(run, grid.picture, pictures[i].image); !taken) return taken;
    pictures[i].id = i + 1;
    labels[i] = format_seconds(moment);
    const int row = i / grid.columns;
    const Placement corner{{1.0 * (i % grid.columns) * grid.pitch.width + sheet_gap,
                            1.0 * row * grid.pitch.height + sheet_gap},
                           {0, 0}};
    sheet.items.emplace_back(
        RectItem{size, corner, {56, 58, 66, 255}});  // shows through transparency
    sheet.items.emplace_back(
        SpriteItem{.frame = static_cast<std::uint32_t>(i), .size = size, .placement = corner});
    sheet.items.emplace_back(
        TextItem{labels[i],
                 "en",
                 &label_style,
                 {{corner.position.x, corner.position.y + size.y + 5}, {0, 0}}});
    if (Status going = options.step(i + 1, count); !going) return going;
  }
  if (!run.diagnostics().can_play()) return {};

  Composer composer;
  const auto frame_of = [&](const SpriteItem& sprite) { return &pictures[sprite.frame]; };
  Status drawn = canvas->draw(composer.compose(sheet, FontSet(), frame_of, grid.whole), grid.whole);
  if (!drawn) return drawn;
  Image image;
  canvas->read(image);
  return save_png(options.output, image);
}

}  // namespace flipbook::core
