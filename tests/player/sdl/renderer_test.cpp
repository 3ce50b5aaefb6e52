// flipbook/sdl.h as a guest of the game's renderer.
#include <tuple>

#include "tests/player/sdl/sdl_game.hpp"

namespace flipbook::test {
namespace {

constexpr flipbook_time frame_time = FLIPBOOK_SECOND / 10;
constexpr int blue = 0x0000ff;
constexpr int green = 0x00ff00;

struct SdlProject {
  SdlProject() {
    folder.write("flipbook.json", R"({"width": 32, "height": 16})");
    put_numbered_clip([&](const std::string& path, auto content) { folder.write(path, content); },
                      "reel", 40, {32, 16}, R"("fps": 10)");
    folder.write("scenes/green.json", R"({"duration": 1000, "bg": "#00ff00", "tracks": [
        {"image": "dot.png", "x": 32, "y": 16, "scale": 8}]})");
    // Two white squares overlap in the middle of a group that is half seen.
    folder.write("scenes/group.json", R"({"duration": 1000, "bg": "#00ff00", "tracks": [
        {"kind": "group", "alpha": 0.4, "keyframes": [{"t": 0, "scale": 1}, {"t": 1000, "scale": 2}],
         "tracks": [{"kind": "rect", "size": [8, 8], "x": 14}, {"kind": "rect", "size": [8, 8], "x": 18}]}]})");
    folder.write("dot.png", numbered_png(255, {1, 1}));
  }
  std::string root() const { return folder.path().string(); }

  TempDir folder;
};

auto state_of(SDL_Renderer* renderer) {
  SDL_Rect viewport, clip;
  SDL_Color color;
  SDL_BlendMode blend{};
  float scale_x = 0, scale_y = 0;
  int width = 0, height = 0;
  SDL_RenderGetViewport(renderer, &viewport);
  SDL_RenderGetClipRect(renderer, &clip);
  SDL_GetRenderDrawColor(renderer, &color.r, &color.g, &color.b, &color.a);
  SDL_GetRenderDrawBlendMode(renderer, &blend);
  SDL_RenderGetScale(renderer, &scale_x, &scale_y);
  SDL_RenderGetLogicalSize(renderer, &width, &height);
  return std::tuple(std::vector<int>{viewport.x, viewport.y, viewport.w, viewport.h, clip.x, clip.y,
                                     clip.w, clip.h, SDL_RenderIsClipEnabled(renderer), color.r,
                                     color.g, color.b, color.a, blend, width, height},
                    scale_x, scale_y, SDL_GetRenderTarget(renderer));
}

}  // namespace

TEST_CASE_METHOD(SdlProject, "SDL keeps to the viewport and the clip, and its state is kept") {
  SdlGame game(GENERATE(sdl_drivers()));
  game.play(root(), "green");
  game.clear({0, 0, 255, 255});
  const SDL_Rect viewport{20, 10, 80, 60}, clip{5, 0, 500, 55};
  SDL_RenderSetScale(game.renderer, 2, 2);
  SDL_RenderSetViewport(game.renderer, &viewport);
  SDL_RenderSetClipRect(game.renderer, &clip);
  SDL_SetRenderDrawColor(game.renderer, 1, 2, 3, 4);
  SDL_SetRenderDrawBlendMode(game.renderer, SDL_BLENDMODE_MOD);
  const auto before = state_of(game.renderer);
  game.draw();
  CHECK(state_of(game.renderer) == before);

  // The stage is 160x80 at (40, 40), with a bar above and below. The dot hangs over its corner.
  SDL_RenderSetClipRect(game.renderer, nullptr);
  const core::Image image = game.read();
  CHECK(rgb_at(image, 49, 60) == blue);
  CHECK(rgb_at(image, 50, 60) == green);
  CHECK(rgb_at(image, 60, 19) == blue);
  CHECK(rgb_at(image, 60, 39) == 0);
  CHECK(rgb_at(image, 179, 119) == green);
  CHECK(frame_number(image.row(119) + 4 * 180) == 255);
  CHECK(rgb_at(image, 200, 119) == blue);
  CHECK(rgb_at(image, 190, 120) == 0);
  CHECK(rgb_at(image, 190, 130) == blue);
}

