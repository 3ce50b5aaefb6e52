#include <cmath>

#include "player/gl/program.hpp"
#include "tests/player/gl/studio.hpp"

using namespace flipbook::test;

namespace {

constexpr Size fx_stage{256, 144};

std::vector<std::string> every_look() {
  std::vector<std::string> names = builtin_preset_names();
  names.emplace_back("rewind");
  return names;
}

Image halved(const Image& image) {
  const auto average = [&](int x, int y) {
    const auto channel = [&](int c) {
      const std::uint8_t* upper = image.row(2 * y) + 8 * x + c;
      const std::uint8_t* lower = image.row(2 * y + 1) + 8 * x + c;
      return (upper[0] + upper[4] + lower[0] + lower[4] + 2) / 4;
    };
    return rgba(channel(0), channel(1), channel(2), channel(3));
  };
  return make_frame({image.size().width / 2, image.size().height / 2}, average).image;
}

std::string compile_failure(Studio& studio, std::string_view text) {
  const Status status = studio.renderer->compile(*own_preset(text));
  REQUIRE_FALSE(status);
  return describe(status.error());
}

}  // namespace

TEST_CASE("every preset shows at any time and depends on nothing but its time") {
  const Frame frame = pattern_frame(fx_stage);
  Studio studio(fx_stage);
  studio.background = black;
  const Quad sprite = place(frame, 40, 20, 0.7);
  const Image plain_sprite = studio.draw({sprite});
  for (const std::string& name : every_look()) {
    const auto preset = builtin(name);
    const Image first = studio.draw({place(frame), studio.effect(preset)});
    for (const double ms : {0.0, 250.0, 1000.0, 86'399'999.0}) {
      CAPTURE(name, ms);
      studio.calm = ms == 250;
      Quad filtered = sprite;
      filtered.effect = studio.effect(preset, ms);
      const Image image = studio.draw({place(frame), filtered.effect});
      CHECK(mean_difference(image, frame.image) > 2);
      CHECK(image.opaque);
      CHECK(mean_difference(studio.draw({filtered}), plain_sprite) > 1);
    }
    CHECK(largest_difference(studio.draw({place(frame), studio.effect(preset)}), first) == 0);
  }
}

TEST_CASE("every preset looks the same in a larger window") {
  const Frame frame = pattern_frame(fx_stage);
  Studio studio(fx_stage);
  studio.background = black;
  for (const std::string& name : every_look()) {
    CAPTURE(name);
    const Effect effect = studio.effect(builtin(name), 400);
    Quad sprite = place(frame, 40, 20, 0.75);
    sprite.effect = effect;
    for (const std::vector<Layer>& layers : {std::vector<Layer>{place(frame), effect}, {sprite}}) {
      REQUIRE_OK(studio.offscreen->resize(fx_stage));
      const Image small = studio.draw(layers);
      REQUIRE_OK(studio.offscreen->resize({2 * fx_stage.width, 2 * fx_stage.height}));
      CHECK(mean_difference(halved(studio.draw(layers)), small) < 2);
    }
  }
}

TEST_CASE("every preset leaves empty parts of the picture empty") {
  const Frame dot = make_frame(fx_stage, [](int x, int y) {
    return std::hypot(x - 40, y - 72) < 30 ? rgba(250, 200, 90) : rgba(255, 255, 255, 0);
  });
  Studio studio(fx_stage);
  for (const std::string& name : every_look()) {
    CAPTURE(name);
    Quad sprite = place(dot, 1, 0);
    sprite.effect = studio.effect(builtin(name));
    CHECK(pixel_at(studio.draw({place(dot), sprite.effect}), 200, 72) == transparent);
    CHECK(pixel_at(studio.draw({sprite}), 200, 2) == transparent);
  }
}

TEST_CASE("opacity mixes input and result and an effect filters only what is under it", "[deep]") {
  const Frame frame = solid_frame({4, 4}, rgba(200, 40, 0, 102));
  Studio studio({8, 4});
  Effect invert = studio.effect(builtin("invert"));
  const Image whole = studio.draw({place(frame), invert, place(frame, 4)});
  CHECK(pixel_at(whole, 1, 1) == rgba(55, 215, 255, 102));
  CHECK(pixel_at(whole, 5, 1) == rgba(200, 40, 0, 102));
  CHECK(pixel_at(studio.draw({place(frame), invert, invert, invert}), 1, 1) ==
        rgba(55, 215, 255, 102));
  invert.opacity = 0.2;
  CHECK(pixel_at(studio.draw({place(frame), invert}), 1, 1) == rgba(171, 75, 51, 102));
}

TEST_CASE("an effect over a full-screen clip takes one pass and sees it upright") {
  const Frame frame = pattern_frame({32, 16});
  Studio studio({32, 16});
  const Effect shifted =
      studio.effect(own_preset("vec4 effect(vec2 p) { return source(p + vec2(2, 3)); }"));
  const Frame expected = make_frame({32, 16}, [&](int x, int y) {
    return pixel_at(frame.image, std::min(x + 2, 31), std::min(y + 3, 15));
  });
  CHECK(largest_difference(studio.draw({place(frame), shifted}), expected.image) == 0);
  CHECK(studio.renderer->counters().passes == 1);
}

