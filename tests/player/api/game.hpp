// A game's view of a project in memory: the public API and nothing else.
#pragma once

#include <flipbook/flipbook.hpp>

#include "tests/support/assets.hpp"
#include "tests/support/display.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

using namespace std::chrono_literals;

inline constexpr core::Size clip_size{16, 8};
inline constexpr std::uint64_t clip_frame_bytes = std::uint64_t{16} * 8 * 4;

class Pack final : public Files {
 public:
  std::optional<std::uint64_t> size(const std::string& path) override {
    const auto bytes = memory.size(path);
    return bytes ? std::optional(*bytes) : std::nullopt;
  }
  bool read(const std::string& path, std::uint64_t offset, std::span<std::byte> into) override {
    return bool(
        memory.read(path, offset, {reinterpret_cast<std::uint8_t*>(into.data()), into.size()}));
  }
  std::vector<std::string> list(const std::string& folder) override { return memory.list(folder); }

  // At 10 fps, so that frame n is due at n * 100 ms.
  void clip(const std::string& id, int frames, bool stream = false) {
    put_numbered_clip([&](auto& path, auto text) { memory.put(path, text); }, id, frames, clip_size,
                      stream ? R"("fps": 10, "stream": true)" : R"("fps": 10)");
  }
  void scene(const std::string& id, const std::string& fields) {
    memory.put("scenes/" + id + ".json", R"({"width": 16, "height": 8, )" + fields + "}");
  }

  MemoryFiles memory;
};

// The number of each sprite frame on screen, bottom first.
inline std::vector<int> frames_shown(Player& player) {
  const Picture* picture = player.compose(clip_size.width, clip_size.height);
  std::vector<int> numbers;
  for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count)) {
    const flipbook_image* image = layer->image;
    if (image && core::Size{image->width, image->height} == clip_size)
      numbers.push_back(frame_number(image->pixels));
  }
  return numbers;
}

inline std::vector<Event> events_of(Player& player, EventKind kind) {
  std::vector<Event> events;
  while (auto event = player.poll()) {
    if (event->kind == kind) events.push_back(std::move(*event));
  }
  return events;
}

inline void wait_until_loaded(Player& player) {
  REQUIRE(eventually([&] { return player.update(0s) && player.state().phase != Phase::loading; }));
}

}  // namespace flipbook::test
