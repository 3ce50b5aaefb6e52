#include "importer/sheets/sheet.hpp"

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "importer/sheets/canvas.hpp"
#include "importer/stills/stills.hpp"

namespace flipbook::core::importer {
namespace {

bool has_extension(const fs::path& file, std::string_view extension) {
  return equal_ignoring_case(file.extension().string(), extension);
}

SheetBuilder describe_sheet(const fs::path& file) {
  SheetBuilder builder(file);
  has_extension(file, ".xml") ? read_xml_sheet(builder) : read_json_sheet(builder);
  return builder;
}

Status check_cells(const Sheet& sheet) {
  for (std::size_t index = 0; index < sheet.frames.size(); ++index) {
    const SheetFrame& frame = sheet.frames[index];
    for (const SheetCell& cell : frame.cells) {
      const SheetPage& page = sheet.pages[cell.page];
      const auto [width, height] = page.image.size();
      const Size stored = cell.stored_size();
      if (cell.packed.x + stored.width <= width && cell.packed.y + stored.height <= height) {
        continue;
      }
      return Error{.file = sheet.files.front().string(),
                   .message = fmt::format(
                       "frame {} lies outside {}, which is {}x{}",
                       frame.name.empty() ? std::to_string(index) : '"' + frame.name + '"',
                       page.file.filename().string(), width, height)};
    }
  }
  return {};
}

void check_lengths(SheetBuilder& builder) {
  for (const SheetSequence& sequence : builder.sheet.sequences) {
    Time length{};
    for (const std::size_t frame : sequence.frames) {
      length += builder.sheet.frames[frame].duration.value_or(Time{});
      if (length <= max_scene_duration) continue;
      const std::string which = sequence.name.empty() ? "all frames" : '"' + sequence.name + '"';
      return builder.fail("",
                          fmt::format("the clip of {} would be over the limit of 24 hours", which),
                          ErrorCode::limit);
    }
  }
}

}  // namespace

bool is_sheet_name(const fs::path& file) {
  return has_extension(file, ".json") || has_extension(file, ".xml");
}

Result<Sheet> read_sheet(const fs::path& file, ColourOptions colours, const Observer& observer) {
  SheetBuilder builder = describe_sheet(file);
  if (builder.fault) return *builder.fault;
  Sheet& sheet = builder.sheet;
  for (SheetPage& page : sheet.pages) {
    if (observer.cancelled()) return cancellation();
    const Status loaded = load_picture(page.file, colours, page.image, observer);
    if (!loaded) return loaded.error();
    const Size size = page.image.size();
    // One that was only padded does no harm, but one that was scaled gives the wrong pixels.
    const Size stated = page.stated_size.value_or(size);
    if (stated != size && stated.width * size.height == stated.height * size.width) {
      builder.warn(fmt::format("it describes a picture of {}x{}, but {} is {}x{}", stated.width,
                               stated.height, page.file.filename().string(), size.width,
                               size.height));
    }
  }
  if (Status inside = check_cells(sheet); !inside) return inside.error();
  check_lengths(builder);
  share_canvas(builder);
  if (builder.fault) return *builder.fault;
  for (const Error& warning : builder.warnings) observer.warn(warning);
  for (const std::string& note : builder.notes) observer.note(note);
  return std::move(sheet);
}

std::vector<fs::path> files_of_sheet(const fs::path& file) {
  SheetBuilder builder = describe_sheet(file);
  if (builder.sheet.pages.empty()) builder.add_page("", "");
  return std::move(builder.sheet.files);
}

}  // namespace flipbook::core::importer