TEST_CASE_METHOD(SdlProject, "a logical size costs no sharpness, and a click finds its option") {
  folder.write("flipbook.json", R"({"width": 640, "height": 480})");
  folder.write("cutscenes/ask.json", R"({"steps": [
      {"type": "choice", "text": "Well?", "options": [{"text": "Yes"}, {"text": "No"}]}]})");
  SdlGame game(GENERATE(sdl_drivers()));
  game.play(root(), "ask");
  game.update(FLIPBOOK_SECOND);
  game.clear({0, 0, 255, 255});
  game.draw();
  const core::Image plain = game.read();

  game.clear({0, 0, 255, 255});
  SDL_RenderSetLogicalSize(game.renderer, 80, 60);
  const auto before = state_of(game.renderer);
  game.draw();
  CHECK(state_of(game.renderer) == before);
  CHECK(std::ranges::equal(game.read().bytes(), plain.bytes()));

  std::set<int> options;
  for (int y = 0; y < 60; ++y) {
    for (int x = 0; x < 80; ++x) options.insert(flipbook_sdl_option_at(game.sdl, x, y));
  }
  CHECK(options == std::set{0, 1, 2});
}

TEST_CASE_METHOD(SdlProject, "SDL draws only between the margins of a logical size") {
  SdlGame game(GENERATE(sdl_drivers()));
  game.play(root(), "green");
  game.clear({0, 0, 255, 255});
  SDL_RenderSetLogicalSize(game.renderer, 60, 60);
  game.draw();

  // It covers 240x240 at (40, 0), and the stage 240x120 at (40, 60).
  const core::Image image = game.read();
  CHECK(rgb_at(image, 39, 60) == blue);
  CHECK(rgb_at(image, 40, 59) == 0);
  CHECK(rgb_at(image, 40, 60) == green);
  CHECK(rgb_at(image, 279, 60) == green);
  CHECK(rgb_at(image, 280, 60) == blue);
}

TEST_CASE_METHOD(SdlProject, "a clip rectangle that SDL rounds stays on the same pixels") {
  SdlGame game("software");
  game.play(root(), "green");
  const SDL_Rect clip{11, 11, 100, 100};
  SDL_RenderSetClipRect(game.renderer, &clip);
  SDL_RenderSetScale(game.renderer, 3, 3);
  game.draw();
  SDL_RenderSetScale(game.renderer, 1, 1);
  SDL_Rect after;
  SDL_RenderGetClipRect(game.renderer, &after);
  CHECK(SDL_RectEquals(&after, &clip));
}

TEST_CASE_METHOD(SdlProject, "a group leaves the window or a texture viewed as it was") {
  SdlGame game(GENERATE(sdl_drivers()));
  for (const bool on_texture : {false, true}) {
    for (const bool logical : {false, true}) {
      CAPTURE(on_texture, logical);
      game.play(root(), "group");
      if (on_texture) game.use_target(SdlGame::window_size);
      game.clear({0, 0, 255, 255});
      const SDL_Rect viewport{27, 0, 160, 160}, clip{0, 0, 100, 100};
      if (logical) {
        SDL_RenderSetLogicalSize(game.renderer, 160, 160);
      } else {
        SDL_RenderSetScale(game.renderer, 1.5, 1.5);
        SDL_RenderSetViewport(game.renderer, &viewport);
      }
      SDL_RenderSetClipRect(game.renderer, &clip);
      const auto before = state_of(game.renderer);
      game.draw();
      CHECK(state_of(game.renderer) == before);

      // Either way the stage is 240x120 at (40, 60), the squares span x from 115 to 205 and y from
      // 90 to 150, and the clip ends at x = 190.
      SDL_RenderSetClipRect(game.renderer, nullptr);
      const core::Image image = game.read();
      CHECK(rgb_at(image, 114, 90) == green);
      CHECK(rgb_at(image, 115, 89) == green);
      CHECK(rgb_at(image, 115, 90) == 0x66ff66);
      CHECK(rgb_at(image, 160, 120) == 0x66ff66);
      CHECK(rgb_at(image, 189, 149) == 0x66ff66);
      CHECK(rgb_at(image, 190, 149) == blue);
    }
  }
}

