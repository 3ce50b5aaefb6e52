#include "importer/options.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/core.h>

#include "formats/limits.hpp"
#include "formats/names.hpp"
#include "formats/paths.hpp"
#include "importer/footage/digest.hpp"
#include "importer/store/catalog.hpp"

namespace flipbook::core::importer {
namespace {

constexpr int largest_error = 64;

Error wrong_usage(std::string message) {
  return {.code = ErrorCode::usage, .message = std::move(message)};
}

Error is_not(const std::string& text, std::string_view expected) {
  return wrong_usage(fmt::format("\"{}\" is not {}", text, expected));
}

template <class Field, class T>
Status assign(Field& field, const Result<T>& parsed) {
  if (!parsed) return parsed.error();
  field = *parsed;
  return {};
}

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
Json spelt(auto number) {
  return number;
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
constexpr OptionSpec stream_number(std::string_view name, std::string_view help) {
  return {name, "N", help,
          [](BakeOptions& o, const std::string& text) {
            return assign(o.video.*Field, parse_whole(text, 0, 999));
          },
          [](const BakeOptions& o) { return if_given(o.video.*Field); }};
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
    stream_number<&VideoOptions::video_stream>("video-stream", "Which video stream, from 0"),
    stream_number<&VideoOptions::audio_stream>("audio-stream", "Which audio stream, from 0"),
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
};

std::string as_typed(const Json* value) {
  if (value == nullptr) return "";
  return value->string() != nullptr ? *value->string() : format_json_line(*value);
}

}  // namespace

Result<int> parse_whole(const std::string& text, int least, int most) {
  const auto number = parse_number(text);
  if (number >= least && number <= most && *number == std::floor(*number)) {
    return static_cast<int>(*number);
  }
  return is_not(text, most == INT32_MAX ? fmt::format("a whole number from {} up", least)
                                        : fmt::format("a whole number from {} to {}", least, most));
}

std::span<const OptionSpec> option_specs() {
  return all_options;
}

Status check_options(const BakeOptions& options) {
  if (options.scale && options.width) return wrong_usage("give --scale or --width, not both");
  if (int{options.to.has_value()} + options.duration.has_value() + options.count.has_value() > 1) {
    return wrong_usage("give only one of --count, --to and --duration");
  }
  if (!options.video.audio && options.video.audio_stream) {
    return wrong_usage("give --no-audio or --audio-stream, not both");
  }
  return {};
}

Result<Json> record_options(const BakeOptions& options, const std::filesystem::path& root,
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

Result<BakeOptions> recorded_options(const Json& json, const std::filesystem::path& root,
                                     const std::string& id) {
  BakeOptions options;
  const auto fault = [&](const std::string& place, const std::string& message) {
    return Error{ErrorCode::invalid, join_path(clip_folder(id), "clip.json"), place, message};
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

bool same_options(const Json& a, const Json& b) {
  const Json::Object* first = a.object();
  const Json::Object* second = b.object();
  if (first != nullptr && second != nullptr) {
    return first->size() == second->size() && std::ranges::all_of(*first, [&](const auto& field) {
             const Json* other = b.find(field.first);
             return other != nullptr && same_options(field.second, *other);
           });
  }
  if (a.array() != nullptr && b.array() != nullptr) {
    return std::ranges::equal(*a.array(), *b.array(), same_options);
  }
  return a == b;
}

}  // namespace flipbook::core::importer
