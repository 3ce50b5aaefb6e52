#include "importer/upkeep/recolor.hpp"

#include <algorithm>
#include <atomic>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/write/png/png_writer.hpp"
#include "importer/crew.hpp"
#include "importer/destination.hpp"
#include "importer/footage/digest.hpp"
#include "importer/scenes.hpp"
#include "importer/store/draft.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

std::string path_in(const StoredClip& stored, const std::string& name) {
  return *project_path(folder_of_clip(stored.id), name);
}

Result<StoredClip> find_original(const RecolorRequest& request) {
  for (const std::string& id : {request.original, request.id}) {
    const Status valid =
        id == request.id ? check_new_id(name_of_clip(id)) : check_id(name_of_clip(id));
    if (!valid) return usage_error(valid.error().message);
  }
  if (locale_in(request.id) != locale_in(request.original))
    return usage_error("the copy goes beside its original, so give it one name, not a path");
  if (fs::path(request.id) == fs::path(request.original))
    return usage_error("the copy needs an --id of its own");
  StoredClip original = inspect_clip(request.root, request.original);
  if (original.state == ClipState::absent || original.state == ClipState::unreadable) {
    return original.reason;
  }
  return original;
}

Result<ClipSource> source_of_copy(const RecolorRequest& request, const StoredClip& original,
                                  const Observer& observer) {
  std::vector<fs::path> files;
  const fs::path description = request.root / path_in(original, clip_file);
  if (std::error_code ignored; fs::exists(description, ignored)) files.push_back(description);
  for (const std::string& name : frame_files(original.clip)) {
    files.push_back(request.root / path_in(original, name));
  }
  if (original.clip.audio) files.push_back(request.root / path_in(original, *original.clip.audio));
  const auto hash = hash_files(files, observer);
  if (!hash) return hash.error();
  const Recolouring& how = request.recolouring;
  const Json::Object options{{"color", format_color(how.from)},
                             {"with", format_color(how.to)},
                             {"tolerance", how.tolerance},
                             {"blend", how.blend}};
  return ClipSource{join_path("..", name_of_clip(original.id)), *hash,
                    original.clip.source ? original.clip.source->from : Time(0),
                    Json::Object{{"recolor", options}}};
}

// Fills in the copy's frames and its alpha.
Status recolour_frames(const RecolorRequest& request, const StoredClip& original, Draft& draft,
                       Clip& copy, const Observer& observer) {
  const DiskSource disk(request.root);
  Diagnostics found;
  const auto clip = open_clip(disk, folder_of_clip(original.id), found);
  if (!clip) return found.errors.front();
  std::vector<std::string> files;  // by picture, each named after the first frame that shows it
  for (std::size_t i = 0; const std::size_t picture : clip->picture_of) {
    if (picture == files.size()) files.push_back(frame_file(i));
    copy.frames.push_back({files[picture], original.clip.frames.at(i++).duration});
  }
  std::atomic<bool> matched = false;
  std::atomic<bool> alpha = false;
  Crew crew(files.size(), request.id, observer);
  Status done = crew.run(usable_threads(request.threads), [&]() -> Status {
    ImageReader reader;
    Image image;
    Planes picture;
    PngWriter writer;
    while (const auto job = crew.take()) {
      if (Status read = clip->reader->read(*job, reader, image); !read) return read;
      if (recolour(image, request.recolouring)) matched = true;
      picture.assign(image);
      tidy_alpha(picture);
      if (picture.has_alpha()) alpha = true;
      if (Status written = draft.write(files[*job], writer.encode(picture)); !written)
        return written;
    }
    return {};
  });
  copy.alpha = alpha;
  if (done && !matched) {
    observer.warn({.file = folder_of_clip(original.id),
                   .message = fmt::format("no pixel is within {} of {}, so the copy is no "
                                          "different; try a higher --tolerance",
                                          request.recolouring.tolerance + request.recolouring.blend,
                                          format_color(request.recolouring.from))});
  }
  return done;
}

