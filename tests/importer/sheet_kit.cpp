#include "tests/importer/sheet_kit.hpp"

#include <fmt/core.h>

#include "importer/sheets/sheet.hpp"

namespace flipbook::test::sheets {

Reds Reading::reds() const {
  INFO(error);
  REQUIRE(error.empty());
  Reds all;
  for (const auto& [name, frames] : clips) {
    for (const Image& frame : frames) {
      const Color first = pixel_at(frame, 0, 0);
      all[name].push_back(first.a == 0 ? blank : first.r);
    }
  }
  return all;
}

Reading read_back(const Studio& studio, const std::string& file) {
  Reading reading;
  auto read = importer::read_sheet(
      studio / file, {},
      {.warn = [&](const Error& warning) { reading.warnings += warning.message; },
       .note = [&](const std::string& note) { reading.remarks += note; }});
  if (!read) return {.error = describe(read.error())};
  reading.remarks += reading.warnings;
  const auto sheet = std::make_shared<const importer::Sheet>(std::move(*read));
  for (const auto& used : sheet->files) reading.files.push_back(used.filename().string());
  for (const importer::SheetSequence& sequence : sheet->sequences) {
    const auto footage = importer::open_sheet(sheet, sequence.name, {10, 1});
    REQUIRE_OK(footage);
    const Size size = (*footage)->size;
    const std::vector<Time>& starts = (*footage)->cadence.starts;
    const auto renderer = (*footage)->make_renderer({size, {0, 0, size}, size});
    Planes planes;
    const auto colour_at = [&](int x, int y) {
      return Color{planes.row(0, y)[x], planes.row(1, y)[x], planes.row(2, y)[x],
                   planes.has_alpha() ? planes.row(3, y)[x] : std::uint8_t{255}};
    };
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
      if (!renderer->fetch(i) || !renderer->render(planes)) FAIL("a frame cannot be drawn");
      reading.clips[sequence.name].push_back(filled(size, colour_at));
      reading.durations[sequence.name].push_back(
          static_cast<int>(to_ms(starts[i + 1] - starts[i])));
    }
  }
  return reading;
}

Color red_of(int level) {
  return {static_cast<std::uint8_t>(level), 0, 0};
}

Image strip(int cells, int first_red) {
  return filled({2 * cells, 2}, [&](int x, int) { return red_of(first_red + x / 2); });
}

std::string cell_json(const std::string& name, int index, const std::string& more) {
  return fmt::format(R"({{"filename": "{}", "frame": {{"x": {}, "y": 0, "w": 2, "h": 2}}{}}})",
                     name, 2 * index, more);
}

std::string cells_json(const Names& names, const std::string& more) {
  std::string json = "[";
  for (int index = 0; const std::string& name : names) {
    if (index > 0) json += ", ";
    json += cell_json(name, index++, more);
  }
  return json + "]";
}

std::string sketch(const Image& frame) {
  std::string text;
  for (int y = 0; y < frame.size().height; ++y) {
    if (y > 0) text += ' ';
    for (int x = 0; x < frame.size().width; ++x) {
      const Color pixel = pixel_at(frame, x, y);
      text += pixel.a == 0 ? '.' : static_cast<char>('0' + pixel.r % 10);
    }
  }
  return text;
}

}  // namespace flipbook::test::sheets
