// An effect's text, on its way to OpenGL ES.
#include "formats/preset/preset.hpp"
#include "player/glsl/es.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace flipbook::test {

void fuzz_shader(std::string_view input) {
  const std::string es = core::to_glsl_es(input);
  expect(es.starts_with("#version 300 es\n"), "any text gives a shader");
  expect(es.size() < 64'000'000, "a translation is bounded");
  if (const auto preset = core::parse_preset("own", "fx/own.frag", input)) {
    core::to_glsl_es("void main() {}\n#line 1\n" + (*preset)->source);
  }
}

}  // namespace flipbook::test
