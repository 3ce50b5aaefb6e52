#include "formats/preset/preset.hpp"

#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

Preset parsed(std::string_view text) {
  const auto preset = parse_preset("own", "fx/own.frag", text);
  REQUIRE_OK(preset);
  return **preset;
}

std::string parse_failure(std::string_view text) {
  const auto preset = parse_preset("own", "fx/own.frag", text);
  REQUIRE_FALSE(preset);
  return describe(preset.error());
}

}  // namespace

TEST_CASE("the seventeen presets are built in and the rewind skin cannot be named") {
  CHECK(builtin_preset_names() ==
        std::vector<std::string>{"bloom", "blur", "chromatic", "crt", "dissolve", "glitch", "grain",
                                 "grayscale", "invert", "letterbox", "pixelate", "sepia", "shake",
                                 "tint", "vhs", "vignette", "wave"});
  CHECK_FALSE(load_preset(MemoryFiles(), rewind_preset()->name));
}

TEST_CASE("params come from uniform lines") {
  const Preset preset = parsed(R"(
    uniform float radius = 8.5;  // how wide
    uniform vec2 centre=vec2(-1, .5f);
    uniform vec4 color = vec4(0.25);
    uniform float unset;
    // uniform float retired = 1.0;
    /* uniform float hidden = 1.0;
       uniform float hidden_too = 1.0; */
    #pragma blur radius
    #pragma spill unset)");
  REQUIRE(preset.params.size() == 4);
  CHECK(preset.params[0].name == "radius");
  CHECK(preset.params[0].initial[0] == 8.5F);
  CHECK(preset.params[0].doc == "how wide");
  CHECK(preset.params[1].type == PresetParam::Type::point);
  CHECK(preset.params[1].initial == Uniform{-1, 0.5F, 0, 0});
  CHECK(preset.params[2].type == PresetParam::Type::color);
  CHECK(preset.params[2].initial == Uniform{0.25F, 0.25F, 0.25F, 0.25F});
  CHECK(preset.params[3].initial == Uniform{});
  CHECK(preset.blur_param == 0U);
  CHECK(preset.spill_param == 3U);
}

TEST_CASE("a shader reads the same however an editor saved it") {
  const std::string clean = parsed("\nuniform float a = 1.0;\nb").source;
  CHECK(parsed("\xef\xbb\xbf\r\nuniform float a = 1.0;\r\nb").source == clean);
  CHECK(parsed("\runiform\xc2\xa0"
               "float a = 1.0;// größe \\\rb")
            .source == clean);
  CHECK(parsed("#version 330 core\nuniform float a = 1.0;\nb").source == clean);
  CHECK_THAT(parse_failure(std::string_view("\xff\xfeu\0n\0", 6)), has_text("UTF-8"));
}

TEST_CASE("a param that cannot be read names its line") {
  CHECK_THAT(parse_failure("/*\n*/\nuniform int steps = 3;"),
             has_text("fx/own.frag: line 3: a param is a float, a vec2 or a vec4"));
  for (const char* line :
       {"uniform float a = 1.0 / 3.0;", "uniform float a = 0,5;", "uniform float a, b;",
        "uniform float a[2];", "uniform vec2 a = 1.0;", "uniform vec4 a = vec4(1, 2);",
        "uniform vec2 a = vec2(1, 2, 3);", "uniform float a = 1.0", "#pragma blur a"}) {
    CAPTURE(line);
    CHECK_THAT(parse_failure(line), has_text("line 1: ") && has_text("\"a\""));
  }
}

TEST_CASE("a project's preset comes before a built-in one in any letter case") {
  MemoryFiles files;
  CHECK((*load_preset(files, "SEPIA"))->name == "sepia");
  const std::uint64_t builtin_hash = (*load_preset(files, "sepia"))->hash;
  files.put("fx/Sepia.frag", "uniform float age = 3.0;");
  const auto own = load_preset(files, "sepia");
  REQUIRE_OK(own);
  CHECK((*own)->file == "fx/Sepia.frag");
  CHECK((*own)->hash != builtin_hash);
}

TEST_CASE("an unknown preset suggests the nearest name") {
  MemoryFiles files;
  files.put("fx/heat.frag", "");
  CHECK(describe(load_preset(files, "blurr").error()) ==
        R"(unknown preset "blurr"; did you mean "blur"?)");
  CHECK_THAT(load_preset(files, "haet").error().message, has_text("\"heat\""));
  CHECK(load_preset(files, "../fx/heat").error().code == ErrorCode::not_found);
}
