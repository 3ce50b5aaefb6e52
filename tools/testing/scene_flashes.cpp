#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/write/documents.hpp"
#include "player/timeline/evaluate.hpp"
#include "tools/check/frozen_files.hpp"
#include "tools/testing/flashes.hpp"

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

constexpr Time longest_hold = 2min;
constexpr std::size_t most_trials = 12;     // tracks that are hidden in turn, for one finding
constexpr std::size_t most_explained = 10;  // findings of one target

// Its times stay, because the scene's duration and markers may depend on them.
void hide_track(Track& track) {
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
      track);
}

// How long a hold takes to show all that repeats in it.
Time hold_cycle(const Timeline& timeline) {
  double seconds = timeline.loop_from ? to_seconds(timeline.duration - *timeline.loop_from) : 0;
  for (const TimelineLayer& layer : timeline.layers) {
    const auto* sprite = std::get_if<SpriteLayer>(&layer.content);
    if (!sprite || sprite->clock.loop == Loop::none || sprite->clock.speed == 0) continue;
    const double pass = to_seconds(timeline.sequences[sprite->clock.sequence].length());
    seconds = std::max(seconds, (sprite->clock.loop == Loop::pingpong ? 2 : 1) * pass /
                                    std::abs(sprite->clock.speed));
  }
  return from_ms(1000 * std::min(seconds, to_seconds(longest_hold)));
}

std::vector<DrawItem> items_at(const Timeline& timeline, Time position) {
  DrawList list;
  evaluate(timeline, {position}, /*captions=*/true, list);
  return std::move(list.items);
}

class FlashSearch {
 public:
  FlashSearch(const CheckOptions& check, const Request& request, Canvas& canvas)
      : check_(check),
        request_(request),
        canvas_(canvas),
        options_(flash_run_options(check, request)) {}

  std::vector<Error> run() {
    Run probe(options_, {.frames = FramePolicy::none, .runs_on = true});
    probe.start();
    const Director& director = probe.engine().director();
    if (!director.shown()) return {};
    timeline_ = director.shown()->load()->timeline();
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

 private:
  Result<std::vector<Flashing>> watch(const RunOptions& options, Stretch stretch,
                                      FramePolicy frames, const std::string& label) {
    Run run(options, {.frames = frames, .runs_on = true});
    run.start();
    std::optional<std::vector<DrawItem>> shown;
    const auto is_new = [&](std::int64_t picture) {
      if (!label.empty()) check_.progress("flashes in " + label, picture + 1, stretch.end);
      const auto position = request_.rewind_speed ? std::nullopt : own_position(run);
      const auto before = std::exchange(shown, std::nullopt);
      if (position) shown = items_at(*timeline_, *position);
      return !shown || shown != before;
    };
    return watch_flashes(run, canvas_, timeline_->stage,
                         timeline_->background.a < 255 && !timeline_->is_clip, stretch, is_new);
  }

  // Where the target's own scene stands, while it is what shows.
  std::optional<Time> own_position(Run& run) const {
    const Playback* shown = run.engine().director().shown();
    if (!shown || shown->timeline().file != timeline_->file ||
        shown->rewinding() != request_.rewind_speed.has_value())
      return std::nullopt;
    return shown->position();
  }

  std::vector<std::size_t> changing_tracks(Stretch stretch) const {
    Run probe(options_, {.frames = FramePolicy::none, .runs_on = true});
    probe.start();
    std::vector<Time> positions;
    for (std::int64_t i = stretch.first; i < stretch.end; ++i) {
      probe.advance_to(flash_sampling.start_of(i));
      if (const auto position = own_position(probe)) positions.push_back(*position);
    }
    std::vector<std::size_t> tracks;
    Timeline alone = *timeline_;
    const auto differ = [&](Time a, Time b) { return items_at(alone, a) != items_at(alone, b); };
    for (const TimelineLayer& layer : timeline_->layers) {
      alone.layers = {layer};
      if (std::ranges::adjacent_find(positions, differ) != positions.end())
        tracks.push_back(layer.track);
    }
    std::ranges::sort(tracks);
    return tracks;
  }

  // Those without which it stops. When no single one is to blame, all that change are.
  std::vector<std::size_t> tracks_involved(const Scene& scene, FlashKind kind, Stretch stretch) {
    std::vector<std::size_t> changing = changing_tracks(stretch), needed;
    if (changing.size() < 2 || changing.size() > most_trials) return changing;
    for (const std::size_t track : changing) {
      Scene without = scene;
      hide_track(without.tracks[track]);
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
    std::vector<std::string> sources;
    for (const std::size_t track :
         scene ? tracks_involved(*scene, flashing.kind, opening) : std::vector<std::size_t>()) {
      const std::string place = fmt::format("tracks[{}]", track);
      const std::string& id = track_id(scene->tracks[track]);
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
  Canvas& canvas_;
  const RunOptions options_;
  std::shared_ptr<const Timeline> timeline_;
};

}  // namespace

std::vector<Error> find_scene_flashes(const CheckOptions& check, const Request& request,
                                      Canvas& canvas) {
  return FlashSearch(check, request, canvas).run();
}

}  // namespace flipbook::core
