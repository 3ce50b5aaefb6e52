// Drawing a sheet's frames.
#include <algorithm>

#include <fmt/core.h>

#include "importer/sheets/canvas.hpp"

namespace flipbook::core::importer {
namespace {

bool covers(const Triangle& triangle, Vec2 point) {
  const auto side = [&](Vec2 from, Vec2 to) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
  };
  const auto [a, b, c] = triangle;
  const auto [least, most] = std::minmax({side(a, b), side(b, c), side(c, a)});
  return (least >= 0 && most > 0) || (most <= 0 && least < 0);
}

// `frame` is where the cell's frame lies on `canvas`.
void draw_cell(const Image& page, const SheetCell& cell, Region frame, Image& canvas) {
  const auto [width, height] = cell.packed.size;
  const int left = frame.x + cell.left;
  const int top = frame.y + cell.top;
  for (int y = std::max(0, -top); y < std::min(height, canvas.size().height - top); ++y) {
    for (int x = std::max(0, -left); x < std::min(width, canvas.size().width - left); ++x) {
      const int u = cell.flip_x ? width - 1 - x : x;
      const int v = cell.flip_y ? height - 1 - y : y;
      const int across = cell.packed.x + (cell.rotated ? height - 1 - v : u);
      const int down = cell.packed.y + (cell.rotated ? u : v);
      const auto holds = [&](const Triangle& t) { return covers(t, {across + 0.5, down + 0.5}); };
      if (!cell.mesh.empty() && std::ranges::none_of(cell.mesh, holds)) continue;
      blend_pixel(cell.blend, page.row(down) + 4 * across, canvas.row(top + y) + 4 * (left + x));
    }
  }
}

class SheetRenderer final : public Renderer {
 public:
  SheetRenderer(const Sheet& sheet, const SheetSequence& sequence, const Framing& framing)
      : sheet_(sheet), sequence_(sequence), framer_(framing) {}

  Status fetch(std::size_t picture) override {
    shown_ = &sheet_.frames[sequence_.frames[picture]];
    return {};
  }

  Status render(Planes& frame) override {
    std::ranges::fill(image_.bytes(), 0);
    const Region place = place_frame(*shown_, canvas_);
    for (const SheetCell& cell : shown_->cells) {
      draw_cell(sheet_.pages[cell.page].image, cell, place, image_);
    }
    frame.assign(image_);
    return framer_.frame(frame, {}, image_.size());
  }

 private:
  const Sheet& sheet_;
  const SheetSequence& sequence_;
  const SheetCanvas canvas_ = canvas_of(sheet_, sequence_);
  const SheetFrame* shown_ = nullptr;
  Image image_{canvas_.size};
  Framer framer_;
};

struct SheetFootage final : Footage {
  std::unique_ptr<Renderer> make_renderer(const Framing& framing) override {
    return std::make_unique<SheetRenderer>(*sheet, *sequence, framing);
  }

  std::shared_ptr<const Sheet> sheet;
  const SheetSequence* sequence = nullptr;
};

}  // namespace

Result<std::unique_ptr<Footage>> open_sheet(std::shared_ptr<const Sheet> sheet,
                                            const std::string& sequence, FrameRate rate) {
  const auto chosen = std::ranges::find(sheet->sequences, sequence, &SheetSequence::name);
  if (chosen == sheet->sequences.end()) {
    const bool listed = std::ranges::count(sheet->frameless, sequence) > 0;
    return Error{
        .code = ErrorCode::not_found,
        .message =
            listed
                ? fmt::format("the sheet lists \"{}\", but no frames are known to be its own",
                              sequence)
                : fmt::format("the sheet has no tag, animation or run of frames \"{}\"", sequence)};
  }
  std::vector<Time> durations;
  bool timed = false;
  for (const std::size_t frame : chosen->frames) {
    const std::optional<Time> duration = sheet->frames[frame].duration;
    durations.push_back(duration.value_or(rate.start_of(1)));
    timed = timed || duration;
  }
  auto footage = std::make_unique<SheetFootage>();
  footage->size = canvas_of(*sheet, *chosen).size;
  footage->sequence = &*chosen;
  footage->sheet = std::move(sheet);
  footage->untimed = !timed;
  footage->cadence =
      timed ? cadence_of_durations(durations) : steady_cadence(durations.size(), rate);
  return std::unique_ptr<Footage>(std::move(footage));
}

}  // namespace flipbook::core::importer
