// A game on one of SDL's renderers, whose textures and warnings are counted.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <SDL.h>

#include "tests/support/assets.hpp"
#include "tests/support/display.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

struct TextureCount {
  int made = 0;
  int uploads = 0;
  std::set<SDL_Texture*> alive;
};
inline TextureCount texture_count;

}  // namespace flipbook::test

#define SDL_CreateTexture(...)           \
  (++flipbook::test::texture_count.made, \
   *flipbook::test::texture_count.alive.insert(SDL_CreateTexture(__VA_ARGS__)).first)
#define SDL_UpdateTexture(...) \
  (++flipbook::test::texture_count.uploads, SDL_UpdateTexture(__VA_ARGS__))
#define SDL_DestroyTexture(texture) \
  (flipbook::test::texture_count.alive.erase(texture), SDL_DestroyTexture(texture))
#include <flipbook/sdl.h>
#undef SDL_CreateTexture
#undef SDL_UpdateTexture
#undef SDL_DestroyTexture

extern "C" void close_in_c(flipbook_sdl* sdl);

namespace flipbook::test {

class SdlGame {
 public:
  static constexpr core::Size window_size{320, 240};

  explicit SdlGame(const std::string& driver) {
    texture_count = {};
    SDL_LogSetOutputFunction(
        [](void* game, int, SDL_LogPriority, const char* text) {
          static_cast<SdlGame*>(game)->warnings.emplace_back(text);
        },
        this);
    if (driver == "software") {
      surface_ = SDL_CreateRGBSurfaceWithFormat(0, window_size.width, window_size.height, 32,
                                                SDL_PIXELFORMAT_RGB888);
      renderer = SDL_CreateSoftwareRenderer(surface_);
    } else {
      open_window(driver);
    }
    if (!renderer) FAIL(SDL_GetError());
  }
  SdlGame(const SdlGame&) = delete;
  SdlGame& operator=(const SdlGame&) = delete;
  ~SdlGame() {
    close_in_c(sdl);
    SDL_DestroyRenderer(renderer);
    if (window_) SDL_DestroyWindow(window_);
    SDL_FreeSurface(surface_);
    SDL_Quit();
    SDL_LogSetOutputFunction(nullptr, nullptr);
  }

  void play(const std::string& root, const std::string& target,
            flipbook_audio audio = FLIPBOOK_AUDIO_OFF) {
    close_in_c(sdl);
    const flipbook_options options{.size = sizeof options,
                                   .root = root.c_str(),
                                   .audio = audio,
                                   .offline = audio == FLIPBOOK_AUDIO_OFF,
                                   .stand_ins = stand_ins};
    sdl = flipbook_sdl_open_with(renderer, &options);
    if (!sdl) FAIL(SDL_GetError());
    player = flipbook_sdl_player(sdl);
    REQUIRE(flipbook_play(player, target.c_str(), nullptr, nullptr) == FLIPBOOK_OK);
    update(0);
  }

  void update(flipbook_time step) const {
    flipbook_update(player, step);
    while (const flipbook_event* event = flipbook_poll(player)) {
      if (event->error) FAIL(event->error->text);
    }
  }

  void draw() const {
    if (flipbook_sdl_draw(sdl) != 0) FAIL(SDL_GetError());
  }

  // Draws on a transparent texture from now on.
  void use_target(core::Size size) const {
    SDL_Texture* last = SDL_GetRenderTarget(renderer);
    SDL_SetRenderTarget(
        renderer, SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_TARGET,
                                    size.width, size.height));
    if (last) SDL_DestroyTexture(last);
    clear({0, 0, 0, 0});
  }

  void clear(SDL_Color color) const {
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    SDL_RenderClear(renderer);
  }

  // All of the target, with premultiplied alpha. It undoes any viewport, scale or logical size.
  core::Image read() const {
    SDL_RenderSetLogicalSize(renderer, 0, 0);
    SDL_RenderSetScale(renderer, 1, 1);
    SDL_RenderSetViewport(renderer, nullptr);
    core::Size size = window_size;
    if (SDL_Texture* target = SDL_GetRenderTarget(renderer))
      SDL_QueryTexture(target, nullptr, nullptr, &size.width, &size.height);
    core::Image image(size);
    REQUIRE(SDL_RenderReadPixels(renderer, nullptr, SDL_PIXELFORMAT_RGBA32, image.row(0),
                                 4 * size.width) == 0);
    return image;
  }

  SDL_Renderer* renderer = nullptr;
  flipbook_sdl* sdl = nullptr;
  flipbook_player* player = nullptr;
  std::vector<std::string> warnings;
  bool stand_ins = false;

 private:
  void open_window(const std::string& driver) {
#ifndef _WIN32  // where Wine has a display already
    for (const std::string& setting : display_.emplace(window_size).command({"game"}).env) {
      if (setting.starts_with("DISPLAY=")) SDL_setenv("DISPLAY", setting.substr(8).c_str(), 1);
    }
    SDL_setenv("SDL_VIDEODRIVER", "x11", 1);
#endif
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, driver.c_str());
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");  // as when a game names no driver
    if (SDL_Init(SDL_INIT_VIDEO) != 0) FAIL(SDL_GetError());
    window_ = SDL_CreateWindow("game", 0, 0, window_size.width, window_size.height, 0);
    renderer = SDL_CreateRenderer(window_, -1, 0);
    SDL_RendererInfo info{};
    if (SDL_GetRendererInfo(renderer, &info) == 0) REQUIRE(info.name == driver);
  }

  std::optional<Display> display_;
  SDL_Window* window_ = nullptr;
  SDL_Surface* surface_ = nullptr;
};

inline auto sdl_drivers() {
#ifdef _WIN32
  return Catch::Generators::values<std::string>({"software", "opengl", "direct3d"});
#else
  return Catch::Generators::values<std::string>({"software", "opengl"});
#endif
}

// As 0xRRGGBB.
inline int rgb_at(const core::Image& image, int x, int y) {
  const std::uint8_t* pixel = image.row(y) + 4 * x;
  return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}

}  // namespace flipbook::test
