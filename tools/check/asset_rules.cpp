// Frames, sounds, fonts and shaders that are missing, damaged or spelt in the wrong case.
#include <algorithm>
#include <cmath>
#include <mutex>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "player/audio/decoder.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/engine/targets.hpp"
#include "player/platform/executor.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

constexpr std::size_t most_listed_frames = 3;  // a clip's other faults are only counted

// By the index of the file.
struct FrameFindings {
  std::map<std::size_t, Error> faults;  // why it cannot be decoded
  std::map<std::size_t, Flaws> flaws;
};

FrameFindings decode_all(const Inspection& inspection, const Sequence& clip) {
  const std::size_t count = clip.reader->count;
  FrameFindings found;
  std::size_t next = 0;
  std::mutex mutex;  // for those two, and the progress
  Executor::run_together(std::min<std::size_t>(core_count(), count), [&] {
    ImageReader scratch;
    Image image;
    for (std::unique_lock lock(mutex); next < count;) {
      const std::size_t i = next++;
      lock.unlock();
      const Status decoded = clip.reader->read(i, scratch, image);
      lock.lock();
      if (!decoded) found.faults.emplace(i, decoded.error());
      if (decoded && !scratch.flaws().empty()) found.flaws.emplace(i, scratch.flaws());
      inspection.options.progress(clip.path, std::int64_t(next - 1), std::int64_t(count));
    }
  });
  return found;
}

// One program wrote a clip's files, so they tend to share a flaw. Each is reported once.
void report_flaws(Inspection& inspection, const Sequence& clip,
                  const std::map<std::size_t, Flaws>& flaws) {
  std::map<std::string, std::vector<std::size_t>> files_with;
  for (const auto& [file, its_flaws] : flaws) {
    for (const std::string& flaw : its_flaws) files_with[flaw].push_back(file);
  }
  for (const auto& [flaw, files] : files_with) {
    const std::string others =
        files.size() > 1 ? fmt::format(" ({} files of this clip are like this)", files.size()) : "";
    inspection.warning({.file = clip.reader->name(files.front()), .message = flaw + others});
  }
}

void report_frames(Inspection& inspection, const Sequence& clip) {
  const std::string listing = join_path(clip.path, "clip.json");
  const auto [faults, flaws] = inspection.deep ? decode_all(inspection, clip) : FrameFindings();
  report_flaws(inspection, clip, flaws);
  // Listing a long clip's folder after every edit would be felt.
  const std::size_t examined = inspection.deep ? clip.picture_of.size() : 1;
  std::size_t count = 0;
  std::vector<bool> seen(clip.reader->count);
  for (std::size_t frame = 0; frame < examined; ++frame) {
    const std::size_t file = clip.picture_of[frame];
    if (seen[file]) continue;
    seen[file] = true;
    const std::string path = clip.reader->name(file);
    const auto fault = faults.find(file);
    const bool damaged = fault != faults.end() && fault->second.code != ErrorCode::not_found;
    const Place place{listing, fmt::format("frames[{}]", frame)};
    if (count >= most_listed_frames) {
      count += fault != faults.end() ? 1 : 0;
    } else if (damaged) {
      inspection.error(fault->second);
      ++count;
    } else if (path != clip.path && !inspection.check_case(path, place)) {
      ++count;
    } else if (!clip.reader->find(file)) {
      inspection.error(place.fault(path + " is missing", ErrorCode::not_found));
      ++count;
    }
  }
  if (count <= most_listed_frames) return;
  inspection.error(
      {ErrorCode::invalid, listing, "frames",
       fmt::format("{} of its {} pictures are missing or damaged", count, clip.reader->count)});
}

}  // namespace

