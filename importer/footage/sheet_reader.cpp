#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "formats/disk.hpp"
#include "formats/limits.hpp"
#include "formats/names.hpp"
#include "formats/paths.hpp"
#include "importer/footage/sheet.hpp"

namespace flipbook::core::importer {
namespace {

namespace fs = std::filesystem;

const Json& member(const Json& object, std::string_view key) {
  static const Json absent;
  const Json* found = object.find(key);
  return found != nullptr ? *found : absent;
}

std::string text_of(const Json& json) {
  return json.string() != nullptr ? *json.string() : "";
}

std::string stated_image(const Json& sheet) {
  std::string stated = text_of(member(member(sheet, "meta"), "image"));
  std::ranges::replace(stated, '\\', '/');
  return stated;
}

// Exporters record a path on the artist's machine, and files get renamed in pairs.
std::optional<fs::path> locate_image(const fs::path& file, const std::string& stated) {
  const fs::path folder = file.parent_path();
  const fs::path twin = fs::path(file).replace_extension(".png");
  const fs::path near = folder / file_name(stated);
  const bool absolute = fs::path(stated).is_absolute();
  for (const fs::path& image : {absolute ? near : folder / stated, near, twin, folder / stated}) {
    if (std::error_code ignored; fs::is_regular_file(image, ignored)) return image;
  }
  return std::nullopt;
}

// Keeps the first fault and carries on with a harmless value, so that reading stays linear.
class SheetReader {
 public:
  explicit SheetReader(fs::path file) : file_(std::move(file)) {}

  Result<Sheet> read(const Json& json) {
    if (file_.filename() == "clip.json" && json.find("meta") == nullptr) {
      fail("", "this is a clip already; to bake it again, use sceneimport update");
    }
    read_cells(member(json, "frames"));
    if (fault_) return *fault_;
    std::vector<std::size_t> all(sheet_.cells.size());
    std::iota(all.begin(), all.end(), 0);
    sheet_.sequences.push_back({"", std::move(all)});
    read_tags(member(member(json, "meta"), "frameTags"));
    read_animations(member(json, "animations"));
    find_image(stated_image(json));
    if (fault_) return *fault_;
    const auto image = std::make_shared<Image>();
    const Status loaded = ImageReader().read(DiskSource({}), sheet_.image_file.string(), *image);
    if (!loaded) return loaded.error();
    sheet_.image = image;
    return std::move(sheet_);
  }

 private:
  void fail(std::string place, std::string message, ErrorCode code = ErrorCode::invalid) {
    if (!fault_) fault_ = Error{code, file_.string(), std::move(place), std::move(message)};
  }

  int whole(const Json& object, const std::string& place, std::string_view key, int low, int high) {
    const double* number = member(object, key).number();
    if (number != nullptr && *number >= low && *number <= high && *number == std::floor(*number)) {
      return static_cast<int>(*number);
    }
    fail(fmt::format("{}.{}", place, key),
         fmt::format("expected a whole number from {} to {}", low, high));
    return low;
  }

  Size size_in(const Json& box, const std::string& place, int least) {
    return {whole(box, place, "w", least, max_image_side),
            whole(box, place, "h", least, max_image_side)};
  }

  void read_cell(const Json& json, const std::string& name, const std::string& place) {
    SheetCell cell;
    const Json& box = member(json, "frame");
    cell.packed = {whole(box, place + ".frame", "x", 0, max_image_side),
                   whole(box, place + ".frame", "y", 0, max_image_side),
                   size_in(box, place + ".frame", 0)};
    cell.rotated = member(json, "rotated") == Json(true);
    if (const Json* trimmed = json.find("spriteSourceSize")) {
      cell.left =
          whole(*trimmed, place + ".spriteSourceSize", "x", -max_image_side, max_image_side);
      cell.top = whole(*trimmed, place + ".spriteSourceSize", "y", -max_image_side, max_image_side);
    }
    const Json* untrimmed = json.find("sourceSize");
    cell.untrimmed = untrimmed != nullptr ? size_in(*untrimmed, place + ".sourceSize", 1)
                                          : size_in(box, place + ".frame", 1);
    if (const Json* duration = json.find("duration")) {
      const double* ms = duration->number();
      if (ms != nullptr && *ms >= 0.001 && *ms <= to_ms(max_scene_duration)) {
        cell.duration = from_ms(*ms);
      } else {
        fail(place + ".duration", "expected milliseconds: more than 0, and at most 24 hours");
      }
    }
    cells_by_name_.emplace(name, sheet_.cells.size());
    sheet_.cells.push_back(cell);
  }

