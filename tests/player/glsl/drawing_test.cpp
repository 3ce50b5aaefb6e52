// The driver is the judge: it draws the original with desktop GL, and the translation with ES.
#include <algorithm>
#include <cstdlib>
#include <set>

#include "formats/preset/preset.hpp"
#include "tests/player/glsl/random_effect.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"
#include "tools/offscreen/offscreen.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

constexpr Size stage{48, 32};

// The effect, with its defaults, over a colourful picture.
Result<Image> draw(GlApi api, std::string_view text) {
  const auto preset = parse_preset("own", "fx/own.frag", text);
  REQUIRE_OK(preset);
  const auto offscreen = Offscreen::create(stage, Offscreen::Precision::window, api);
  REQUIRE_OK(offscreen);
  const auto renderer = GlRenderer::create(Offscreen::loader());
  REQUIRE_OK(renderer);
  if (const Status compiled = (*renderer)->compile(**preset); !compiled) return compiled.error();

  const auto backdrop =
      parse_preset("backdrop", "",
                   "vec4 effect(vec2 p) { return vec4(.5 + .5 * sin(p.xyx / vec3(3, 4, 7)), 1); }");
  std::vector<Uniform> params((*preset)->params.size());
  std::ranges::transform((*preset)->params, params.begin(), &PresetParam::initial);
  const RenderTarget target = (*offscreen)->target();
  const Picture picture{stage,
                        fit_stage(stage, target.size, false),
                        black,
                        {Effect{backdrop->get()}, Effect{preset->get(), 0, from_ms(1250)}},
                        params};
  REQUIRE_OK((*renderer)->draw(picture, target));
  Image image;
  (*offscreen)->read(image);
  return image;
}

void check_same_on_es(std::string_view text) {
  const Result<Image> desktop = draw(GlApi::any, text);
  REQUIRE_OK(desktop);
  const Result<Image> es = draw(GlApi::es, text);
  REQUIRE_OK(es);
  const auto expected = desktop->bytes();
  CHECK(std::set(expected.begin(), expected.end()).size() > 40);
  const bool same =
      std::ranges::equal(expected, es->bytes(), [](int a, int b) { return std::abs(a - b) <= 1; });
  CHECK(same);
}

Error failure(GlApi api, std::string_view text) {
  const Result<Image> image = draw(api, text);
  REQUIRE_FALSE(image);
  return image.error();
}

}  // namespace

TEST_CASE("effects in many styles draw the same on ES") {
  SKIP_ON_WINDOWS("Wine has no OpenGL ES");
  int effects = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(source_dir() / "tests/player/glsl/effects")) {
    INFO(file.path());
    check_same_on_es(read_text(file.path()));
    ++effects;
  }
  CHECK(effects >= 7);
}

TEST_CASE("random expressions have the same values on ES") {
  SKIP_ON_WINDOWS("Wine has no OpenGL ES");
  const std::string text = RandomEffect(GENERATE(range(1U, 5U))).text(stage.width);
  INFO(text);
  check_same_on_es(text);
}

TEST_CASE("a mistake has the same line on ES") {
  SKIP_ON_WINDOWS("Wine has no OpenGL ES");
  const std::string before =
      "#define TWICE(a) \\\n  (2 * (a))\nstruct S {\n  float x; };\nfloat early = time * 2;\n\n\n";
  const std::string mistake = GENERATE(
      "float a = area;", "float a = TWICE(missing);", "float a = (1;", "float a = 1 @ 2;",
      "vec3 f() { return pow(area.xyx, 2); }", "void f() { int n = 1; n *= .5; }",
      "void f(S s) { struct T { float a; } t; t = true ? t : s; }", "struct T { missing x; };",
      "float a = TWICE(1, 2);", "#define TWICE 2", "#include \"noise.glsl\"", "#error stop",
      "#if 1 +\n#endif", "#endif", "precision highp;");
  INFO(mistake);
  const std::string text = before + mistake + "\nvec4 effect(vec2 p) {\n  return vec4(early);\n}\n";
  CHECK(failure(GlApi::es, text).place == "line 8");
  CHECK_FALSE(draw(GlApi::any, text));
}

TEST_CASE("a message has the name that was written, though ES reserves it") {
  SKIP_ON_WINDOWS("Wine has no OpenGL ES");
  CHECK_THAT(failure(GlApi::es, "float sample;\nfloat sample;").message, has_text("`sample'"));
}
