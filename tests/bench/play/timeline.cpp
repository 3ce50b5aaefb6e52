// Times update and evaluation of a scene of 100 tracks and 10,000 keyframes, beside the plain way:
// a search through each track's keyframes and a straight line. It exits 1 when a target is missed.
#include <algorithm>
#include <cstdlib>
#include <random>

#include <fmt/core.h>

#include "player/engine/engine.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/memory_files.hpp"

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}

// Not inlined, or GCC takes `free` for a mismatch.
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

namespace flipbook::core {
namespace {

constexpr int track_count = 100;
constexpr int keys_per_track = 100;
constexpr int key_spacing_ms = 600;
constexpr int warm_up_frames = 60;
constexpr int timed_frames = 3400;  // at 60 Hz, nearly the whole scene

struct PlainKey {
  double ms = 0;
  std::array<double, 5> values{};  // x, y, scale, rot, alpha
};
using PlainTrack = std::vector<PlainKey>;

std::vector<PlainTrack> random_tracks() {
  std::mt19937 random(1);
  // From half way, so that no ease overshoots into hiding its track.
  const auto up_to = [&](double most) {
    return std::uniform_real_distribution(most / 2, most)(random);
  };
  std::vector<PlainTrack> tracks(track_count);
  for (PlainTrack& track : tracks) {
    for (int key = 0; key < keys_per_track; ++key) {
      track.push_back({key * key_spacing_ms + up_to(200),
                       {up_to(1920), up_to(1080), up_to(2), up_to(360), up_to(1)}});
    }
  }
  return tracks;
}

std::string scene_of(const std::vector<PlainTrack>& tracks) {
  const std::array eases{R"("linear")",     R"("inOutCubic")", R"("outBack")",    R"("inSine")",
                         R"("outElastic")", R"("outBounce")",  "[0.4, 0, 0.2, 1]"};
  std::size_t count = 0;
  std::string text = R"({"tracks": [)";
  for (const PlainTrack& track : tracks) {
    text += R"({"clip": "spark", "loop": true, "keyframes": [)";
    for (const auto& [ms, v] : track) {
      text += fmt::format(R"({{"t":{},"x":{},"y":{},"scale":{},"rot":{},"alpha":{},"ease":{}}},)",
                          ms, v[0], v[1], v[2], v[3], v[4], eases[count++ % eases.size()]);
    }
    text.back() = ']';
    text += "},";
  }
  text.back() = ']';
  return text + '}';
}

double plain_evaluation(const std::vector<PlainTrack>& tracks, double ms) {
  double sum = 0;
  for (const PlainTrack& track : tracks) {
    const auto to = std::find_if(track.begin() + 1, track.end() - 1,
                                 [&](const PlainKey& key) { return key.ms > ms; });
    const PlainKey& from = to[-1];
    for (std::size_t i = 0; i < from.values.size(); ++i)
      sum += std::lerp(from.values[i], to->values[i], (ms - from.ms) / (to->ms - from.ms));
  }
  return sum;
}

template <class Work>
double microseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

bool run() {
  const std::vector<PlainTrack> tracks = random_tracks();
  const auto files = std::make_shared<test::MemoryFiles>();
  test::put_numbered_clip([&](auto& path, auto text) { files->put(path, text); }, "spark", 12,
                          {32, 32}, R"("fps": 24)");
  files->put("scenes/busy.json", scene_of(tracks));

  Engine engine({.files = files});
  engine.direct([&](Director& director) { director.play({*engine.find("busy")}); });
  while (engine.draw_list().items.empty()) std::ignore = engine.update({}, {});

  std::vector<double> ours, plain;
  std::size_t allocated = 0;
  const Time step = FrameRate{60, 1}.start_of(1);
  volatile double sink = 0;
  for (int frame = 1; frame <= warm_up_frames + timed_frames; ++frame) {
    const std::size_t before = allocations;
    const double taken = microseconds_of([&] {
      if (!engine.update(step, step) || engine.draw_list().items.size() != track_count)
        std::abort();
    });
    if (frame <= warm_up_frames) continue;
    allocated += allocations - before;
    ours.push_back(taken);
    plain.push_back(microseconds_of([&] { sink = plain_evaluation(tracks, to_ms(step * frame)); }));
  }

  fmt::print("{:<44}{:>8}{:>8}\n", "microseconds a frame", "median", "p99");
  for (const auto& [name, times] : {std::pair("update and evaluation, eased (target 50)", &ours),
                                    std::pair("plain search, straight lines only", &plain)}) {
    std::ranges::sort(*times);
    fmt::print("{:<44}{:>8.1f}{:>8.1f}\n", name, (*times)[timed_frames / 2],
               (*times)[timed_frames * 99 / 100]);
  }
  fmt::print("{} allocations in {} frames (target 0)\n", allocated, timed_frames);
  return ours[timed_frames / 2] < 50 && allocated == 0;
}

}  // namespace
}  // namespace flipbook::core

int main() try { return flipbook::core::run() ? 0 : 1; } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
