// The public Renderer on a real context.
#include "tests/player/api/game.hpp"
#include "tools/offscreen/offscreen.hpp"

using namespace flipbook;
using namespace flipbook::test;

namespace {

struct Screen {
  std::shared_ptr<Pack> pack = std::make_shared<Pack>();
  std::unique_ptr<core::Offscreen> context = std::move(*core::Offscreen::create({32, 8}));

  Screen() { pack->clip("c", 5); }

  Player player(Audio audio = Audio::off) const {
    return Player({.files = pack, .threads = 2, .audio = audio, .offline = true});
  }
  Viewport half(int index) const { return {16, 8, 16 * index, 0, context->target().framebuffer}; }

  int frame_at(int x) const {
    core::Image image;
    context->read(image);
    return frame_number(image.row(3) + 4 * x);
  }
};

// Drivers hand out small numbers, either the lowest free one or the next in turn.
int live_gl_objects() {
  int count = 0;
  for (const char* query : {"glIsTexture", "glIsBuffer", "glIsFramebuffer", "glIsVertexArray",
                            "glIsProgram", "glIsShader", "glIsSampler"}) {
    const auto is_live =
        reinterpret_cast<unsigned char (*)(unsigned)>(core::Offscreen::loader()(query));
    for (unsigned name = 1; name < 20'000; ++name) count += is_live(name);
  }
  return count;
}

int links = 0;
void (*real_link)(unsigned) = nullptr;

void* counting_loader(const char* name) {
  void* function = core::Offscreen::loader()(name);
  if (name != std::string_view("glLinkProgram")) return function;
  real_link = reinterpret_cast<void (*)(unsigned)>(function);
  return reinterpret_cast<void*>(+[](unsigned program) {
    ++links;
    real_link(program);
  });
}

}  // namespace

TEST_CASE_METHOD(Screen,
                 "effects are compiled while their scene loads and change no pixel meanwhile") {
  pack->scene("a", R"("duration": 500, "onEnd": ["REWINDSCENE:b"], "tracks": [{"clip": "c"},
    {"kind": "fx", "preset": "sepia"}, {"kind": "fx", "preset": "bloom", "in": 200},
    {"clip": "c", "fx": "invert", "in": 300}])");
  pack->scene("b", R"("tracks": [{"clip": "c"}, {"kind": "fx", "preset": "vhs"}])");
  Renderer renderer(counting_loader);
  Player backdrop = player();
  backdrop.play("c", {.from = 300ms});
  backdrop.update(0s);
  REQUIRE(renderer.draw(backdrop, half(0)));

  Player game({.files = pack, .audio = Audio::off});
  game.play("a");
  const int at_first = links;
  REQUIRE(eventually([&] {
    return renderer.draw(game, half(0)) && game.update(0s) && game.state().phase == Phase::playing;
  }));
  CHECK(frame_at(0) == 3);
  CHECK(links == at_first + 5);  // bloom has a second pass, and the blur a third
  REQUIRE(eventually([&] { return renderer.draw(game, half(0)) && links == at_first + 7; }));
  for (int i = 0; i < 4; ++i) REQUIRE((game.update(100ms) && renderer.draw(game, half(0))));
  CHECK(links == at_first + 7);
}

TEST_CASE_METHOD(Screen, "compose tells each effect of reduced flashing") {
  pack->scene("a", R"("tracks": [{"clip": "c", "fx": "glitch"}, {"kind": "fx", "preset": "vhs"}])");
  Player game = player();
  game.play("a", {.rewind_speed = 1});
  game.update(0s);
  for (const bool reduced : {false, true}) {
    game.set_reduced_flashing(reduced);
    const Picture* picture = game.compose(16, 8);
    std::vector<double> calms;
    for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count)) {
      if (layer->effect) calms.push_back(layer->effect->calm);
    }
    CHECK(calms == std::vector(3, reduced ? 1.0 : 0.0));
  }
}

