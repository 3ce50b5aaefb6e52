#include "importer/sheets/aseprite_meta.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"

namespace flipbook::core::importer {
namespace {

constexpr int last_aseprite_frame = max_clip_frames - 1;
constexpr int most_passes = 65'535;

// From August 2019 to March 2022, it moved the tags up over the frames that it left out.
bool moves_tags(std::string_view version) {
  const auto between = [&](std::string_view series, int first, int last) {
    int release = 0;
    if (!version.starts_with(series)) return false;
    std::from_chars(version.data() + series.size(), version.data() + version.size(), release);
    return release >= first && release <= last;
  };
  return between("1.2.", 14, 34) || between("1.3-beta", 1, 15);
}

AsepriteTag read_tag(const Json& json, const std::string& place, bool may_be_empty,
                     SheetBuilder& builder) {
  AsepriteTag tag{.name = json["name"].text()};
  tag.from = builder.whole(number_of(json["from"]), place + ".from", 0, last_aseprite_frame);
  tag.to = builder.whole(number_of(json["to"]), place + ".to", tag.from - (may_be_empty ? 1 : 0),
                         last_aseprite_frame);
  const std::string direction = to_lower(json["direction"].text());
  tag.reversed = direction == "reverse" || direction == "pingpong_reverse";
  tag.returns = direction == "pingpong" || direction == "pingpong_reverse";
  if (!tag.reversed && !tag.returns && !direction.empty() && direction != "forward") {
    builder.fail(place + ".direction", "expected forward, reverse, pingpong or pingpong_reverse");
  }
  if (const Json& repeat = json["repeat"]; !repeat.is_null()) {
    tag.passes = builder.whole(number_of(repeat), place + ".repeat", 0, most_passes);
  }
  return tag;
}

std::vector<AsepriteLayer> read_layers(std::span<const Json> list, SheetBuilder& builder) {
  std::set<std::string> groups;
  for (const Json& json : list) groups.insert(json["group"].text());
  std::vector<AsepriteLayer> layers;
  for (const Json& json : list) {
    const std::string place = fmt::format("meta.layers[{}].cels", layers.size());
    AsepriteLayer layer{.name = json["name"].text()};
    const std::string blend = json["blendMode"].text();
    layer.is_group = blend.empty() && groups.contains(layer.name);
    if (const auto known = parse_blend_mode(blend)) {
      layer.blend = *known;
    } else if (!blend.empty()) {
      builder.warn(
          fmt::format(R"(the layer "{}" has the unknown blend mode "{}")", layer.name, blend));
    }
    for (const Json& cel : json["cels"].items()) {
      if (cel.find("zIndex") == nullptr) continue;
      const int frame = builder.whole(number_of(cel["frame"]), place, 0, last_aseprite_frame);
      layer.z_index[frame] = builder.whole(number_of(cel["zIndex"]), place, -32768, 32767);
    }
    layers.push_back(std::move(layer));
  }
  return layers;
}

AsepriteSlice read_slice(const Json& json, const std::string& place, SheetBuilder& builder) {
  AsepriteSlice slice{.name = json["name"].text()};
  for (const Json& key : json["keys"].items()) {
    if (key.find("pivot") == nullptr) continue;
    const auto along = [&](const char* axis) {
      return builder.coordinate(number_of(key["bounds"][axis]), place) +
             builder.coordinate(number_of(key["pivot"][axis]), place);
    };
    const int frame = builder.whole(number_of(key["frame"]), place, 0, last_aseprite_frame);
    slice.pivots[frame] = {along("x"), along("y")};
  }
  return slice;
}

}  // namespace

int AsepriteMeta::last_tagged() const {
  return tags.empty() ? -1 : std::ranges::max(tags, {}, &AsepriteTag::to).to;
}

std::vector<std::size_t> AsepriteMeta::tag_groups(bool nested) const {
  std::vector<std::size_t> groups(tags.size());
  for (std::size_t i = 1; i < tags.size(); ++i) {
    const AsepriteTag& before = tags[i - 1];
    const AsepriteTag& tag = tags[i];
    const bool within =
        nested && tag.from == before.from && tag.to < before.to && tag.name != before.name;
    groups[i] = groups[i - 1] + (tag.from > before.from || within ? 0 : 1);
  }
  return groups;
}

bool names_aseprite(const Json& meta) {
  const std::string app = to_lower(meta["app"].text());
  return app.find("aseprite") != std::string::npos || app.find("libresprite") != std::string::npos;
}

AsepriteMeta read_aseprite_meta(const Json& meta, SheetBuilder& builder) {
  AsepriteMeta read{.signed_by_aseprite = names_aseprite(meta)};
  read.tags_skip_empty_frames = read.signed_by_aseprite && moves_tags(meta["version"].text());
  for (const Json& tag : meta["frameTags"].items()) {
    const std::string place = fmt::format("meta.frameTags[{}]", read.tags.size());
    read.tags.push_back(read_tag(tag, place, read.tags_skip_empty_frames, builder));
  }
  read.layers = read_layers(meta["layers"].items(), builder);
  for (int index = 0; const Json& json : meta["slices"].items()) {
    AsepriteSlice slice = read_slice(json, fmt::format("meta.slices[{}].keys", index++), builder);
    if (!slice.pivots.empty()) read.slices.push_back(std::move(slice));
  }
  return read;
}

}  // namespace flipbook::core::importer
