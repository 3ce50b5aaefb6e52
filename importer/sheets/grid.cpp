// A sheet that is only a picture.
#include <algorithm>

#include <fmt/core.h>

#include "importer/sheets/builder.hpp"
#include "importer/stills/stills.hpp"

namespace flipbook::core::importer {
namespace {

bool is_clear(const Image& picture, Region region) {
  for (int y = region.y; y < region.y + region.size.height; ++y) {
    for (int x = region.x; x < region.x + region.size.width; ++x) {
      if (picture.row(y)[4 * x + 3] != 0) return false;
    }
  }
  return true;
}

// Art beyond the last whole cell is the usual sign of a wrong size.
void warn_of_leftovers(const SheetPage& page, const Grid& grid, Region last,
                       const Observer& observer) {
  const auto [width, height] = page.image.size();
  const int right = width - last.x - last.size.width;
  const int below = height - last.y - last.size.height;
  const int border = std::max(grid.margin, grid.spacing);
  const auto warn = [&](int pixels, std::string_view where) {
    observer.warn({.file = page.file.string(),
                   .message = fmt::format("the picture is {}x{}, so a strip of {} at the {} is "
                                          "left out of the grid, though it is not empty",
                                          width, height, pixels, where)});
  };
  if (right > border && !is_clear(page.image, {width - right, 0, {right, height}})) {
    warn(right, "right");
  }
  if (below > border && !is_clear(page.image, {0, height - below, {width, below}})) {
    warn(below, "bottom");
  }
}

}  // namespace

Result<Sheet> cut_grid(const fs::path& picture, const Grid& grid, ColourOptions colours,
                       const Observer& observer) {
  SheetBuilder builder(picture);
  SheetPage& page = builder.sheet.pages.emplace_back();
  page.file = picture;
  const Status loaded = load_picture(picture, colours, page.image, observer);
  if (!loaded) return loaded.error();
  const auto [width, height] = page.image.size();
  const Size step{grid.cell.width + grid.spacing, grid.cell.height + grid.spacing};
  const int columns = (width - grid.margin + grid.spacing) / step.width;
  const int rows = (height - grid.margin + grid.spacing) / step.height;
  if (columns < 1 || rows < 1) {
    return Error{.file = picture.string(),
                 .message = fmt::format("no cell of {}x{} fits{} in the picture, which is {}x{}",
                                        grid.cell.width, grid.cell.height,
                                        grid.margin > 0 ? " after the margin" : "", width, height)};
  }
  const auto cell_at = [&](int index) {
    return Region{grid.margin + index % columns * step.width,
                  grid.margin + index / columns * step.height, grid.cell};
  };
  int count = columns * rows;
  while (count > 0 && is_clear(page.image, cell_at(count - 1))) --count;
  if (count == 0) builder.fail("", "every cell of the grid is empty");
  if (!builder.admit_frames(count, "")) return *builder.fault;
  warn_of_leftovers(page, grid, cell_at(columns * rows - 1), observer);

  std::vector<std::size_t> all(count);
  for (int index = 0; index < count; ++index) {
    builder.sheet.frames.push_back({.cells = {{.packed = cell_at(index)}}, .size = grid.cell});
    all[index] = index;
  }
  builder.add_sequence("", std::move(all));
  return std::move(builder.sheet);
}

}  // namespace flipbook::core::importer
