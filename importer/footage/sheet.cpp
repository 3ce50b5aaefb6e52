#include "importer/footage/sheet.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

namespace flipbook::core::importer {
namespace {

// Draws `cell` in the middle of a clear `canvas`.
void unpack_cell(const Image& sheet, const SheetCell& cell, Image& canvas) {
  std::ranges::fill(canvas.bytes(), 0);
  const auto [width, height] = cell.packed.size;
  const int left = (canvas.size().width - cell.untrimmed.width) / 2 + cell.left;
  const int top = (canvas.size().height - cell.untrimmed.height) / 2 + cell.top;
  for (int y = std::max(0, -top); y < std::min(height, canvas.size().height - top); ++y) {
    for (int x = std::max(0, -left); x < std::min(width, canvas.size().width - left); ++x) {
      const int across = cell.packed.x + (cell.rotated ? height - 1 - y : x);
      const int down = cell.packed.y + (cell.rotated ? x : y);
      std::memcpy(canvas.row(top + y) + 4 * (left + x), sheet.row(down) + 4 * across, 4);
    }
  }
}

class SheetFootage final : public Footage {
 public:
  std::unique_ptr<Renderer> make_renderer(const Framing& framing) override;

  std::vector<SheetCell> cells;
  std::shared_ptr<const Image> image;
};

class CellRenderer final : public Renderer {
 public:
  CellRenderer(const SheetFootage& sheet, const Framing& framing)
      : sheet_(sheet), canvas_(sheet.size), framer_(framing) {}

  Status fetch(std::size_t picture) override {
    picture_ = picture;
    return {};
  }

  Status render(Planes& frame) override {
    unpack_cell(*sheet_.image, sheet_.cells[picture_], canvas_);
    frame.assign(canvas_);
    return framer_.frame(frame, {}, canvas_.size());
  }

 private:
  const SheetFootage& sheet_;
  std::size_t picture_ = 0;
  Image canvas_;
  Framer framer_;
};

std::unique_ptr<Renderer> SheetFootage::make_renderer(const Framing& framing) {
  return std::make_unique<CellRenderer>(*this, framing);
}

}  // namespace

Result<std::unique_ptr<Footage>> open_sheet(const Sheet& sheet, const std::string& sequence,
                                            FrameRate rate) {
  const auto chosen = std::ranges::find(sheet.sequences, sequence, &SheetSequence::name);
  if (chosen == sheet.sequences.end()) {
    return Error{.code = ErrorCode::not_found,
                 .message = fmt::format("the sheet has no tag or animation \"{}\"", sequence)};
  }
  auto footage = std::make_unique<SheetFootage>();
  footage->image = sheet.image;
  const Size bounds = sheet.image->size();
  std::vector<Time> durations;
  bool timed = false;
  for (const std::size_t index : chosen->cells) {
    const SheetCell& cell = footage->cells.emplace_back(sheet.cells[index]);
    const Size stored = Orientation{.transpose = cell.rotated}.apply(cell.packed.size);
    if (cell.packed.x + stored.width > bounds.width ||
        cell.packed.y + stored.height > bounds.height) {
      return Error{.message = fmt::format("frame {} lies outside {}, which is {}x{}", index,
                                          sheet.image_file.filename().string(), bounds.width,
                                          bounds.height)};
    }
    footage->size = {std::max(footage->size.width, cell.untrimmed.width),
                     std::max(footage->size.height, cell.untrimmed.height)};
    durations.push_back(cell.duration.value_or(rate.start_of(1)));
    timed = timed || cell.duration;
  }
  footage->cadence =
      timed ? cadence_of_durations(durations) : steady_cadence(durations.size(), rate);
  return std::unique_ptr<Footage>(std::move(footage));
}

}  // namespace flipbook::core::importer
