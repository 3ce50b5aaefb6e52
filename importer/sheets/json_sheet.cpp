// The JSON that TexturePacker began, and that Aseprite, Phaser, PixiJS and others have added to.
#include <algorithm>
#include <set>
#include <unordered_map>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "importer/sheets/aseprite.hpp"
#include "importer/sheets/files.hpp"
#include "importer/sheets/runs.hpp"

namespace flipbook::core::importer {
namespace {

// Why `json`, which has no frames of ours, is no sheet.
std::optional<std::string> why_no_sheet(const fs::path& file, const Json& json) {
  if (file.filename() == "clip.json" && !json.find("meta") && !json.find("textures")) {
    return "this is a clip already; to bake it again, use sceneimport update";
  }
  if (json.find("pixelorama_version") != nullptr) {
    return fmt::format(
        "Pixelorama's JSON does not say where the frames are; import its picture with --grid {}x{}",
        format_json_line(json["size_x"]), format_json_line(json["size_y"]));
  }
  const Json& frames = json["frames"];
  if (!json["textures"].items().empty() || !frames.items().empty() || !frames.fields().empty())
    return std::nullopt;
  return "this is not an Aseprite or TexturePacker sheet: it lists no \"frames\"";
}

class JsonSheetReader {
 public:
  explicit JsonSheetReader(SheetBuilder& builder) : builder_(builder), sheet_(builder.sheet) {}

  void read() {
    const fs::path named = builder_.file;
    is_new(named);
    read_file_of_pack(named);
    for (std::size_t i = 0; i < packs_.size(); ++i) follow_related(i);
    builder_.file = named;
    if (builder_.fault) return;
    note_other_pages();

    const Json& meta = packs_.front().json["meta"];
    const bool listed = std::ranges::any_of(packs_, [](const Pack& pack) {
      return std::ranges::any_of(pack.json["animations"].fields(),
                                 [](const auto& entry) { return !entry.second.items().empty(); });
    });
    if (packs_.size() == 1 && is_aseprite(meta, sheet_)) {
      add_aseprite_sequences(meta, !listed, builder_);
    } else {
      order_pages();
      add_whole_atlas(builder_);
      if (!listed) add_runs(builder_);
    }
    read_animations();
  }

 private:
  // One JSON file. A multipack has several.
  struct Pack {
    fs::path file;
    Json json;
  };

  bool is_new(const fs::path& file) {
    std::error_code ignored;
    return seen_.insert(fs::weakly_canonical(file, ignored)).second;
  }

  // Whether this is the named page once more, which was copied under another name.
  bool is_copy(const fs::path& file, const Json& json) const {
    const auto picture = locate_picture(file, json["meta"]["image"].text(), true);
    std::error_code ignored;
    return picture && fs::equivalent(*picture, sheet_.pages.front().file, ignored);
  }

  void read_file_of_pack(const fs::path& file) {
    builder_.file = file;
    const auto text = read_sheet_text(file);
    auto json = text ? parse_json(*text, file.string(), RepeatedFields::keep) : text.error();
    if (!json) {
      if (!builder_.fault) builder_.fault = json.error();
      return;
    }
    if (const auto why = why_no_sheet(file, *json)) builder_.fail("", *why);
    if (!packs_.empty() && is_copy(file, *json)) return;
    const std::span<const Json> textures = (*json)["textures"].items();
    if (textures.empty() || json->find("frames") != nullptr) {
      read_page((*json)["meta"], "meta.", (*json)["frames"], "frames", true);
    } else {
      for (int index = 0; const Json& texture : textures) {
        const std::string place = fmt::format("textures[{}].", index++);
        read_page(texture, place, texture["frames"], place + "frames", textures.size() == 1);
      }
    }
    if (sheet_.frames.empty()) builder_.fail("", "the sheet lists no frames");
    packs_.push_back({file, std::move(*json)});
  }

  void follow_related(std::size_t pack) {
    const fs::path from = packs_[pack].file;
    const Json related = packs_[pack].json["meta"]["related_multi_packs"];
    for (const Json& name : related.items()) {
      const auto file = locate_file(from, name.text());
      if (!file) {
        builder_.file = from;
        builder_.fail("meta.related_multi_packs",
                      fmt::format("cannot find the page {}", format_json_line(name)),
                      ErrorCode::not_found);
      } else if (is_new(*file)) {
        sheet_.files.push_back(*file);
        read_file_of_pack(*file);
      }
    }
  }

