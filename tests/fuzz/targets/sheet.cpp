// Sheets in JSON and XML: read, and cut out of a 16x16 picture.
#include "importer/sheets/sheet.hpp"

#include <algorithm>

#include "formats/write/png_write.hpp"
#include "formats/write/save.hpp"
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
  constexpr std::size_t most_drawn = 64;
  static const SheetFolder folder;
  const std::string file = input.find('<') < input.find('{') ? "sheet.xml" : "sheet.json";
  folder.write(file, input);
  auto read = read_sheet(folder / file, {}, {});
  if (!read) return;
  const auto sheet = std::make_shared<const Sheet>(std::move(*read));
  expect(files_of_sheet(folder / file) == sheet->files, "a sheet's files are told alike");
  for (const SheetSequence& sequence : sheet->sequences) {
    const auto footage = open_sheet(sheet, sequence.name, {});
    expect(bool(footage), "every clip of a sheet that was read opens");
    const core::Size size = (*footage)->size;
    if (std::max(size.width, size.height) > largest_drawn) continue;
    const auto renderer = (*footage)->make_renderer({size, {0, 0, size}, size});
    core::Planes frame;
    for (std::size_t i = 0; i < std::min(sequence.frames.size(), most_drawn); ++i) {
      expect(renderer->fetch(i) && renderer->render(frame) && frame.size() == size,
             "every frame of a sheet that opens can be drawn");
    }
  }
}

}  // namespace flipbook::test