TEST_CASE("compose_groups gives a tree in the target's pixels and compose its quads") {
  const auto pack = std::make_shared<Pack>();
  pack->clip("c", 1);
  pack->scene("a", R"("tracks": [
    {"kind": "group", "alpha": 0.5, "blend": "add", "tint": "#f00", "fx": ["sepia", "blur"],
     "mask": [{"kind": "rect", "size": [4, 8], "x": 2}, {"kind": "rect", "size": [4, 8], "x": 14}],
     "tracks": [{"kind": "group", "tracks": [{"clip": "c"}, {"kind": "fx", "preset": "invert"}]},
                {"kind": "rect", "size": [16, 2]}]},
    {"clip": "c", "crop": [0.25, 0, 0, 0]}])");
  Player game({.files = pack, .audio = Audio::off, .offline = true});
  REQUIRE(game.play("a"));
  game.update(0s);

  const Picture* picture = game.compose_groups(32, 20);
  REQUIRE(picture->layer_count == 2);
  const flipbook_layer& group = *picture->layers[0];
  CHECK(group.kind == FLIPBOOK_LAYER_GROUP);
  CHECK(std::vector(group.color, group.color + 4) == std::vector<float>{1, 0, 0, 0.5});
  CHECK(group.blend == FLIPBOOK_BLEND_ADD);
  CHECK(std::array{group.corners[2].x, group.corners[2].y} == std::array<float, 2>{32, 18});
  REQUIRE(std::array{group.child_count, group.mask_count, group.effect_count} ==
          std::array<std::size_t, 3>{2, 2, 2});
  CHECK(group.effects[1]->preset == std::string("blur"));
  CHECK(group.mask[1]->corners[0].x == 24);
  REQUIRE(group.children[0]->child_count == 2);
  CHECK(group.children[0]->children[1]->effect->preset == std::string("invert"));
  CHECK(group.children[1]->corners[0].y == 8);
  CHECK(picture->layers[1]->corners[0].u == 0.25);

  // Each of two tracks is in two pieces, and each piece has its own copy of an effect.
  picture = game.compose(32, 20);
  std::vector<std::string> presets;
  for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count)) {
    CHECK(layer->kind == FLIPBOOK_LAYER_QUAD);
    if (!layer->effect) continue;
    presets.emplace_back(layer->effect->preset);
    CHECK(layer->effect->params[0]->name == std::string("amount"));
    CHECK(layer->color[3] == 0.5);
  }
  CHECK(presets == std::vector<std::string>{"invert", "invert", "sepia", "sepia"});
}

TEST_CASE_METHOD(Screen, "one renderer draws two players into two viewports") {
  Renderer renderer(core::Offscreen::loader());
  Player left = player(), right = player();
  left.play("c", {.from = 100ms});
  right.play("c", {.from = 300ms});
  for (Player* each : {&left, &right}) each->update(0s);
  CHECK(renderer.draw(left, half(0)));
  CHECK(renderer.draw(right, half(1)));
  CHECK(frame_at(15) == 1);
  CHECK(frame_at(16) == 3);
}

TEST_CASE_METHOD(Screen, "playback carries on after the context is lost") {
  Player game = player();
  game.play("c");
  Renderer renderer(core::Offscreen::loader());
  game.update(200ms);
  CHECK(renderer.draw(game, half(0)));

  context.reset();
  renderer.abandon();
  CHECK(renderer.draw(game, {16, 8}).error.code == ErrorCode::usage);
  context = std::move(*core::Offscreen::create({32, 8}));
  renderer = Renderer(core::Offscreen::loader());
  CHECK(renderer.draw(game, half(0)));
  CHECK(frame_at(0) == 2);
}

TEST_CASE_METHOD(Screen,
                 "a shader that does not compile is one event that names its file and line") {
  pack->memory.put("fx/mine.frag", "vec4 effect(vec2 p) {\n  return nonsense;\n}\n");
  pack->scene("a", R"("tracks": [{"clip": "c", "offset": 400, "fx": "mine"}])");
  Player game = player();
  game.play("a");
  game.update(0s);
  Renderer renderer(core::Offscreen::loader());
  for (int i = 0; i < 3; ++i)
    CHECK(renderer.draw(game, half(0)).error.text.starts_with("fx/mine.frag: line 2"));
  CHECK(events_of(game, EventKind::error).size() == 1);
  CHECK(frame_at(0) == 4);
}

TEST_CASE_METHOD(
    Screen,
    "a thousand cycles of load and play and destroy leak no memory or thread or GL object") {
  pack->memory.put("a.wav", steady_wav(20, 1));
  pack->scene(
      "a",
      R"("tracks": [{"clip": "c"}, {"kind": "text", "text": "a", "style": {"size": 6}}, {"kind": "audio", "src": "a.wav"}])");
  const auto cycles = [&](int count) {
    Renderer renderer(core::Offscreen::loader());
    for (int i = 0; i < count; ++i) {
      Player game = player(i % 50 == 0 ? Audio::device : Audio::pull);
      game.play("a");
      game.update(250ms);
      if (!renderer.draw(game, half(0)) || game.state().time != 250ms) FAIL("cycle " << i);
    }
    context->finish();
  };
  const int objects = live_gl_objects();
  for (int i = 0; i < 10; ++i) cycles(2);  // also fills the drivers' own caches
  CHECK(live_gl_objects() == objects);

  // Mesa's software renderer keeps part of every shader that it compiles until its context goes.
  const auto heap_without_context = [&] {
    context.reset();
    const std::size_t bytes = heap_bytes();
    context = std::move(*core::Offscreen::create({32, 8}));
    return bytes;
  };
  const std::size_t heap = heap_without_context();
  const auto threads = thread_count();
  cycles(1000);
  CHECK(live_gl_objects() == objects);
  CHECK(eventually([&] { return thread_count() <= threads; }));
  CHECK(heap_without_context() < heap + 256 * 1024);  // the debug preset's LeakSanitizer is exact
}