  void note_other_pages() {
    std::vector<std::string> others;
    for (const Pack& pack : std::span(packs_).subspan(1))
      others.push_back(pack.file.filename().string());
    if (others.empty()) return;
    builder_.note(
        fmt::format("this is a multipack, so {} {} read with it; one page is enough to name",
                    some_of(others), others.size() == 1 ? "is" : "are"));
  }

  // So that it makes no difference which page was named.
  void order_pages() {
    if (packs_.size() == 1) return;
    std::vector<std::string> names;
    names.reserve(sheet_.pages.size());
    for (const SheetPage& page : sheet_.pages) names.push_back(page.file.filename().string());
    std::ranges::stable_sort(sheet_.frames, [&](const SheetFrame& a, const SheetFrame& b) {
      return natural_less(names[a.cells.front().page], names[b.cells.front().page]);
    });
  }

  void read_page(const Json& about, const std::string& about_place, const Json& frames,
                 const std::string& place, bool sole) {
    builder_.add_page(about["image"].text(), about_place + "image", sole);
    const auto width = number_of(about["size"]["w"]);
    const auto height = number_of(about["size"]["h"]);
    if (std::min(width, height) >= 1 && std::max(width, height) <= max_image_side) {
      sheet_.pages.back().stated_size = {static_cast<int>(*width), static_cast<int>(*height)};
    }
    for (const auto& [name, frame] : frames.fields())
      read_frame(frame, name, fmt::format("{}[\"{}\"]", place, name));
    for (int index = 0; const Json& frame : frames.items()) {
      const std::string own_place = fmt::format("{}[{}]", place, index++);
      if (frame == Json::Object{}) continue;  // ShoeBox ends its list with one
      const Json& name = frame[frame.find("filename") != nullptr ? "filename" : "name"];
      read_frame(frame, name.text(), own_place);
    }
  }

  int pixels(const Json& box, const std::string& place, std::string_view key, int low = 0) {
    return builder_.pixels(number_of(box[key]), fmt::format("{}.{}", place, key), low);
  }

  Size size_in(const Json& box, const std::string& place, int least = 0) {
    return {pixels(box, place, "w", least), pixels(box, place, "h", least)};
  }

  void read_frame(const Json& json, const std::string& name, const std::string& place) {
    SheetFrame frame{.name = name, .cells = {read_cell(json, place)}};
    const Json* untrimmed = json.find("sourceSize");
    Size size = frame.cells.front().packed.size;
    if (untrimmed != nullptr)
      size = size_in(*untrimmed, place + ".sourceSize", size.width > 0 ? 1 : 0);
    frame.size = {std::max(size.width, 1), std::max(size.height, 1)};
    for (const char* key : {"pivot", "anchor"}) {
      const Json& share = json[key];
      if (share.is_null()) continue;
      const auto along = [&](const char* axis, int length) {
        return length * builder_.coordinate(number_of(share[axis]),
                                            fmt::format("{}.{}.{}", place, key, axis));
      };
      frame.pivot = {along("x", frame.size.width), along("y", frame.size.height)};
    }
    if (const Json* duration = json.find("duration")) {
      const auto ms = number_of(*duration);
      if (ms >= 0.001 && ms <= to_ms(max_scene_duration)) {
        frame.duration = from_ms(*ms);
      } else {
        builder_.fail(place + ".duration",
                      "expected milliseconds: more than 0, and at most 24 hours");
      }
    }
    sheet_.frames.push_back(std::move(frame));
  }

  SheetCell read_cell(const Json& json, const std::string& place) {
    const Json& box = json["frame"];
    const std::string box_place = place + ".frame";
    SheetCell cell{.page = sheet_.pages.size() - 1,
                   .packed = {pixels(box, box_place, "x"), pixels(box, box_place, "y"),
                              size_in(box, box_place)},
                   .rotated = json["rotated"] == Json(true),
                   .mesh = read_mesh(json, place)};
    const Json* art = json.find("spriteSourceSize");
    if (art == nullptr) return cell;
    cell.left = pixels(*art, place + ".spriteSourceSize", "x", -max_image_side);
    cell.top = pixels(*art, place + ".spriteSourceSize", "y", -max_image_side);

    // Aseprite counts its inner padding into the rectangle, but not into the size of the art.
    const auto [width, height] = cell.packed.size;
    const double both_sides = width - number_of((*art)["w"]).value_or(width);
    if (both_sides > 0 && both_sides < std::min(width, height) &&
        number_of((*art)["h"]) == height - both_sides) {
      const int padding = static_cast<int>(both_sides) / 2;
      cell.packed = {cell.packed.x + padding,
                     cell.packed.y + padding,
                     {width - 2 * padding, height - 2 * padding}};
    }
    return cell;
  }

