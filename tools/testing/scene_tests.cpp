#include "tools/testing/scene_tests.hpp"

#include <map>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "tools/render/run.hpp"
#include "tools/testing/goldens.hpp"

namespace flipbook::core {
namespace {

constexpr Time sound_tail = std::chrono::seconds(1);  // for fades, and for what onEnd starts

std::string moment_name(const TimePoint& at) {
  if (at.marker.empty()) return format_ms(at.offset);
  if (at.offset == Time::zero()) return at.marker;
  return at.marker + (at.offset > Time::zero() ? "+" : "") + format_ms(at.offset);
}

// How long the target spends on laps after its first; nothing if no input ends them.
std::optional<Time> time_in_laps(const RunOptions& options) {
  Run run(options, {.frames = FramePolicy::none});
  run.start();
  const Director& director = run.engine().director();
  const PlaybackId target = director.current();
  while (const Playback* scene = director.current() == target ? director.playing() : nullptr) {
    if (!scene->endless()) return scene->position() - scene->unlapped();
    if (!run.advance()) return std::nullopt;
  }
  return Time();
}

// The elapsed time of a moment. Markers are the target's, and "end" is where the run stops.
Result<Time> moment_time(const TimePoint& at, const SceneTest& test, const RunOptions& options,
                         const Playback* first, Time length) {
  if (at.marker.empty()) return at.offset;
  if (at.marker == "end") return length + at.offset;
  std::vector<std::string> names;
  for (const auto& [name, time] : first ? first->timeline().markers : Named<Time>()) {
    names.push_back(name);
    if (name != at.marker) continue;
    if (test.rewind)
      return from_ms(to_ms(first->timeline().duration - time - at.offset) / *test.rewind);
    const auto& loop = first->timeline().loop;
    if (!loop || time < loop->to) return time + at.offset;
    const std::optional<Time> laps = time_in_laps(options);
    if (laps || time + at.offset < loop->to) return time + at.offset + laps.value_or(Time());
    return Error{
        .message = fmt::format(
            R"("{}" comes after the scene's loop, so "input" needs an advance to leave it)", name)};
  }
  return Error{
      .message = fmt::format("unknown marker \"{}\"{}", at.marker, did_you_mean(at.marker, names))};
}

// The names of the pictures, by time.
Result<std::multimap<Time, std::string>> moments_of(const SceneTest& test, const std::string& file,
                                                    const RunOptions& options, Run& run,
                                                    Time length) {
  std::multimap<Time, std::string> moments;
  for (std::size_t i = 0; i < test.at.size(); ++i) {
    const auto time =
        moment_time(test.at[i], test, options, run.engine().director().shown(), length);
    if (!time)
      return Error{ErrorCode::invalid, file, fmt::format("at[{}]", i), time.error().message};
    moments.emplace(*time, moment_name(test.at[i]));
  }
  return moments;
}

// Returns what stopped the test. What merely differs is among the outcome's failures.
Diagnostics play_test(const TestSettings& settings, OffscreenCanvas& canvas, TestOutcome& outcome) {
  const auto project = std::make_shared<const DiskSource>(settings.root);
  RunOptions options = settings.defaults;
  const std::string file = "tests/" + outcome.name + ".json";
  Diagnostics found;
  const auto stop = [&](Error error) {
    found.errors.push_back(std::move(error));
    return found;
  };
  const auto test = read_scene_test(*project, file, found);
  if (!test) return found;
  const auto inputs = parse_inputs(test->input);
  if (!inputs) return stop({ErrorCode::invalid, file, "input", inputs.error().message});
  if (test->auto_advance > max_auto_advance)
    return stop({ErrorCode::limit, file, "autoAdvance", "it is past the limit of 10 minutes"});
  options.target = test->target;
  options.auto_advance = test->auto_advance;
  options.rewind_speed = test->rewind;
  options.flags.insert(test->flags.begin(), test->flags.end());
  if (!test->lang.empty()) options.language = test->lang;
  if (!inputs->empty()) options.inputs = *inputs;

  std::vector<std::string> lines;
  Diagnostics traced = trace(options, std::nullopt, [&](auto& line) { lines.push_back(line); });
  found.take(traced);
  if (!found.errors.empty()) return found;
  const Time length = length_of_run(options);
  Run run(options, {.frames = FramePolicy::on_demand, .runs_on = true});
  run.start();
  const auto moments = moments_of(*test, file, options, run, length);
  if (!moments) return stop(moments.error());
  const auto loudness = measure_loudness(options, length + sound_tail);
  if (!loudness) return stop(loudness.error());

  Goldens goldens(settings.root, test->tolerance, settings.update, outcome);
  Image image;
  for (const auto& [time, name] : *moments) {
    run.advance_to(time);
    const Size size = test->size.empty() ? run.stage() : Size{test->size[0], test->size[1]};
    if (const Status taken = canvas.capture(run, size, image); !taken) return stop(taken.error());
    if (!run.diagnostics().errors.empty()) return stop(run.diagnostics().errors[0]);
    goldens.picture(name, image, [&](const Golden& golden) {
      return settings.pack
                 ? discount_loss(*settings.pack, *project, run.engine(), canvas, image, golden)
                 : Discounted();
    });
  }
  goldens.remove_stale_pictures();
  goldens.trace(lines);
  std::optional<SoundLoss> loss;
  if (settings.pack && settings.pack->quality != Quality::exact) {
    RunOptions unpacked = options;
    unpacked.files = project;
    loss.emplace(unpacked, length + sound_tail);
  }
  goldens.loudness(*loudness, loss);
  return found;
}

}  // namespace

TestOutcome run_scene_test(const TestSettings& settings, const std::string& name,
                           OffscreenCanvas& canvas) {
  const auto started = std::chrono::steady_clock::now();
  TestOutcome outcome{name};
  Diagnostics found = play_test(settings, canvas, outcome);
  for (Error& error : found.errors) outcome.failures.push_back({std::move(error)});
  outcome.warnings = std::move(found.warnings);
  outcome.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return outcome;
}

}  // namespace flipbook::core
