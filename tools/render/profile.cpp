#include "tools/render/profile.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include <fmt/core.h>

#include "tools/render/canvas.hpp"

namespace flipbook::core {
namespace {

using WallClock = std::chrono::steady_clock;

double ms_since(WallClock::time_point start) {
  return std::chrono::duration<double, std::milli>(WallClock::now() - start).count();
}

Json to_microsecond(double ms) {
  return std::round(ms * 1000) / 1000;
}

Json spread_json(const Spread& spread) {
  return Json::Object{{"p50", to_microsecond(spread.p50)},
                      {"p99", to_microsecond(spread.p99)},
                      {"max", to_microsecond(spread.max)}};
}

std::string spread_text(const Spread& spread) {
  return fmt::format("p50 {:.3f} ms, p99 {:.3f} ms, max {:.3f} ms", spread.p50, spread.p99,
                     spread.max);
}

Size stage_of(const RunOptions& options) {
  Run run(options, {.frames = FramePolicy::none});
  run.start();
  return run.stage();
}

// Draws at each frame's time, or at once when that has passed.
Status play_in_real_time(Run& run, OffscreenCanvas& canvas, Size size, Profile& result) {
  std::vector<double> updates, draws;
  const WallClock::time_point zero = WallClock::now();
  do {
    auto began = WallClock::now();
    canvas.prepare_effects(run.engine());
    if (Status drawn = canvas.draw(run.engine().picture(size), size); !drawn) return drawn;
    draws.push_back(ms_since(began));

    const Time due = run.rate().start_of(run.rate().index_at(run.elapsed()) + 1);
    std::this_thread::sleep_until(zero + std::chrono::duration<double>(to_seconds(due)));
    const Time now = std::max(due, from_ms(ms_since(zero)));
    began = WallClock::now();
    while (run.elapsed() < now && run.advance(now - run.elapsed())) {
    }
    updates.push_back(ms_since(began));
  } while (run.has_more());
  result.frames = draws.size();
  result.first_frame_ms = result.load_ms + draws.front();
  result.update_ms = spread_of(std::move(updates));
  result.draw_ms = spread_of(std::move(draws));
  return {};
}

}  // namespace

Spread spread_of(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::ranges::sort(samples);
  const auto rank = [&](std::size_t percent) {
    return samples[(samples.size() * percent + 99) / 100 - 1];
  };
  return {rank(50), rank(99), samples.back()};
}

std::optional<Profile> profile(const RunOptions& options, std::optional<Size> size,
                               Diagnostics& diagnostics) {
  auto canvas = OffscreenCanvas::create(Offscreen::Precision::window);
  if (!canvas) {
    diagnostics.errors.push_back(canvas.error());
    return std::nullopt;
  }
  // A game has its window before it plays anything. A failure here comes again in the timed run.
  const Size window = size ? *size : stage_of(options);
  std::ignore = canvas->draw({}, window);

  Profile result;
  const WallClock::time_point began = WallClock::now();
  Run run(options, {.live = true});
  const bool started = run.start();
  canvas->prepare_effects(run.engine());
  result.load_ms = ms_since(began);
  const Status played = started ? play_in_real_time(run, *canvas, window, result) : Status();
  diagnostics = run.diagnostics();
  if (!played) diagnostics.errors.push_back(played.error());
  if (!started || !played) return std::nullopt;
  result.resident_bytes = run.engine().resident_bytes().peak();
  result.late_frames = run.engine().late_frames();
  return result;
}

Json profile_json(const Profile& profile) {
  return Json::Object{{"loadMs", to_microsecond(profile.load_ms)},
                      {"firstFrameMs", to_microsecond(profile.first_frame_ms)},
                      {"residentBytes", profile.resident_bytes},
                      {"frames", profile.frames},
                      {"lateFrames", profile.late_frames},
                      {"updateMs", spread_json(profile.update_ms)},
                      {"drawMs", spread_json(profile.draw_ms)}};
}

std::string profile_text(const Profile& profile) {
  return fmt::format(
      "load    {:.1f} ms, and the first frame is drawn after {:.1f} ms\nmemory  {} of frames at "
      "the peak\nframes  {} drawn, {} late\nupdate  "
      "{}\ndraw    {}",
      profile.load_ms, profile.first_frame_ms, format_size(profile.resident_bytes), profile.frames,
      profile.late_frames, spread_text(profile.update_ms), spread_text(profile.draw_ms));
}

}  // namespace flipbook::core