TEST_CASE_METHOD(SdlProject, "a group that grows takes few textures, which are freed after it") {
  SdlGame game(GENERATE(sdl_drivers()));
  game.play(root(), "group");
  for (int frame = 0; frame < 19; ++frame, game.update(frame_time / 2)) game.draw();
  CHECK(texture_count.made <= 3);  // from 120x80 to 228x152, in powers of two
  CHECK_FALSE(texture_count.alive.empty());
  flipbook_stop(game.player);
  for (int i = 0; i < 120; ++i) game.draw();
  CHECK(texture_count.alive.empty());
}

TEST_CASE_METHOD(SdlProject, "a clip takes a few textures in turn, which are freed after it") {
  const std::string driver = GENERATE(sdl_drivers());
  SdlGame game(driver);
  game.play(root(), "clip:reel");
  for (int frame = 0; frame < 39; ++frame, game.update(frame_time)) {
    game.draw();
    game.draw();
    CHECK(frame_number(game.read().row(120)) == frame);
  }
  CHECK(texture_count.made <= 3);
  if (driver != "software") CHECK(texture_count.uploads == 39);

  CHECK_FALSE(texture_count.alive.empty());
  flipbook_stop(game.player);
  for (int i = 0; i < 120; ++i) game.draw();
  CHECK(texture_count.alive.empty());
}

TEST_CASE_METHOD(SdlProject, "textures are made again after the render device is reset") {
  SdlGame game(GENERATE(sdl_drivers()));
  REQUIRE(SDL_InitSubSystem(SDL_INIT_EVENTS) == 0);
  game.play(root(), "clip:reel");
  game.update(7 * frame_time);
  game.draw();

  const std::vector<std::uint8_t> lost(std::size_t{4} * 320 * 240);
  for (SDL_Texture* texture : texture_count.alive)
    SDL_UpdateTexture(texture, nullptr, lost.data(), 4 * 320);
  SDL_Event reset{.type = SDL_RENDER_DEVICE_RESET};
  SDL_PushEvent(&reset);
  game.clear({0, 0, 0, 255});
  game.draw();
  CHECK(frame_number(game.read().row(120)) == 7);
  CHECK(texture_count.made == 2);

  flipbook_sdl_close(std::exchange(game.sdl, nullptr));
  CHECK(texture_count.alive.empty());
}

TEST_CASE_METHOD(SdlProject, "each effect is left out with one warning, and its sprite is drawn") {
  folder.write("scenes/fx.json", R"({"tracks": [{"clip": "reel", "fx": "invert"},
      {"kind": "fx", "preset": "blur"}, {"kind": "fx", "preset": "invert"},
      {"kind": "group", "fx": ["sepia", "grain"], "tracks": [
        {"image": "dot.png", "y": 2}, {"kind": "fx", "preset": "wave"}]}]})");
  SdlGame game("software");
  game.play(root(), "fx");
  for (int i = 0; i < 5; ++i) {
    game.update(frame_time);
    game.draw();
  }
  CHECK(frame_number(game.read().row(120)) == 5);
  REQUIRE(game.warnings.size() == 5);
  CHECK_THAT(game.warnings[0], has_text("\"invert\""));
  CHECK_THAT(game.warnings[1], has_text("\"wave\""));
  CHECK_THAT(game.warnings[2], has_text("\"sepia\""));
  CHECK_THAT(game.warnings[3], has_text("\"grain\""));
  CHECK_THAT(game.warnings[4], has_text("\"blur\""));
}

TEST_CASE("a wrong call to sdl.h fails, and says why") {
  const SdlGame game("software");
  CHECK_FALSE(flipbook_sdl_open(nullptr, "game.fbpack"));
  CHECK_THAT(SDL_GetError(), has_text("renderer"));
  const flipbook_options options{
      .size = sizeof options, .threads = 999, .audio = FLIPBOOK_AUDIO_OFF};
  CHECK_FALSE(flipbook_sdl_open_with(game.renderer, &options));
  CHECK_THAT(SDL_GetError(), has_text("options"));
  CHECK(flipbook_sdl_draw(nullptr) == -1);
}

}  // namespace flipbook::test
