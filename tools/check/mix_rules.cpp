// Sounds that add up to more than full scale. Only stretches that might are really mixed.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "player/audio/mixer.hpp"
#include "player/director/soundtrack.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

constexpr double clipping_level = 1.005;  // 0.04 dB over, so that rounding is not a finding
constexpr Time ring_on = 10s;             // how far past the end it listens

// One sound of the scene, and the most that it can add to the mix.
struct Contribution {
  const SoundSpec* sound = nullptr;
  Time start{};
  Time end{};
  double ceiling = 0;
  std::optional<StopVoice> stop;
};

std::vector<Contribution> contributions_of(const Inspection& inspection, const Timeline& timeline) {
  const bool stays = timeline.end_mode == EndMode::hold || timeline.keep_music;
  std::vector<Contribution> all;
  std::optional<std::size_t> music;
  const auto stop = [&](std::size_t index, Time at, Time fade) {
    all[index].stop = StopVoice{index + 1, at, fade};
    all[index].end = std::min(all[index].end, at + fade);
  };
  for (const TimedCommand& cue : timeline.cues) {
    const SoundSpec* sound = cue.command.sound();
    const auto* silence = std::get_if<StopMusic>(&cue.command.action);
    const bool is_music = sound && !is_booked(cue.command);
    if (music && (silence || is_music))
      stop(*std::exchange(music, std::nullopt), cue.time, silence ? silence->fade : sound->fade_in);
    const auto peak =
        sound ? inspection.sound_peaks.find(sound->src) : inspection.sound_peaks.end();
    if (peak == inspection.sound_peaks.end()) continue;
    const Time last = timeline.duration + ring_on;
    // A lossy file decodes a little over full scale, which no mix is to blame for.
    all.push_back({sound, cue.time,
                   sound->loop ? last : std::min(cue.time + cue.sound_length, last),
                   sound->volume * std::min(peak->second, 1.0F)});
    if (is_music) music = all.size() - 1;
    if (!stays && !std::holds_alternative<PlaySound>(cue.command.action))
      stop(all.size() - 1, timeline.duration, is_music ? sound->fade_in : sound->fade_out);
  }
  return all;
}

// Where the ceilings of the sounds that play add up to too much.
std::vector<std::pair<Time, Time>> risky_stretches(const std::vector<Contribution>& all) {
  std::map<Time, double> steps;
  for (const Contribution& each : all) {
    steps[each.start] += each.ceiling;
    steps[each.end] -= each.ceiling;
  }
  std::vector<std::pair<Time, Time>> stretches;
  double sum = 0;
  for (const auto& [time, step] : steps) {
    const bool was_risky = sum > clipping_level;
    sum += step;
    if (was_risky) {
      stretches.back().second = time;
    } else if (sum > clipping_level) {
      stretches.emplace_back(time, time);
    }
  }
  return stretches;
}

struct Peak {
  double level = 0;
  Time time{};
};

Peak loudest_sample(Mixer& mixer, const std::vector<std::pair<Time, Time>>& stretches) {
  constexpr std::int64_t block_frames = 4096;
  std::vector<float> block;
  Peak peak;
  for (const auto& [from, to] : stretches) {
    const std::int64_t first = frames_in(from, mixer.rate()), last = frames_in(to, mixer.rate());
    // The mixer fades in after a jump, so it starts a little early.
    for (std::int64_t at = std::max<std::int64_t>(0, first - 2 * declick_frames(mixer.rate()));
         at < last; at += block_frames) {
      block.resize(2 * std::min(block_frames, last - at));
      mixer.mix(at, block);
      for (std::int64_t i = std::max<std::int64_t>(0, 2 * (first - at)); i < std::ssize(block);
           ++i) {
        if (std::abs(block[i]) > peak.level)
          peak = {std::abs(block[i]), FrameRate{mixer.rate(), 1}.start_of(at + i / 2)};
      }
    }
  }
  return peak;
}

// The track or cue that starts `culprit`.
std::string place_of(const SceneView& view, const Contribution& culprit, const Project& project) {
  const auto starts_it = [&](const std::string& src, const TimePoint& at) {
    return src == culprit.sound->src && std::max(view.times(at), Time()) == culprit.start;
  };
  for (const PlacedTrack& placed : view.tracks) {
    const auto* audio = std::get_if<AudioTrack>(&placed.track);
    if (audio && !audio->muted && audio->vol == culprit.sound->volume &&
        starts_it(audio->src, audio->at))
      return placed.place.path;
  }
  for (const PlacedToken& token : tokens_of(view)) {
    const auto command = make_command(token.text, project);
    if (token.time && command && command->sound() && starts_it(command->sound()->src, *token.time))
      return token.place.path;
  }
  return "tracks";
}

}  // namespace

void check_mix(Inspection& inspection, const SceneView& view) {
  std::vector<Contribution> all = contributions_of(inspection, view.timeline);
  const auto stretches = risky_stretches(all);
  if (stretches.empty()) return;

  Mixer mixer;
  std::map<std::string, std::shared_ptr<const Sound>> sounds;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const SoundSpec& spec = *all[i].sound;
    auto& sound = sounds[spec.src];
    if (!sound) {
      const auto loaded = load_sound(inspection.options.files, spec.src);
      if (!loaded) return inspection.error(loaded.error());
      sound = *loaded;
    }
    mixer.start({i + 1, all[i].start, {}, spec}, sound);
    if (all[i].stop) mixer.stop(*all[i].stop);
  }
  const Peak peak = loudest_sample(mixer, stretches);
  if (peak.level <= clipping_level) return;

  std::erase_if(all,
                [&](auto& each) { return peak.time + 1ms < each.start || peak.time > each.end; });
  std::ranges::stable_sort(all, std::greater(), &Contribution::ceiling);
  std::string names;
  for (const Contribution& each : std::span(all).first(std::min<std::size_t>(all.size(), 4)))
    names += (names.empty() ? "" : " + ") + each.sound->src;
  inspection.warning(
      {ErrorCode::invalid, view.timeline.file, place_of(view, all[0], inspection.project),
       fmt::format("the mix clips: it peaks {:.1f} dB over full scale at {:.0f} ms ({}); multiply "
                   "the volumes by {:.2f} or less",
                   20 * std::log10(peak.level), to_ms(peak.time), names,
                   std::floor(100 / peak.level) / 100)});
}

}  // namespace flipbook::core
