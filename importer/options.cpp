#include "importer/options.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "importer/footage/digest.hpp"
#include "importer/store/catalog.hpp"

namespace flipbook::core::importer {
namespace {

constexpr int largest_error = 64;
constexpr int last_stream = 999;

Result<BakePreset> parse_preset(const std::string& text) {
  for (const BakePreset& preset : bake_presets) {
    if (equal_ignoring_case(text, preset.name)) return preset;
  }
  return is_not(text, "a preset; choose light, balanced or quality");
}

Result<FrameRate> parse_fps(const std::string& text) {
  if (const auto rate = parse_rate(text)) return *rate;
  return is_not(text, "a rate from 0.001 to 1000, such as 12, 29.97 or 30000/1001");
}

Result<double> parse_scale(const std::string& text) {
  if (const auto scale = parse_number(text); scale > 0) return *scale;
  return is_not(text, "a factor above 0, such as 0.5");
}

Result<Region> parse_crop(const std::string& text) {
  Region crop;
  char rest = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): six digits cannot overflow
  const int fields = std::sscanf(to_lower(text).c_str(), "%6dx%6d+%6d+%6d%c", &crop.size.width,
                                 &crop.size.height, &crop.x, &crop.y, &rest);
  if (fields == 4 && std::min(crop.size.width, crop.size.height) > 0 &&
      std::min(crop.x, crop.y) >= 0) {
    return crop;
  }
  return is_not(text, "a region such as 1280x536+0+92 (width x height + left + top)");
}

Result<Size> parse_cell(const std::string& text) {
  const std::size_t cross = text.find_first_of("xX");
  const auto width = parse_whole(text.substr(0, cross), 1, max_image_side);
  const auto height = parse_whole(text.substr(cross + 1), 1, max_image_side);
  if (cross != std::string::npos && width && height) return Size{*width, *height};
  return is_not(text, "a cell's size in pixels, such as 32x48");
}

Result<bool> parse_alpha(const std::string& text) {
  const std::string name = to_lower(text);
  if (name == "premultiplied" || name == "straight") return name == "premultiplied";
  return is_not(text, "a kind of alpha; choose straight or premultiplied");
}

Result<std::vector<int>> parse_streams(const std::string& text) {
  std::vector<int> numbers;
  for (const std::string_view part : split_fields(text, ',')) {
    const auto number = parse_whole(part, 0, last_stream);
    if (!number) return is_not(text, "a stream's number from 0, or several such as 0,1");
    numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  if (std::ranges::adjacent_find(numbers) == numbers.end()) return numbers;
  return usage_error(fmt::format("\"{}\" names a stream twice", text));
}

Result<std::string> parse_encoding(const std::string& text) {
  if (text.empty()) return is_not(text, "an encoding, such as windows-1252");
  return to_lower(text);
}

Result<bool> parse_filter(const std::string& text) {
  const std::string name = to_lower(text);
  if (name == "nearest" || name == "linear") return name == "nearest";
  return is_not(text, "a filter; choose nearest or linear");
}

Result<Deinterlace> parse_deinterlace(const std::string& text) {
  if (equal_ignoring_case(text, "auto")) return Deinterlace::automatic;
  if (equal_ignoring_case(text, "on")) return Deinterlace::on;
  if (equal_ignoring_case(text, "off")) return Deinterlace::off;
  return is_not(text, "one of auto, on and off");
}

Result<std::uint64_t> parse_budget(const std::string& text) {
  auto size = parse_size(text);
  if (size && *size == 0) return is_not(text, "a size above 0");
  return size;
}

Json spelt(const TypedTime& time) {
  return time.frames ? fmt::format("{}f", *time.frames) : fmt::format("{}ms", to_ms(time.time));
}
Json spelt(FrameRate rate) {
  return format_rate(rate);
}
Json spelt(const BakePreset& preset) {
  return preset.name;
}
Json spelt(const Region& crop) {
  return fmt::format("{}x{}+{}+{}", crop.size.width, crop.size.height, crop.x, crop.y);
}
Json spelt(Size size) {
  return fmt::format("{}x{}", size.width, size.height);
}
Json spelt(const auto& plain) {
  return plain;
}

template <class T>
Json if_given(const std::optional<T>& value) {
  return value ? spelt(*value) : Json();
}

template <int Least, int Most>
Result<int> parse_between(const std::string& text) {
  return parse_whole(text, Least, Most);
}

template <auto Field, auto Parse>
constexpr OptionSpec valued(std::string_view name, std::string_view value, std::string_view help) {
  return {name, value, help,
          [](BakeOptions& o, const std::string& text) { return assign(o.*Field, Parse(text)); },
          [](const BakeOptions& o) { return if_given(o.*Field); }};
}

template <auto Field>
constexpr OptionSpec toggle(std::string_view name, std::string_view help) {
  return {name, "", help,
          [](BakeOptions& o, const std::string& text) {
            return assign(o.*Field, Result<bool>(text == "true"));
          },
          [](const BakeOptions& o) { return o.*Field ? Json(true) : Json(); }};
}

using B = BakeOptions;
constexpr OptionSpec all_options[] = {
    valued<&B::preset, parse_preset>(
        "preset", "P", "light (12 fps, 0.5x), balanced (15, 0.75x) or quality (24, 1x)"),
    valued<&B::fps, parse_fps>("fps", "R", "Frames a second (default: the source's, at most 60)"),
    valued<&B::scale, parse_scale>("scale", "F",
                                   "Size factor (default: 1, or less to fit the project's width)"),
    valued<&B::width, parse_between<1, INT32_MAX>>("width", "N", "Width in pixels"),
    valued<&B::crop, parse_crop>("crop", "WxH+X+Y", "Keep this part of the upright picture"),
    {"filter", "NAME", "nearest keeps pixel art sharp; linear is smooth",
     [](B& o, const std::string& text) { return assign(o.nearest, parse_filter(text)); },
     [](const B& o) { return o.nearest ? Json(*o.nearest ? "nearest" : "linear") : Json(); }},
    {"alpha", "KIND", "straight or premultiplied (default: as the file says, else straight)",
     [](B& o, const std::string& text) { return assign(o.premultiplied, parse_alpha(text)); },
     [](const B& o) {
       return o.premultiplied ? Json(*o.premultiplied ? "premultiplied" : "straight") : Json();
     }},
    toggle<&B::dither>("dither", "Keep the gradients of deep footage from showing bands"),
    valued<&B::grid, parse_cell>("grid", "WxH", "Cut a picture into cells of this many pixels"),
    valued<&B::grid_margin, parse_between<0, max_image_side>>("grid-margin", "N",
                                                              "Pixels around the grid"),
    valued<&B::grid_spacing, parse_between<0, max_image_side>>("grid-spacing", "N",
                                                               "Pixels between its cells"),
    valued<&B::from, parse_time>("from", "T", "Start here; 0 is the first picture"),
    valued<&B::to, parse_time>("to", "T", "End here"),
    valued<&B::duration, parse_time>("duration", "T", "End after this long"),
    valued<&B::count, parse_between<1, INT32_MAX>>("count", "N", "End after this many frames"),
    toggle<&B::stream>("stream", "Mark the clip to play from disk, in fixed memory"),
    valued<&B::max_ram, parse_budget>("max-ram", "SIZE",
                                      "Refuse a clip that needs more RAM to play (at most 3GiB)"),
    valued<&B::max_disk, parse_budget>("max-disk", "SIZE", "Refuse a clip that takes more disk"),
    toggle<&B::fit>("fit", "Choose the best rate and scale within the limits"),
    valued<&B::max_error, parse_between<0, largest_error>>(
        "max-error", "N", "Smaller PNGs, with no colour channel off by more than N"),
    toggle<&B::dedupe>("dedupe", "Store a repeated frame once"),
    {"video-stream", "N", "Which video stream, from 0",
     [](B& o, const std::string& text) {
       return assign(o.video.video_stream, parse_whole(text, 0, last_stream));
     },
     [](const B& o) { return if_given(o.video.video_stream); }},
    {"audio-stream", "N[,N...]", "Which audio stream, from 0; several are mixed",
     [](B& o, const std::string& text) {
       return assign(o.video.audio_streams, parse_streams(text));
     },
     [](const B& o) {
       const std::vector<int>& numbers = o.video.audio_streams;
       if (numbers.size() > 1) return Json(fmt::format("{}", fmt::join(numbers, ",")));
       return numbers.empty() ? Json() : Json(numbers.front());
     }},
    {"no-audio", "", "Leave the sound out",
     [](B& o, const std::string& text) {
       return assign(o.video.audio, Result<bool>(text != "true"));
     },
     [](const B& o) { return o.video.audio ? Json() : Json(true); }},
    {"deinterlace", "MODE", "auto (by the file's flags), on or off",
     [](B& o, const std::string& text) {
       return assign(o.video.deinterlace, parse_deinterlace(text));
     },
     [](const B& o) {
       if (o.video.deinterlace == Deinterlace::automatic) return Json();
       return Json(o.video.deinterlace == Deinterlace::on ? "on" : "off");
     }},
    valued<&B::subtitle_encoding, parse_encoding>(
        "subtitle-encoding", "NAME",
        "Of all the subtitle files, such as windows-1252 (default: UTF-8)"),
};

std::string as_typed(const Json* value) {
  if (value == nullptr) return "";
  return value->string() != nullptr ? *value->string() : format_json_line(*value);
}

}  // namespace

std::span<const OptionSpec> option_specs() {
  return all_options;
}

Status check_options(const BakeOptions& options) {
  if (options.scale && options.width) return usage_error("give --scale or --width, not both");
  if (int{options.to.has_value()} + options.duration.has_value() + options.count.has_value() > 1) {
    return usage_error("give only one of --count, --to and --duration");
  }
  if (!options.video.audio && !options.video.audio_streams.empty()) {
    return usage_error("give --no-audio or --audio-stream, not both");
  }
  if (!options.grid && (options.grid_margin || options.grid_spacing)) {
    return usage_error("--grid-margin and --grid-spacing need --grid WxH");
  }
  return {};
}

Result<Json> record_options(const BakeOptions& options, const fs::path& root,
                            const std::string& id) {
  Json json = Json::Object{};
  for (const OptionSpec& spec : all_options) {
    if (Json value = spec.get(options); !value.is_null()) json.set(spec.name, std::move(value));
  }
  if (!options.tag.empty()) json.set("tag", options.tag);
  Json::Array subtitles;
  for (const SubtitleFile& subtitle : options.subtitles) {
    const auto hash = hash_files({&subtitle.file, 1}, {});
    if (!hash) return hash.error();
    subtitles.emplace_back(Json::Object{{"language", subtitle.language},
                                        {"file", record_path(root, id, subtitle.file)},
                                        {"hash", *hash}});
  }
  if (!subtitles.empty()) json.set("subtitles", std::move(subtitles));
  return json;
}

Result<BakeOptions> recorded_options(const Json& json, const fs::path& root,
                                     const std::string& id) {
  BakeOptions options;
  const auto fault = [&](const std::string& place, const std::string& message) {
    return Error{ErrorCode::invalid, join_path(folder_of_clip(id), "clip.json"), place, message};
  };
  for (const auto& [name, value] : *json.object()) {
    const auto* spec = std::ranges::find(all_options, name, &OptionSpec::name);
    if (spec != std::end(all_options)) {
      const Status set = spec->set(options, as_typed(&value));
      if (!set) return fault("source.options." + name, set.error().message);
    } else if (name == "tag") {
      options.tag = as_typed(&value);
    } else if (name == "subtitles" && value.array() != nullptr) {
      for (const Json& entry : *value.array()) {
        options.subtitles.push_back({as_typed(entry.find("language")),
                                     recorded_path(root, id, as_typed(entry.find("file")))});
      }
    } else {
      return fault("source.options." + name, "this version of sceneimport has no such option");
    }
  }
  const Status checked = check_options(options);
  if (!checked) return fault("source.options", checked.error().message);
  return options;
}

}  // namespace flipbook::core::importer