  void read_cells(const Json& frames) {
    if (const Json::Object* hash = frames.object()) {
      for (const auto& [name, cell] : *hash) {
        read_cell(cell, name, fmt::format("frames[\"{}\"]", name));
      }
    } else if (const Json::Array* array = frames.array()) {
      for (const Json& cell : *array) {
        read_cell(cell, text_of(member(cell, "filename")),
                  fmt::format("frames[{}]", sheet_.cells.size()));
      }
    }
    if (sheet_.cells.empty()) {
      fail("", "this is not an Aseprite or TexturePacker sheet: it lists no \"frames\"");
    }
  }

  void add_sequence(std::string name, std::vector<std::size_t> cells) {
    std::ranges::replace_if(name, [](char c) { return c == '/' || c == '\\' || c == '\0'; }, '_');
    if (name.empty()) name = std::to_string(sheet_.sequences.size());
    std::string unique = name;
    for (int n = 2; !names_.insert(unique).second; ++n) unique = fmt::format("{}_{}", name, n);
    sheet_.sequences.push_back({unique, std::move(cells)});
  }

  void read_tags(const Json& tags) {
    if (tags.array() == nullptr) return;
    const int last = static_cast<int>(sheet_.cells.size()) - 1;
    for (int index = 0; const Json& tag : *tags.array()) {
      const std::string place = fmt::format("meta.frameTags[{}]", index++);
      const int from = whole(tag, place, "from", 0, last);
      std::vector<std::size_t> cells(whole(tag, place, "to", from, last) - from + 1);
      std::iota(cells.begin(), cells.end(), from);
      const std::string direction = to_lower(text_of(member(tag, "direction")));
      const bool reversed = direction == "reverse" || direction == "pingpong_reverse";
      const bool returns = direction == "pingpong" || direction == "pingpong_reverse";
      if (!reversed && !returns && !direction.empty() && direction != "forward") {
        fail(place + ".direction", "expected forward, reverse, pingpong or pingpong_reverse");
      }
      if (reversed) std::ranges::reverse(cells);
      // The way back leaves out both ends, so that a loop shows neither twice.
      for (auto i = std::ssize(cells) - 2; returns && i > 0; --i) cells.push_back(cells[i]);
      add_sequence(text_of(member(tag, "name")), std::move(cells));
    }
  }

  void read_animations(const Json& animations) {
    if (animations.object() == nullptr) return;
    for (const auto& [name, frames] : *animations.object()) {
      const std::string place = "animations." + name;
      if (frames.array() == nullptr || frames.array()->empty()) {
        fail(place, "expected a list of frame names");
        return;
      }
      std::vector<std::size_t> cells;
      for (const Json& frame : *frames.array()) {
        const auto cell = cells_by_name_.find(text_of(frame));
        if (cell == cells_by_name_.end()) {
          fail(place, fmt::format("there is no frame named {}", format_json_line(frame)));
          return;
        }
        cells.push_back(cell->second);
      }
      add_sequence(name, std::move(cells));
    }
  }

  void find_image(const std::string& stated) {
    if (auto image = locate_image(file_, stated)) {
      sheet_.image_file = std::move(*image);
      return;
    }
    fail("meta.image",
         fmt::format("cannot find the sheet's picture \"{}\", nor {}.png beside this file", stated,
                     file_.stem().string()),
         ErrorCode::not_found);
  }

  fs::path file_;
  Sheet sheet_;
  std::map<std::string, std::size_t> cells_by_name_;
  std::set<std::string> names_;
  std::optional<Error> fault_;
};

}  // namespace

Result<Sheet> read_sheet(const fs::path& file) {
  const auto json = read_json(DiskSource({}), file.string(), RepeatedFields::keep);
  if (!json) return json.error();
  return SheetReader(file).read(*json);
}

std::optional<fs::path> find_sheet_image(const fs::path& file) {
  const auto json = read_json(DiskSource({}), file.string(), RepeatedFields::keep);
  return locate_image(file, json ? stated_image(*json) : "");
}

}  // namespace flipbook::core::importer