TEST_CASE("blur is a Gaussian of its radius and spills past a sprite") {
  const Frame block = solid_frame({100, 300}, white);
  Studio studio({256, 16});
  for (const float radius : {1.0F, 3.0F, 8.0F, 13.7F}) {
    Quad sprite = place(block, 64, -140);
    const Effect blur = studio.effect(builtin("blur"), 0, {{"radius", radius}});
    const Image full_screen = studio.draw({sprite, blur});
    sprite.effect = blur;
    const Image own = studio.draw({sprite});
    for (int x = 0; x < 110; ++x) {
      CAPTURE(radius, x);
      const double expected = 127.5 * std::erfc((64 - (x + 0.5)) / (radius * std::sqrt(2.0)));
      REQUIRE(+pixel_at(full_screen, x, 0).a == Approx(expected).margin(4));
      REQUIRE(+pixel_at(own, x, 8).a == Approx(expected).margin(4));
    }
  }
}

TEST_CASE("footage that fills the stage keeps its edges when blurred or shaken") {
  const Frame frame = solid_frame({64, 36}, rgba(90, 160, 220));
  Studio studio({64, 36});
  for (const char* name : {"blur", "shake", "wave"}) {
    Quad backdrop = place(frame);
    backdrop.effect = studio.effect(builtin(name));
    CHECK(largest_difference(studio.draw({backdrop}), frame.image) <= 1);
  }
}

TEST_CASE("params at zero leave the picture as it is") {
  const Frame frame = pattern_frame(fx_stage);
  Studio studio(fx_stage);
  for (const std::string& name : builtin_preset_names()) {
    if (name == "crt") continue;  // has no one strength
    CAPTURE(name);
    const char* param = name == "blur" ? "radius" : name == "pixelate" ? "size" : "amount";
    const Effect off = studio.effect(builtin(name), 300, {{param, 0}, {"strength", 0}});
    CHECK(largest_difference(studio.draw({place(frame), off}), frame.image) == 0);
  }
}

TEST_CASE("dissolve takes away the share that it is given") {
  const Frame frame = solid_frame(fx_stage, white);
  Studio studio(fx_stage);
  for (const float amount : {0.25F, 0.5F, 0.75F, 1.0F}) {
    const Effect dissolve =
        studio.effect(builtin("dissolve"), 0, {{"amount", amount}, {"size", 12}});
    const Image image = studio.draw({place(frame), dissolve});
    double left = 0;
    for (std::size_t i = 3; i < image.bytes().size(); i += 4) left += image.bytes()[i] / 255.0;
    CHECK(left / (256 * 144) == Approx(1 - amount).margin(amount == 1 ? 0 : 0.1));
  }
}

TEST_CASE("a shader is told its area and time and keeps its beat after a day") {
  Studio studio({51, 102});
  studio.calm = true;
  const auto color_of = [&](const std::string& color, double ms) {
    const auto preset = own_preset("vec4 effect(vec2 p) { return vec4(" + color + ", 1); }");
    return pixel_at(studio.draw({studio.effect(preset, ms)}), 0, 0);
  };
  CHECK(color_of("area / 255.0, calm", 0) == rgba(51, 102, 255));
  CHECK(color_of("time, on_sprite, pixel_size", 200) == rgba(51, 0, 255));
  // 86,399.009 s at 25 a second is 2,159,975.225 beats.
  CHECK(color_of("float(beat(25.0) - 2159900) / 255.0, phase(25.0), 0", 86'399'009) ==
        rgba(75, 57, 0));
}

TEST_CASE("a compile error names the file and line and the picture is drawn without the effect") {
  const Frame frame = pattern_frame({8, 8});
  Studio studio({8, 8});
  const auto broken =
      own_preset("/* two\r\nlines */\r\nvec4 effect(vec2 p) {\r\n  return sauce;\r\n}");
  Quad sprite = place(frame);
  sprite.effect = studio.effect(broken);
  const Status status =
      studio.renderer->draw(studio.picture({sprite, sprite.effect}), studio.offscreen->target());
  REQUIRE_FALSE(status);
  CHECK_THAT(describe(status.error()), has_text("fx/own.frag: line 4: ") && has_text("sauce"));
  CHECK(largest_difference(studio.read(), frame.image) == 0);

  CHECK_THAT(compile_failure(studio, "vec4 effect(vec2 p) {\n  return source(p);\n\n"),
             has_text("line 2: "));
  CHECK_THAT(compile_failure(studio, "\n#include <x>\n"), has_text("line 2: "));
  CHECK_THAT(compile_failure(studio, ""), has_text("vec4 effect(vec2 p)"));
}

TEST_CASE("the logs of other drivers give their line too") {
  const auto preset = own_preset("a\nb\nc\nd");
  for (const char* log : {"0:1(2): warning: unused\n0:3(10): error: no such thing\n",
                          "0(3) : error C1008: no such thing\n", "ERROR: 0:3: no such thing\n"}) {
    CHECK(describe(shader_error(log, *preset)) ==
          "fx/own.frag: line 3: the shader does not compile: no such thing");
  }
}
