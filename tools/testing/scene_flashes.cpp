#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/write/documents.hpp"
#include "player/timeline/evaluate.hpp"
#include "tools/testing/flash_watch.hpp"
#include "tools/testing/flashes.hpp"

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

constexpr Time longest_hold = 2min;
constexpr std::size_t most_trials = 12;     // tracks that are hidden in turn, for one finding
constexpr std::size_t most_explained = 10;  // findings of one target

// A project in which one file reads otherwise.
class PatchedFiles final : public FileSource {
 public:
  PatchedFiles(std::shared_ptr<const FileSource> files, std::string path, std::string text)
      : files_(std::move(files)), path_(std::move(path)), text_(std::move(text)) {}

  Result<std::uint64_t> size(const std::string& path) const override {
    return path == path_ ? Result<std::uint64_t>(text_.size()) : files_->size(path);
  }
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    if (path != path_) return files_->read(path, offset, into);
    std::ranges::copy(std::string_view(text_).substr(offset, into.size()), into.begin());
    return {};
  }
  std::vector<std::string> list(const std::string& folder) const override {
    return files_->list(folder);
  }

 private:
  std::shared_ptr<const FileSource> files_;
  std::string path_;
  std::string text_;
};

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

// Numbers that differ between two moments when the layer may look different; none while it is
// hidden.
std::vector<double> look_of(const Timeline& timeline, const TimelineLayer& layer, Moment moment) {
  const Time at = moment.keyed;
  const auto placed = [&](Window window, const Motion& m, double content) {
    if (!window.contains(at) || m.alpha.at(at) <= 0) return std::vector<double>();
    return std::vector{m.x.at(at),     m.y.at(at),        m.scale.at(at),    m.rot.at(at),
                       m.alpha.at(at), m.anchor_u.at(at), m.anchor_v.at(at), content};
  };
  const double clock = to_ms(moment.running);
  if (const auto* sprite = std::get_if<SpriteLayer>(&layer.content)) {
    return placed(sprite->clock.window, sprite->motion,
                  sprite->effect.preset ? clock : locate(timeline, sprite->clock, moment).frame);
  }
  if (const auto* text = std::get_if<TextLayer>(&layer.content)) {
    const auto* feed = std::get_if<CaptionFeed>(&text->content);
    if (!feed) return placed(text->window, text->motion, 0);
    if (!feed->clock.window.contains(at)) return {};
    const auto next = std::ranges::upper_bound(
        feed->spans, locate(timeline, feed->clock, moment).time, {}, &CaptionFeed::Span::start);
    return placed(text->window, text->motion, static_cast<double>(next - feed->spans.begin()));
  }
  const auto& fx = std::get<FxLayer>(layer.content);
  return fx.window.contains(at) && fx.effect.opacity.at(at) > 0 ? std::vector{clock}
                                                                : std::vector<double>();
}

// The pictures from `first` up to, but without, `end`.
struct Stretch {
  std::int64_t first = 0;
  std::int64_t end = 0;
};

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
    FlashWatch flashes(canvas_, timeline_->stage,
                       timeline_->background.a < 255 && !timeline_->is_clip, stretch.first);
    std::optional<Moment> before;
    for (std::int64_t i = stretch.first; i < stretch.end; ++i) {
      run.advance_to(flash_sampling.start_of(i));
      const auto now = own_moment(run);
      const auto changes = [&](const TimelineLayer& layer) {
        return differs(layer, *before, *now);
      };
      if (before && now && !request_.rewind_speed &&
          std::ranges::none_of(timeline_->layers, changes)) {
        flashes.look_again();
      } else if (Status taken = flashes.look(run); !taken) {
        return taken.error();
      }
      before = now;
      if (!label.empty()) check_.progress("flashes in " + label, i + 1, stretch.end);
    }
    return flashes.found();
  }

  // Where the target's own scene stands, while it is what shows.
  std::optional<Moment> own_moment(Run& run) const {
    const Playback* shown = run.engine().director().shown();
    if (!shown || shown->timeline().file != timeline_->file ||
        shown->rewinding() != request_.rewind_speed.has_value())
      return std::nullopt;
    return moment_at(*timeline_, shown->position());
  }

  bool differs(const TimelineLayer& layer, Moment a, Moment b) const {
    return look_of(*timeline_, layer, a) != look_of(*timeline_, layer, b);
  }

  std::vector<Moment> moments_of(Stretch stretch) const {
    Run probe(options_, {.frames = FramePolicy::none, .runs_on = true});
    probe.start();
    std::vector<Moment> moments;
    for (std::int64_t i = stretch.first; i < stretch.end; ++i) {
      probe.advance_to(flash_sampling.start_of(i));
      if (const auto moment = own_moment(probe)) moments.push_back(*moment);
    }
    return moments;
  }

  std::vector<std::size_t> changing_tracks(Stretch stretch) const {
    const std::vector<Moment> moments = moments_of(stretch);
    std::vector<std::size_t> tracks;
    for (const TimelineLayer& layer : timeline_->layers) {
      const auto differ = [&](Moment a, Moment b) { return differs(layer, a, b); };
      if (std::ranges::adjacent_find(moments, differ) != moments.end())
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
      trial.files = std::make_shared<PatchedFiles>(options_.files, request_.target.path,
                                                   format_json_line(write_scene(without)));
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