Status write_copy(const RecolorRequest& request, const StoredClip& original,
                  const ClipSource& source, const Observer& observer) {
  const ClipSummary summary = summarise(request.root, original);
  Clip copy{.width = summary.size.width,
            .height = summary.size.height,
            .fps = original.clip.fps,
            .stream = original.clip.stream,
            .source = source};
  Draft draft(request.root, request.id);
  if (Status opened = draft.open(); !opened) return opened;
  if (Status made = recolour_frames(request, original, draft, copy, observer); !made) return made;
  if (original.clip.audio) {
    const fs::path sound = request.root / path_in(original, *original.clip.audio);
    copy.audio = "audio" + sound.extension().string();
    std::error_code failure;
    fs::copy_file(sound, draft.path_of(*copy.audio), failure);
    if (failure) return system_error(folder_of_clip(request.id), "copy the sound", failure);
  }
  std::vector<CaptionTrack> captions;
  for (const auto& [language, lines] : original.clip.captions)
    captions.push_back({language, lines, checksum_of(lines)});
  std::optional<Clip> replaced;
  const auto allow = [&](const StoredClip& stored) {
    if (stored.state == ClipState::baked) replaced = stored.clip;
    return check_replaceable(request.root, stored, source, request.force);
  };
  Status committed = draft.commit(copy, captions, allow, observer);
  if (committed && replaced)
    review_scenes(request.root, std::string(name_of_clip(request.id)), *replaced, copy, observer);
  return committed;
}

}  // namespace

bool recolour(Image& image, const Recolouring& how) {
  const int span = how.blend + 1;
  const std::span<std::uint8_t> bytes = image.bytes();
  bool matched = false;
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    std::uint8_t* pixel = &bytes[at];
    const int distance = std::max({std::abs(pixel[0] - how.from.r), std::abs(pixel[1] - how.from.g),
                                   std::abs(pixel[2] - how.from.b)});
    const int weight = std::min(span, how.tolerance + span - distance);
    if (weight <= 0 || pixel[3] == 0) continue;
    matched = true;
    const auto mix = [&](int old, int wanted) {
      return static_cast<std::uint8_t>((old * (span - weight) + wanted * weight + span / 2) / span);
    };
    pixel[3] = mix(pixel[3], (pixel[3] * how.to.a + 127) / 255);
    if (how.to.a == 0) continue;  // mixing in an unseen colour would darken the edge
    pixel[0] = mix(pixel[0], how.to.r);
    pixel[1] = mix(pixel[1], how.to.g);
    pixel[2] = mix(pixel[2], how.to.b);
  }
  image.opaque = image.opaque && how.to.a == 255;
  return matched;
}

Result<ImportReport> recolor_clip(const RecolorRequest& request, const Observer& observer) {
  clear_abandoned_drafts(request.root);
  const auto original = find_original(request);
  if (!original) return original.error();
  const auto source = source_of_copy(request, *original, observer);
  if (!source) return source.error();
  const StoredClip old = inspect_clip(request.root, request.id);
  if (Status free = check_replaceable(request.root, old, *source, request.force); !free) {
    return free.error();
  }
  const bool current = !request.force && is_up_to_date(request.root, old, *source);
  if (!current) {
    if (Status made = write_copy(request, *original, *source, observer); !made) return made.error();
  }
  const StoredClip copy = inspect_clip(request.root, request.id);
  if (copy.state != ClipState::baked) return copy.reason;
  const ClipSummary summary = summarise(request.root, copy);
  return ImportReport{current ? ImportOutcome::up_to_date : ImportOutcome::baked,
                      summary,
                      free_bytes(request.root / "clips").value_or(0),
                      summary.size,
                      summary.fps,
                      summary.length};
}

std::optional<Result<RecolorRequest>> recorded_recolouring(const fs::path& root,
                                                           const StoredClip& stored) {
  const Json* options = stored.clip.source->options.find("recolor");
  if (options == nullptr) return std::nullopt;
  const auto colour = [&](std::string_view key) { return parse_color((*options)[key].text()); };
  const auto distance = [&](std::string_view key) {
    const Json* value = options->find(key);
    return value != nullptr ? parse_whole(format_json_line(*value), 0, 255) : 0;
  };
  if (!colour("color") || !colour("with") || !distance("tolerance") || !distance("blend")) {
    return Error{ErrorCode::invalid, path_in(stored, clip_file), "source.options.recolor",
                 "expected colours in color and with, and 0 to 255 in tolerance and blend"};
  }
  return RecolorRequest{
      root,
      id_in_locale(locale_in(stored.id), file_name(stored.clip.source->file)),
      stored.id,
      {*colour("color"), *colour("with"), *distance("tolerance"), *distance("blend")}};
}

Result<bool> is_copy_current(const RecolorRequest& request, const Observer& observer) {
  const auto original = find_original(request);
  if (!original) return original.error();
  const auto source = source_of_copy(request, *original, observer);
  if (!source) return source.error();
  return is_up_to_date(request.root, inspect_clip(request.root, request.id), *source);
}

}  // namespace flipbook::core::importer
