// Sounds that add up to more than full scale. Only stretches that might are really mixed.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "player/audio/mixer.hpp"
#include "player/director/soundtrack.hpp"
#include "player/timeline/sound_course.hpp"
#include "tools/check/outcomes.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

constexpr double clipping_level = 1.005;  // 0.04 dB over, so that rounding is not a finding
constexpr Time ring_on = 10s;             // how far past the end it listens

using Stretches = std::vector<std::pair<Time, Time>>;

// The token of one sound, and the most that it can add to the mix.
struct Contribution {
  const TimedCommand* cue = nullptr;
  const SoundSpec* sound = nullptr;
  Time start{};
  Time end{};
  double ceiling = 0;
  std::optional<StopVoice> stop;  // of MUSIC
};

bool stays(const Timeline& timeline) {
  return timeline.end_mode == EndMode::hold || timeline.keep_music;
}

// An ease may overshoot its keyframes.
double loudest_volume(const Command& command) {
  constexpr int samples = 32;
  double loudest = command.sound()->volume;
  const Curve* curve = command.envelope.curve.get();
  for (std::size_t i = 1; curve && i < curve->keys().size(); ++i) {
    const Curve::Key& from = curve->keys()[i - 1];
    const double rise = curve->keys()[i].value - from.value;
    for (int k = 1; k < samples && from.ease.curve != Ease::Curve::linear; ++k)
      loudest = std::max(loudest, from.value + rise * apply_ease(from.ease, 1.0 * k / samples));
  }
  return loudest;
}

std::vector<Contribution> contributions_of(const Inspection& inspection, const Timeline& timeline) {
  std::vector<Contribution> all;
  std::map<const Command*, double> volumes;
  std::optional<std::size_t> music;
  const auto stop = [&](std::size_t index, Time at, Time fade) {
    all[index].stop = StopVoice{0, at, fade};
    all[index].end = std::min(all[index].end, at + fade);
  };
  for (const TimedCommand& cue : timeline.cues) {
    const Command& command = *cue.command;
    const SoundSpec* sound = command.sound();
    const auto* silence = std::get_if<StopMusic>(&command.action);
    const bool is_music = sound && !is_booked(command);
    if (music && (silence || is_music))
      stop(*std::exchange(music, std::nullopt), cue.time, silence ? silence->fade : sound->fade_in);
    const auto peak =
        sound ? inspection.sound_peaks.find(sound->file()) : inspection.sound_peaks.end();
    if (peak == inspection.sound_peaks.end()) continue;
    if (!volumes.contains(&command)) volumes[&command] = loudest_volume(command);
    // A lossy file decodes a little over full scale, which no mix is to blame for.
    all.push_back({&cue, sound, cue.time,
                   std::min(cue.time + cue.sound_length, timeline.duration + ring_on),
                   volumes[&command] * std::min(peak->second, 1.0F)});
    if (is_music) music = all.size() - 1;
    if (!stays(timeline) && !std::holds_alternative<PlaySound>(command.action))
      stop(all.size() - 1, timeline.duration, is_music ? sound->fade_in : sound->fade_out);
  }
  return all;
}

