// Aseprite and TexturePacker sheets: read, and cut out of a 16x16 picture.
#include "importer/footage/sheet.hpp"

#include <algorithm>

#include "formats/disk.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

struct SheetFolder : TempDir {
  SheetFolder() {
    core::Image picture({16, 16});
    std::ranges::fill(picture.bytes(), 200);
    expect(bool(core::save_file(*this / "sheet.png", *core::encode_png(picture))),
           "the sheet's picture can be saved");
  }
};

}  // namespace

void fuzz_sheet(std::string_view input) {
  using namespace core::importer;
  constexpr int largest_drawn = 128;  // pixels a side; more only takes longer
  static const SheetFolder folder;
  folder.write("sheet.json", input);
  const auto sheet = read_sheet(folder / "sheet.json");
  if (!sheet) return;
  for (const SheetSequence& sequence : sheet->sequences) {
    const auto footage = open_sheet(*sheet, sequence.name, {});
    if (!footage) continue;
    const core::Size size = (*footage)->size;
    if (std::max(size.width, size.height) > largest_drawn) continue;
    const auto renderer = (*footage)->make_renderer({size, {0, 0, size}, size});
    Planes frame;
    for (std::size_t i = 0; i < sequence.cells.size(); ++i) {
      expect(renderer->fetch(i) && renderer->render(frame) && frame.size() == size,
             "every frame of a sheet that opens can be drawn");
    }
  }
}

}  // namespace flipbook::test
