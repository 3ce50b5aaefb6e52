// What the benchmarks of frames and of packs share.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>

#include <flipbook/flipbook.hpp>
#include <fmt/core.h>
#include <stb_image.h>

#include "formats/write/documents.hpp"
#include "tests/support/process.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Files = std::vector<fs::path>;

inline constexpr int rounds = 5;
inline constexpr double mebibyte = 1 << 20;
inline const int all_threads = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));

inline double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

inline Outcome must_run(const Command& command) {
  Outcome outcome = run(command);
  if (outcome.status != 0) throw std::runtime_error(command.args[0] + " failed: " + outcome.err);
  return outcome;
}

// Into clips/baked. Returns its frames in order.
inline Files bake(const TempDir& project, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {program("sceneimport"), "--id", "baked", "--no-audio"});
  must_run({arguments, project.path()});
  Files frames;
  for (const auto& entry : fs::directory_iterator(project / "clips/baked")) {
    if (entry.path().extension() == ".png") frames.push_back(entry.path());
  }
  std::ranges::sort(frames);
  return frames;
}

// As a game waits: it goes on calling update, and each call's time is added to `updates`.
inline double preload_ms(const fs::path& root, int threads, std::vector<double>& updates) {
  Player player({.root = root, .threads = threads, .audio = Audio::off});
  const auto start = Clock::now();
  player.play("clip:baked");
  while (player.state().phase == Phase::loading) {
    if (threads > 0) std::this_thread::sleep_for(2ms);
    const auto began = Clock::now();
    player.update(0s);
    updates.push_back(ms_since(began));
  }
  if (player.state().phase != Phase::playing) throw std::runtime_error("the clip did not load");
  return ms_since(start);
}

inline double on_all_threads_ms(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto start = Clock::now();
  std::vector<std::thread> threads(all_threads);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    });
  }
  for (std::thread& thread : threads) thread.join();
  return ms_since(start);
}

// Like a preload, it reads the files and keeps every frame as RGBA.
inline double stb_image_ms(const Files& frames) {
  std::vector<stbi_uc*> held(frames.size());
  const double taken = on_all_threads_ms(frames.size(), [&](std::size_t i) {
    const std::string file = read_text(frames[i]);
    int width = 0;
    int height = 0;
    held[i] = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                    static_cast<int>(file.size()), &width, &height, nullptr, 4);
    if (!held[i]) std::abort();
  });
  std::ranges::for_each(held, stbi_image_free);
  return taken;
}

// Each frame has a name of its own, so none is shared, but is a link, to spare the disk.
inline void repeat_clip(const TempDir& project, const Files& frames, const std::string& id,
                        int seconds, bool stream) {
  const fs::path folder = project / "clips" / id;
  fs::create_directory(folder);
  core::Json::Array names;
  for (int i = 0; i < 24 * seconds; ++i) {
    const std::string name = fmt::format("{:06}.png", i);
    fs::create_hard_link(frames[i % frames.size()], folder / name);
    names.emplace_back(name);
  }
  project.write("clips/" + id + "/clip.json",
                format_json(core::Json::Object{{"stream", stream}, {"frames", names}}));
}

}  // namespace flipbook::test
