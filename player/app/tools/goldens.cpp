#include "player/app/tools/goldens.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "formats/disk.hpp"
#include "formats/names.hpp"
#include "player/app/tools/trace.hpp"

namespace flipbook::core {
namespace {

namespace fs = std::filesystem;

std::string moment_name(const TimePoint& at) {
  if (at.marker.empty()) return format_ms(at.offset);
  if (at.offset == Time::zero()) return at.marker;
  return at.marker + (at.offset > Time::zero() ? "+" : "") + format_ms(at.offset);
}

// Markers are the target's, and "end" is where the run stops.
Result<Time> moment_time(const TimePoint& at, const Named<Time>& markers,
                         const RunOptions& options) {
  if (at.marker.empty()) return at.offset;
  if (at.marker == "end") return length_of_run(options) + at.offset;
  std::vector<std::string> names;
  for (const auto& [name, time] : markers) {
    if (name == at.marker) return time + at.offset;
    names.push_back(name);
  }
  return Error{
      .message = fmt::format("unknown marker \"{}\"{}", at.marker, did_you_mean(at.marker, names))};
}

class GoldenCheck {
 public:
  GoldenCheck(const fs::path& root, const std::string& name, const SceneTest& test, bool update,
              TestOutcome& outcome)
      : root_(root),
        files_(root),
        test_(test),
        update_(update),
        outcome_(outcome),
        goldens_("tests/golden/" + name + "/"),
        failures_("tests/failures/" + name + "/") {
    std::error_code ignored;
    fs::remove_all(root / failures_, ignored);
  }

  void picture(const std::string& name, const Image& actual) {
    const std::string path = goldens_ + name + ".png";
    Image expected;
    const Status read = ImageReader().read(files_, path, expected);
    std::optional<Difference> difference;
    if (read && expected.size() == actual.size()) {
      difference = compare_pictures(expected, actual, test_.tolerance.channel);
      if (static_cast<double>(difference->pixels) <= test_.tolerance.pixels) return;
    }
    if (update_) return keep(save_png(root_ / path, actual));
    if (!read) return missing(read.error());
    keep(save_png(root_ / (failures_ + name + ".actual.png"), actual));
    if (!difference) {
      return fail(path,
                  fmt::format("the picture is {}x{}, but its golden is {}x{}", actual.size().width,
                              actual.size().height, expected.size().width, expected.size().height));
    }
    const std::string map = failures_ + name + ".diff.png";
    keep(save_png(root_ / map, difference->map));
    fail(path, fmt::format("it differs in {}, by up to {}; see {}",
                           format_count(difference->pixels, "pixel"), difference->worst, map));
  }

  void lines(const std::string& name, const std::vector<std::string>& actual) {
    const std::string path = goldens_ + name;
    if (update_) {
      std::string text;
      for (const std::string& line : actual) text += line + '\n';
      return keep(save_file(root_ / path, text));
    }
    Bytes bytes;
    if (const Status read = read_file(files_, path, gibibyte, bytes); !read)
      return missing(read.error());
    std::string_view rest(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    for (std::size_t i = 0; i < actual.size() || !trim(rest).empty(); ++i) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      const std::string_view found = i < actual.size() ? std::string_view(actual[i]) : "nothing";
      if (trim(line) == found) continue;
      return fail(path, fmt::format("line {} should be {}, but is {}", i + 1,
                                    trim(line).empty() ? "nothing" : trim(line), found));
    }
  }

 private:
  void fail(const std::string& path, std::string message) {
    outcome_.failures.push_back({ErrorCode::invalid, path, "", std::move(message)});
  }
  void missing(const Error& error) {
    fail(error.file, error.code == ErrorCode::not_found
                         ? "this golden is missing; write it with --update"
                         : error.message);
  }
  void keep(const Status& status) {
    if (!status) outcome_.failures.push_back(status.error());
  }

  const fs::path& root_;
  const DiskSource files_;
  const SceneTest& test_;
  const bool update_;
  TestOutcome& outcome_;
  const std::string goldens_;
  const std::string failures_;
};

Status check_pictures(const SceneTest& test, const std::string& file, const RunOptions& options,
                      Canvas& canvas, GoldenCheck& check) {
  Run run(options, {.frames = FramePolicy::on_demand, .runs_on = true});
  run.start();
  const Playback* first = run.engine().director().shown();
  const Named<Time> markers = first ? first->timeline().markers : Named<Time>();
  std::multimap<Time, std::string> moments;
  for (std::size_t i = 0; i < test.at.size(); ++i) {
    const auto time = moment_time(test.at[i], markers, options);
    if (!time)
      return Error{ErrorCode::invalid, file, fmt::format("at[{}]", i), time.error().message};
    moments.emplace(*time, moment_name(test.at[i]));
  }
  Image image;
  for (const auto& [time, name] : moments) {
    run.advance_to(time);
    const Size size = test.size.empty() ? run.stage() : Size{test.size[0], test.size[1]};
    if (Status taken = canvas.capture(run, size, image); !taken) return taken;
    if (!run.diagnostics().errors.empty()) return run.diagnostics().errors[0];
    check.picture(name, image);
  }
  return {};
}

}  // namespace

Difference compare_pictures(const Image& expected, const Image& actual, double channel) {
  Difference difference{.map = Image(expected.size())};
  const auto a = expected.bytes(), b = actual.bytes();
  for (std::size_t i = 0; i < a.size(); i += 4) {
    int off = 0;
    for (std::size_t c = i; c < i + 4; ++c) off = std::max(off, std::abs(a[c] - b[c]));
    difference.worst = std::max(difference.worst, off);
    difference.pixels += off > channel ? 1 : 0;
    const auto grey =
        static_cast<std::uint8_t>(32 + (a[i] + a[i + 1] + a[i + 2]) * a[i + 3] / (255 * 9));
    using Rgba = std::array<std::uint8_t, 4>;
    std::ranges::copy(off > channel ? Rgba{255, 32, 32, 255} : Rgba{grey, grey, grey, 255},
                      &difference.map.bytes()[i]);
  }
  return difference;
}

TestOutcome run_scene_test(const fs::path& root, const RunOptions& defaults,
                           const std::string& name, bool update, Canvas& canvas) {
  const std::string file = "tests/" + name + ".json";
  Diagnostics found;
  const auto test = read_scene_test(*defaults.files, file, found);
  TestOutcome outcome{std::move(found.errors), std::move(found.warnings)};
  if (!test) return outcome;
  const auto inputs = parse_inputs(test->input);
  if (!inputs) return {{{ErrorCode::invalid, file, "input", inputs.error().message}}};

  RunOptions options = defaults;
  options.target = test->target;
  options.rewind_speed = test->rewind;
  if (!test->lang.empty()) options.language = test->lang;
  if (!inputs->empty()) options.inputs = *inputs;

  std::vector<std::string> lines;
  found = trace(options, std::nullopt, [&](const std::string& line) { lines.push_back(line); });
  outcome.warnings.insert(outcome.warnings.end(), found.warnings.begin(), found.warnings.end());
  if (!found.errors.empty()) return {std::move(found.errors), std::move(outcome.warnings)};

  GoldenCheck check(root, name, *test, update, outcome);
  check.lines("trace.jsonl", lines);
  if (const Status ran = check_pictures(*test, file, options, canvas, check); !ran)
    outcome.failures.push_back(ran.error());
  return outcome;
}

}  // namespace flipbook::core
