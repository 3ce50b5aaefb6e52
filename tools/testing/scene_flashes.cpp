#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/write/documents.hpp"
#include "player/timeline/evaluate.hpp"
#include "tools/check/frozen_files.hpp"
#include "tools/check/outcomes.hpp"
#include "tools/testing/flashes.hpp"

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

constexpr Time longest_hold = 2min;
constexpr std::size_t most_trials = 12;     // tracks that are hidden in turn, for one finding
constexpr std::size_t most_explained = 10;  // findings of one target

// Its times stay, because the scene's duration and markers may depend on them.
void hide_track(Scene& scene, std::size_t index) {
  std::visit(
      [](auto& each) {
        if constexpr (requires { each.alpha; }) {
          each.alpha = 0;
          for (Keyframe& key : each.keyframes) key.alpha = 0;
        } else if constexpr (requires { each.opacity; }) {
          each.opacity = 0;
          for (FxKeyframe& key : each.keyframes) key.opacity = 0;
        }
      },
      const_cast<Track&>(*all_tracks(scene)[index].track));
}

// How long a hold or a loop takes to show all that repeats in it, however deep.
Time hold_cycle(const Timeline& timeline) {
  const auto held = [](const Timeline& scene) {
    return scene.loop_from ? to_seconds(scene.duration - *scene.loop_from) : 0;
  };
  double seconds = held(timeline);
  const auto repeats_every = [&](double round, double speed) {
    if (speed != 0) seconds = std::max(seconds, round / std::abs(speed));
  };
  std::vector<double> speeds(timeline.nests.size(), 1);
  for (std::size_t i = 1; i < speeds.size(); ++i) {
    const auto& [clock, parent] = timeline.nests[i];
    speeds[i] = speeds[parent] * clock.speed;
    repeats_every(to_seconds(clock.round()), speeds[i]);
    repeats_every(held(*clock.scene), speeds[i]);
  }
  for (const auto& [clock, nest, gate] : timeline.viewers) {
    repeats_every(clock.passes_a_round() * to_seconds(timeline.sequences[clock.sequence].length()),
                  speeds[nest] * clock.speed);
  }
  return from_ms(1000 * std::min(seconds, to_seconds(longest_hold)));
}

// An effect has its time, so two of these are alike only if their pictures are.
using Drawn = std::pair<std::vector<DrawItem>, std::vector<Effect>>;

Drawn drawn_at(const Timeline& timeline, const ShutGates& shut, const Playhead& playhead) {
  DrawList list;
  evaluate(timeline, playhead, /*captions=*/true, list, {}, nullptr, shut);
  return {std::move(list.items), std::move(list.effects)};
}

// Finds the tracks that change by themselves: without their groups, and without what they hold.
struct ChangeFinder {
  Timeline alone;
  const ShutGates& shut;
  std::vector<Playhead> playheads;
  std::set<const Track*> changing;

  void look_at(const std::vector<Track>& tracks, const std::vector<TimelineLayer>& layers) {
    for (const TimelineLayer& layer : layers) {
      if (is_shut(shut, layer.gate)) continue;
      const auto* group = std::get_if<GroupLayer>(&layer.content);
      alone.layers = {group ? TimelineLayer{.content = GroupLayer{Visual(*group)}} : layer};
      const auto differ = [&](const Playhead& a, const Playhead& b) {
        return drawn_at(alone, shut, a) != drawn_at(alone, shut, b);
      };
      if (std::ranges::adjacent_find(playheads, differ) != playheads.end())
        changing.insert(&tracks[layer.track]);
      if (!group) continue;
      const auto& written = std::get<GroupTrack>(tracks[layer.track]);
      look_at(written.tracks, group->layers);
      if (group->mask) look_at(written.mask, *group->mask);
    }
  }
};

class FlashSearch {
 public:
  FlashSearch(const CheckOptions& check, const Request& request, OffscreenCanvas& canvas)
      : check_(check),
        request_(request),
        canvas_(canvas),
        options_(flash_run_options(check, request)) {}

  // A track may flash only where another is left out, so it watches each outcome.
  std::vector<Error> run() {
    Run probe(options_, {.frames = FramePolicy::none, .runs_on = true});
    probe.start();
    const Playback* shown = probe.engine().director().shown();
    if (!shown) return {};
    timeline_ = shown->load()->timeline();
    const auto cuts = [](const Command& command) { return request_of(command).has_value(); };
    std::vector<Error> findings;
    std::set<std::string> known;
    for (const Flags& outcome : outcomes_of(*timeline_, cuts)) {
      for (Error& finding : search(outcome)) {
        if (!known.insert(describe(finding)).second) continue;
        finding.message += outcome_clause(outcome);
        findings.push_back(std::move(finding));
      }
    }
    return findings;
  }

 private:
  std::vector<Error> search(const Flags& outcome) {
    options_ = flash_run_options(check_, request_);
    options_.assumed = outcome;
    shut_ = shut_in(outcome, *timeline_);
    Run probe(options_, {.frames = FramePolicy::none, .runs_on = true});
    probe.start();
    const Director& director = probe.engine().director();
    if (timeline_->loop && !request_.rewind_speed) {
      // It goes over the seam, and round for long enough to show all that repeats. Then it leaves.
      const Time laps = std::max(hold_cycle(*timeline_), flash_overrun);
      const ScriptedInput leave{{timeline_->loop->to + laps}, ScriptedInput::Kind::advance};
      probe.advance_to(leave.at.time);
      probe.give(leave);
      options_.inputs = std::vector{leave};
    }
    probe.advance();
    const Playback* playing = director.playing();
    const Time own =
        probe.elapsed() + (playing && playing->holding() ? hold_cycle(*timeline_) : Time());
    const std::int64_t last_own = flash_sampling.index_at(own) + 1;
    const std::int64_t count =
        flash_sampling.index_at(own + (playing ? flash_overrun : Time())) + 2;

    const auto found = watch(options_, {0, count}, FramePolicy::preload, request_.target.id());
    if (!found) return {found.error()};
    std::vector<Error> findings;
    for (const Flashing& flashing : *found) {
      // What starts later is the next scene's own.
      if (flashing.first <= last_own || (playing && playing->holding()))
        findings.push_back(describe_flashing(flashing, findings.size() < most_explained));
    }
    return findings;
  }