void check_scene_paths(Inspection& inspection, const SceneView& view) {
  for (const PlacedTrack& placed : view.tracks) {
    const Place& place = placed.place;
    if (const auto* sprite = std::get_if<SpriteTrack>(&placed.track)) {
      sprite->clip.empty() ? inspection.check_case(sprite->image, place / "image")
                           : inspection.check_case(clip_folder(sprite->clip), place / "clip");
    } else if (const auto* audio = std::get_if<AudioTrack>(&placed.track)) {
      inspection.check_case(audio->src, place / "src");
    } else if (const auto* nest = std::get_if<SceneTrack>(&placed.track)) {
      inspection.check_case(scene_file(nest->scene), place / "scene");
    }
  }
}

void check_frames(Inspection& inspection, const Sequence& clip) {
  inspection.examine_once("frames " + clip.path, [&] { report_frames(inspection, clip); });
}

bool has_checked_frames(const Inspection& inspection, const std::string& clip_path) {
  return inspection.was_examined("frames " + clip_path);
}

void check_sound(Inspection& inspection, const std::string& named) {
  const std::string path = inspection.stand_in(named);
  if (!inspection.deep || !file_exists(inspection.files, path)) return;
  inspection.examine_once("sound " + path, [&] {
    auto decoder = Decoder::open(inspection.files, path);
    if (!decoder) return inspection.error(decoder.error());
    std::vector<float> chunk(1 << 15);
    float peak = 0;
    std::int64_t done = 0;
    for (std::int64_t count = 1; count > 0; done += count) {
      const auto read = decoder->read(done, chunk);
      if (!read) return inspection.error(read.error());
      count = *read;
      for (const float sample : std::span(chunk).first(2 * count))
        peak = std::max(peak, std::abs(sample));
    }
    inspection.sound_peaks[path] = peak;
    if (const auto loop = decoder->loop_points(done); !loop) inspection.warning(loop.error());
  });
}

bool check_font(Inspection& inspection, const std::string& named, const Place& place) {
  const std::string path = inspection.stand_in(named);
  return inspection.check_exists(named, "font", place) &&
         inspection.examine_once("font " + path, [&] {
           const auto fonts = load_fonts(inspection.files, {&path, 1}, {});
           if (!fonts) return inspection.error(fonts.error());
           inspection.add({.warnings = (*fonts)->warnings()});
         });
}

void check_preset(Inspection& inspection, const Preset& preset) {
  if (!inspection.options.compile || !without_locale(preset.file).starts_with("fx/")) return;
  inspection.examine_once("shader " + preset.file, [&] {
    if (const Status compiled = inspection.options.compile(preset); !compiled)
      inspection.error(compiled.error());
  });
}

void check_assets(Inspection& inspection, const Timeline& timeline) {
  for (const Sequence& clip : timeline.sequences) {
    check_frames(inspection, clip);
    inspection.stand_in(clip.path);
  }
  for (const auto& nested : timeline.nested) inspection.stand_in(nested->file);
  for (const std::string& font : timeline.markup_fonts) inspection.stand_in(font);
  const auto check_effect = [&](const Preset& preset) {
    check_preset(inspection, preset);
    inspection.stand_in(preset.file);
  };
  for (const TimelineLayer* layer : timeline.all_layers()) {
    if (const auto* fx = std::get_if<FxLayer>(&layer->content)) {
      check_effect(*fx->effect.preset);
    } else if (const auto& finish = layer->visual()->finish) {
      for (const EffectLook& effect : finish->effects) check_effect(*effect.preset);
    }
  }
  std::set<std::string_view> heard;
  for (const TimedCommand& cue : timeline.cues) {
    const SoundSpec* sound = cue.command->sound();
    if (sound && heard.insert(sound->src).second) check_sound(inspection, sound->src);
  }
}

void check_style_fonts(Inspection& inspection, const SceneView& view) {
  for (const PlacedTrack& placed : view.tracks) {
    const auto* text = std::get_if<TextTrack>(&placed.track);
    if (text && !text->style.font.empty())
      check_font(inspection, text->style.font, placed.place / "style.font");
  }
}

}  // namespace flipbook::core