// Where the ceilings of the sounds that play add up to too much.
Stretches risky_stretches(const std::vector<Contribution>& all) {
  std::map<Time, double> steps;
  for (const Contribution& each : all) {
    steps[each.start] += each.ceiling;
    steps[each.end] -= each.ceiling;
  }
  Stretches stretches;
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

Peak loudest_sample(Mixer& mixer, const Stretches& stretches) {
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

// Plays the scene as the director would, with that many laps.
Result<Peak> peak_of_mix(const Inspection& inspection, const Timeline& timeline,
                         const std::vector<Contribution>& all, std::int64_t laps,
                         const Stretches& stretches) {
  if (stretches.empty()) return Peak();
  const Time lapped = timeline.loop ? timeline.loop->period() * laps : Time();
  const auto later = [&](Time time) {
    return timeline.loop && time >= timeline.loop->to ? time + lapped : time;
  };
  std::vector<std::pair<StartVoice, std::optional<StopVoice>>> voices;
  for (const TimedSound& sound : timeline.sounds) {
    const std::shared_ptr<const Timeline> borrowed(std::shared_ptr<void>(), &timeline);
    const auto voice = voice_for({borrowed, &sound, {.laps = laps}});
    if (!voice || !inspection.sound_peaks.contains(voice->sound.file())) continue;
    const StopVoice stop{0, timeline.duration, voice->sound.at_speed(voice->sound.fade_out)};
    const bool goes_on =
        timeline.end_mode == EndMode::hold || sound.kept || sound.kind == TimedSound::Kind::cue;
    voices.emplace_back(*voice, goes_on ? std::nullopt : std::optional(stop));
  }
  for (const Contribution& each : all) {
    if (!is_booked(*each.cue->command))
      voices.emplace_back(StartVoice{0, later(each.start), each.cue->played, *each.sound},
                          each.stop);
  }

  Mixer mixer;
  std::map<std::string, std::shared_ptr<const Sound>> sounds;
  for (VoiceId id = 0; auto& [start, stop] : voices) {
    auto& sound = sounds[start.sound.file()];
    if (!sound) {
      const auto loaded = load_sound(inspection.options.files, start.sound.file());
      if (!loaded) return loaded.error();
      sound = *loaded;
    }
    start.voice = ++id;
    mixer.start(start, sound);
    if (stop) mixer.stop({id, later(stop->at), stop->fade});
  }
  return loudest_sample(mixer, stretches);
}

// In the second lap, what rings over the seam meets what starts again.
Result<Peak> peak_of_second_lap(const Inspection& inspection, const Timeline& timeline,
                                const std::vector<Contribution>& all, const Lap& loop) {
  double ceiling = 0;
  for (const Contribution& each : all) {
    if (each.start < loop.to && each.end > loop.from) ceiling += each.ceiling;
  }
  if (ceiling <= clipping_level) return Peak();
  const Time end = loop.to + std::min<Time>(loop.period(), 6 * ring_on);
  return peak_of_mix(inspection, timeline, all, 1, {{loop.to, end}});
}

// The track or cue that starts `culprit`.
std::string place_of(const SceneView& view, const Contribution& culprit, const Project& project) {
  const auto starts_it = [&](const std::string& src, const TimePoint& at) {
    return src == culprit.sound->src && std::max(view.times(at), Time()) == culprit.start;
  };
  const SceneClock& nest = view.timeline.nests[culprit.cue->nest].clock;
  for (const PlacedTrack& placed : view.tracks) {
    const auto* scene = placed.layer_as<SceneLayer>();
    if (scene && scene->clock.scene == nest.scene && scene->clock.start == nest.start)
      return placed.place.path;
    if (nest.scene) continue;
    const auto* audio = std::get_if<AudioTrack>(&placed.track);
    if (audio && !audio->muted && starts_it(audio->src, audio->at) &&
        (audio->vol == culprit.sound->volume || !audio->keyframes.empty()))
      return placed.place.path;
    const auto* sprite = placed.layer_as<SpriteLayer>();
    if (sprite && std::get<SpriteTrack>(placed.track).sound &&
        view.timeline.sequences[sprite->clock.sequence].audio == culprit.sound->src &&
        sprite->clock.window.contains(culprit.start))
      return placed.place.path;
  }
  for (const PlacedToken& token : tokens_of(view)) {
    const auto command = make_command(token.text, project);
    if (token.time && command && command->sound() && starts_it(command->sound()->src, *token.time))
      return token.place.path;
  }
  return "tracks";
}

// True when it has found something. `clause` says in which outcome the scene is this `timeline`.
bool check_peak(Inspection& inspection, const SceneView& view, const Timeline& timeline,
                const std::string& clause) {
  std::vector<Contribution> all = contributions_of(inspection, timeline);
  Result<Peak> found = peak_of_mix(inspection, timeline, all, 0, risky_stretches(all));
  const Lap* lap =
      found && found->level <= clipping_level && timeline.loop ? &*timeline.loop : nullptr;
  if (lap) found = peak_of_second_lap(inspection, timeline, all, *lap);
  if (!found) {
    inspection.error(found.error());
    return true;
  }
  const Peak peak = *found;
  if (peak.level <= clipping_level) return false;

  const Time time = lap ? peak.time - lap->period() : peak.time;
  const auto is_heard = [&](const Contribution& each) {
    const auto at = [&](Time when) { return when + 1ms >= each.start && when <= each.end + 5ms; };
    return at(time) || (lap && each.start < lap->to && at(peak.time));
  };
  std::ranges::stable_sort(all, std::greater(), is_heard);
  const auto heard = std::max<std::ptrdiff_t>(std::ranges::count_if(all, is_heard), 1);
  all.erase(all.begin() + heard, all.end());
  std::ranges::stable_sort(all, std::greater(), &Contribution::ceiling);
  std::string names;
  for (const Contribution& each : std::span(all).first(std::min<std::size_t>(all.size(), 4)))
    names += (names.empty() ? "" : " + ") + each.sound->file();
  inspection.warning(
      {ErrorCode::invalid, view.timeline.file, place_of(view, all[0], inspection.project),
       fmt::format(
           "the mix clips: it peaks {:.1f} dB over full scale at {:.0f} ms{} ({}){}; multiply "
           "the volumes by {:.2f} or less",
           20 * std::log10(peak.level), to_ms(time), lap ? " of the second lap" : "", names, clause,
           std::floor(100 / peak.level) / 100)});
  return true;
}

}  // namespace

void check_mix(Inspection& inspection, const SceneView& view) {
  const Timeline& whole = view.timeline;
  for (const Flags& outcome : outcomes_of(whole, [](const Command& cue) { return cue.sound(); })) {
    const ShutGates shut = shut_in(outcome, whole);
    const auto is_silent = [&](const auto& one) {
      return shut[one.gate] || (one.command->when && !holds_in(outcome, *one.command->when));
    };
    std::optional<Timeline> heard;
    if (!outcome.empty()) {
      heard = whole;
      std::erase_if(heard->cues, is_silent);
      std::erase_if(heard->sounds, is_silent);
    }
    if (check_peak(inspection, view, heard ? *heard : whole, outcome_clause(outcome))) return;
  }
}

}  // namespace flipbook::core