  // Of a sprite that was packed as a polygon.
  std::vector<Triangle> read_mesh(const Json& json, const std::string& place) {
    std::vector<Vec2> corners;
    for (const Json& corner : json["verticesUV"].items()) {
      const auto along = [&](std::size_t axis) {
        return builder_.coordinate(element(corner, axis), place + ".verticesUV");
      };
      corners.push_back({along(0), along(1)});
    }
    std::vector<Triangle> mesh;
    if (corners.empty()) return mesh;
    for (const Json& triangle : json["triangles"].items()) {
      const auto corner = [&](std::size_t index) {
        return corners[builder_.whole(element(triangle, index), place + ".triangles", 0,
                                      static_cast<int>(corners.size()) - 1)];
      };
      mesh.push_back({corner(0), corner(1), corner(2)});
    }
    return mesh;
  }

  static std::optional<double> element(const Json& list, std::size_t index) {
    return index < list.items().size() ? number_of(list.items()[index]) : std::nullopt;
  }

  void read_animations() {
    std::unordered_map<std::string, std::size_t> by_name;
    for (std::size_t i = 0; i < sheet_.frames.size(); ++i)
      by_name.emplace(sheet_.frames[i].name, i);
    std::vector<SheetSequence> animations;
    std::map<std::string, std::size_t> on_other_pages;
    for (const Pack& pack : packs_) {
      builder_.file = pack.file;
      const std::size_t before = animations.size();
      for (const auto& [name, names] : pack.json["animations"].fields()) {
        std::vector<std::size_t> frames = find_frames(names, by_name, "animations." + name);
        if (const auto known = on_other_pages.find(name); known != on_other_pages.end()) {
          join_parts(animations[known->second].frames, frames);
        } else {
          animations.push_back({name, std::move(frames)});
        }
      }
      for (std::size_t i = before; i < animations.size(); ++i) {
        on_other_pages.emplace(animations[i].name, i);
      }
    }
    builder_.file = packs_.front().file;
    for (auto& [name, frames] : animations) {
      if (frames.empty())
        builder_.note(fmt::format("the animation \"{}\" is empty, so it gets no clip", name));
      builder_.add_sequence(name, std::move(frames));
    }
  }

  std::vector<std::size_t> find_frames(const Json& names,
                                       const std::unordered_map<std::string, std::size_t>& by_name,
                                       const std::string& place) {
    if (names.array() == nullptr) builder_.fail(place, "expected a list of frame names");
    std::vector<std::size_t> frames;
    for (const Json& name : names.items()) {
      if (const auto frame = by_name.find(name.text()); frame != by_name.end()) {
        frames.push_back(frame->second);
      } else {
        builder_.fail(place, fmt::format("there is no frame named {}", format_json_line(name)));
      }
    }
    return frames;
  }

  // Each page lists either all of an animation, or the frames of it that it holds.
  void join_parts(std::vector<std::size_t>& frames, const std::vector<std::size_t>& more) const {
    const std::set<std::size_t> known(frames.begin(), frames.end());
    const auto is_known = [&](std::size_t frame) { return known.contains(frame); };
    if (frames.empty() || more.empty() || std::ranges::any_of(more, is_known)) {
      if (more.size() > frames.size()) frames = more;
      return;
    }
    frames.insert(frames.end(), more.begin(), more.end());
    std::ranges::stable_sort(frames, [&](std::size_t a, std::size_t b) {
      return natural_less(sheet_.frames[a].name, sheet_.frames[b].name);
    });
  }

  SheetBuilder& builder_;
  Sheet& sheet_;
  std::vector<Pack> packs_;  // the named one comes first
  std::set<fs::path> seen_;
};

}  // namespace

void read_json_sheet(SheetBuilder& builder) {
  JsonSheetReader(builder).read();
}

}  // namespace flipbook::core::importer
