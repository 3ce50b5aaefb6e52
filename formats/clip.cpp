#include "formats/clip.hpp"

#include <cmath>
#include <map>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/base/sort.hpp"
#include "formats/record.hpp"

namespace flipbook::core {
namespace codec {
namespace {

Codec<std::string> clip_path() {
  return checked(text(), [](const std::string& path, Reader& reader) {
    const auto joined = project_path(parent_path(reader.file()), path);
    if (!joined) reader.error(joined.error().message);
  });
}

Codec<FrameRate> rate() {
  return {{Kind::rate, 0.001, 1000}, [](const Json& json, FrameRate& value, Reader& reader) {
            const auto given = json.number()   ? make_rate(*json.number())
                               : json.string() ? parse_rate(*json.string())
                                               : std::nullopt;
            if (!given)
              return reader.expected(R"(a rate up to 1000, like 24 or "30000/1001")", json);
            value = *given;
          }};
}

Codec<Json> object() {
  return {{Kind::object}, [](const Json& json, Json& value, Reader& reader) {
            if (!json.object()) return reader.expected("an object", json);
            value = json;
          }};
}

Codec<ClipFrame> frame_codec() {
  const auto lasting = checked(milliseconds(), [](Time time, Reader& reader) {
    if (time == Time::zero()) reader.error("a frame must last longer than 0 ms");
  });
  return shorthand<ClipFrame>({
      {"sprite", &ClipFrame::sprite, clip_path(), "The image file.", Presence::required},
      {"ms", &ClipFrame::duration, optional(lasting), "How long it shows; else 1/fps."},
  });
}

Codec<Caption> caption_codec() {
  return record<Caption>({
      {"in", &Caption::in, milliseconds(), "When it appears, in the clip's time.",
       Presence::required},
      {"out", &Caption::out, milliseconds(), "When it is gone.", Presence::required},
      {"text", &Caption::text, text(), "Plain text.", Presence::required},
  });
}

Codec<ClipSource> source_codec() {
  return record<ClipSource>({
      {"file", &ClipSource::file, text(), "The footage, relative to the clip's folder.",
       Presence::required},
      {"hash", &ClipSource::hash, text(), "Of the footage's content.", Presence::stated},
      {"from", &ClipSource::from, milliseconds(), "The source time of frame 0.", Presence::stated},
      {"options", &ClipSource::options, object(), "The options it was baked with.",
       Presence::stated},
  });
}

Codec<PackedPictures> packed_codec() {
  return record<PackedPictures>({
      {"file", &PackedPictures::file, clip_path(), "It holds every picture.", Presence::required},
      {"from", &PackedPictures::from, milliseconds(), "The source time of frame 0."},
  });
}

}  // namespace

const Shape& clip_shape() {
  static const auto instance = record<Clip>({
      version(Presence::stated),
      {"width", &Clip::width, image_side(), "In pixels; else the first frame's.", Presence::stated},
      {"height", &Clip::height, image_side(), "In pixels; else the first frame's.",
       Presence::stated},
      {"alpha", &Clip::alpha, boolean(), "Whether any pixel is not opaque.", Presence::stated},
      {"fps", &Clip::fps, rate(), "Frames a second; else 24.", Presence::stated},
      {"frames", &Clip::frames, list(frame_codec()), "One entry a frame.", Presence::required},
      {"audio", &Clip::audio, optional(clip_path()), "The clip's sound."},
      {"stream", &Clip::stream, boolean(), "Keep only a window of frames in memory.",
       Presence::stated},
      {"captions", &Clip::captions, named(list(caption_codec())), "By language."},
      {"source", &Clip::source, optional(source_codec()), "How to bake the clip again."},
      {"packed", &Clip::packed, optional(packed_codec()), "Only in a pack."},
  });
  return instance;
}

}  // namespace codec

namespace {

std::string too_many_frames(std::size_t count) {
  return fmt::format("{} frames are past the limit of 1,000,000 frames a clip", count);
}

void check_clip(const Clip& clip, Reader& reader) {
  if (reader.error_count() > 0) return;
  const Reader::Step step(reader, "frames");
  if (clip.frames.empty()) return reader.error("a clip needs at least one frame");
  if (std::ssize(clip.frames) > max_clip_frames) {
    return reader.error(too_many_frames(clip.frames.size()), ErrorCode::limit);
  }
  double seconds = 0;  // not a Time, which this sum could overflow
  for (const ClipFrame& frame : clip.frames) {
    seconds += frame.duration ? to_seconds(*frame.duration) : 1 / clip.fps.per_second();
  }
  if (seconds > to_seconds(max_scene_duration) + 1) {
    reader.error("the clip is longer than the limit of 24 hours", ErrorCode::limit);
  }
}

Result<Clip> read_image_folder(const FileSource& files, const std::string& folder) {
  std::vector<std::string> names = files.list(folder);
  if (names.empty()) return Error{ErrorCode::not_found, folder, "", "no such clip"};
  std::erase_if(names,
                [](const auto& name) { return name.starts_with('.') || !is_image_name(name); });
  if (names.empty()) {
    return Error{ErrorCode::invalid, folder, "", "the folder has no clip.json and no images"};
  }
  if (std::ssize(names) > max_clip_frames) {
    return Error{ErrorCode::limit, folder, "", too_many_frames(names.size())};
  }
  heap_sort(names, natural_less);
  Clip clip;
  for (std::string& name : names) clip.frames.push_back({std::move(name)});
  return clip;
}

}  // namespace

std::optional<Clip> read_clip(const FileSource& files, const std::string& folder,
                              Diagnostics& diagnostics) {
  const std::string path = join_path(folder, "clip.json");
  auto json = read_json(files, path);
  if (json || json.error().code != ErrorCode::not_found) {
    return codec::read_document<Clip>(std::move(json), path, codec::clip_shape(), diagnostics,
                                      check_clip);
  }
  auto clip = read_image_folder(files, folder);
  if (clip) return std::move(*clip);
  diagnostics.errors.push_back(clip.error());
  return std::nullopt;
}

std::vector<std::string> caption_lids(std::string_view clip_id, std::span<const Caption> captions) {
  std::vector<std::string> lids;
  lids.reserve(captions.size());
  std::map<std::int64_t, int> starts;
  for (const Caption& caption : captions) {
    const std::int64_t start = std::llround(to_ms(caption.in));
    lids.push_back(fmt::format("captions.{}.{}", clip_id, start));
    if (const int count = ++starts[start]; count > 1) lids.back() += fmt::format(".{}", count);
  }
  return lids;
}

std::vector<Time> frame_starts(const Clip& clip) {
  std::vector<Time> starts{Time::zero()};
  starts.reserve(clip.frames.size() + 1);
  Time stated{};
  std::int64_t regular = 0;
  for (const ClipFrame& frame : clip.frames) {
    if (frame.duration) {
      stated += *frame.duration;
    } else {
      ++regular;
    }
    starts.push_back(stated + clip.fps.start_of(regular));
  }
  return starts;
}

bool is_image_name(std::string_view name) {
  const std::string extension = to_lower(file_name(name).substr(file_stem(name).size()));
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg" ||
         extension == ".bmp" || extension == ".tga";
}

}  // namespace flipbook::core