  Result<std::vector<Flashing>> watch(const RunOptions& options, Stretch stretch,
                                      FramePolicy frames, const std::string& label) {
    Run run(options, {.frames = frames, .runs_on = true});
    run.start();
    std::optional<Drawn> shown;
    const auto is_new = [&](std::int64_t picture) {
      if (!label.empty()) check_.progress("flashes in " + label, picture + 1, stretch.end);
      const auto playhead = request_.rewind_speed ? std::nullopt : own_playhead(run);
      const auto before = std::exchange(shown, std::nullopt);
      if (playhead) shown = drawn_at(*timeline_, shut_, *playhead);
      return !shown || shown != before;
    };
    return watch_flashes(run, canvas_, timeline_->stage,
                         timeline_->background.a < 255 && !timeline_->is_clip, stretch, is_new);
  }

  // Where the target's own scene stands, while it is what shows.
  std::optional<Playhead> own_playhead(Run& run) const {
    const Playback* shown = run.engine().director().shown();
    if (!shown || shown->timeline().file != timeline_->file ||
        shown->rewinding() != request_.rewind_speed.has_value())
      return std::nullopt;
    return shown->playhead();
  }

  // By their indices in all_tracks.
  std::vector<std::size_t> changing_tracks(const Scene& scene, Stretch stretch) const {
    Run probe(options_, {.frames = FramePolicy::none, .runs_on = true});
    probe.start();
    ChangeFinder finder{*timeline_, shut_};
    for (std::int64_t i = stretch.first; i < stretch.end; ++i) {
      probe.advance_to(flash_sampling.start_of(i));
      if (const auto playhead = own_playhead(probe)) finder.playheads.push_back(*playhead);
    }
    finder.look_at(scene.tracks, timeline_->layers);
    std::vector<std::size_t> tracks;
    for (std::size_t i = 0; const FoundTrack& found : all_tracks(scene)) {
      if (finder.changing.contains(found.track)) tracks.push_back(i);
      ++i;
    }
    return tracks;
  }

  // Those without which it stops. When no single one is to blame, all that change are.
  std::vector<std::size_t> tracks_involved(const Scene& scene, FlashKind kind, Stretch stretch) {
    std::vector<std::size_t> changing = changing_tracks(scene, stretch), needed;
    if (changing.size() < 2 || changing.size() > most_trials) return changing;
    for (const std::size_t track : changing) {
      Scene without = scene;
      hide_track(without, track);
      RunOptions trial = options_;
      trial.files = std::make_shared<FrozenFiles>(
          options_.files,
          FrozenFiles::Patches{{request_.target.path, format_json_line(write_scene(without))}});
      const auto found = watch(trial, stretch, FramePolicy::on_demand, "");
      if (found && std::ranges::count(*found, kind, &Flashing::kind) == 0) needed.push_back(track);
    }
    return needed.empty() ? changing : needed;
  }

  Error describe_flashing(const Flashing& flashing, bool explain) {
    Error finding{ErrorCode::invalid, request_.target.path, "tracks"};
    if (timeline_->is_clip)
      finding = {ErrorCode::invalid, join_path(finding.file, "clip.json"), "frames"};
    Diagnostics ignored;
    const auto scene = explain && !timeline_->is_clip
                           ? read_scene(*check_.files, request_.target.path, ignored)
                           : std::nullopt;
    // Its first second, and enough before it for the first change to be seen as one.
    const std::int64_t second = flash_sampling.num;
    const Stretch opening{std::max<std::int64_t>(0, flashing.first - second / 4),
                          std::min(flashing.last, flashing.first + second) + second / 6};
    const std::vector<FoundTrack> all = scene ? all_tracks(*scene) : std::vector<FoundTrack>();
    std::vector<std::string> sources;
    for (const std::size_t track :
         scene ? tracks_involved(*scene, flashing.kind, opening) : std::vector<std::size_t>()) {
      const std::string& place = all[track].place;
      const std::string& id = track_id(*all[track].track);
      if (sources.empty()) finding.place = place;
      sources.push_back(id.empty() ? place : fmt::format(R"({} "{}")", place, id));
    }
    if (request_.rewind_speed)
      finding.message = fmt::format("in a rewind at speed {}, ", *request_.rewind_speed);
    finding.message += flashing_sentence(flashing, sources);
    return finding;
  }

  const CheckOptions& check_;
  const Request& request_;
  OffscreenCanvas& canvas_;
  RunOptions options_;
  std::shared_ptr<const Timeline> timeline_;
  ShutGates shut_;  // of the outcome in hand
};

}  // namespace

std::vector<Error> find_scene_flashes(const CheckOptions& check, const Request& request,
                                      OffscreenCanvas& canvas) {
  return FlashSearch(check, request, canvas).run();
}

}  // namespace flipbook::core
