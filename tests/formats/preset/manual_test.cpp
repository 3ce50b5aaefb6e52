#include <cmath>

#include <fmt/core.h>

#include "formats/base/color.hpp"
#include "formats/preset/preset.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

// As a scene would write it.
std::string default_of(const PresetParam& param) {
  const Uniform& value = param.initial;
  if (param.type == PresetParam::Type::number) return fmt::format("{}", value[0]);
  if (param.type == PresetParam::Type::point) return fmt::format("[{}, {}]", value[0], value[1]);
  const auto byte = [&](int i) { return static_cast<std::uint8_t>(std::lround(255 * value[i])); };
  return format_color({byte(0), byte(1), byte(2), byte(3)});
}

}  // namespace

TEST_CASE("the manual shows each preset with exactly the params of its shader") {
  const std::string manual = read_text(source_dir() / "docs/effects.md");
  for (const std::string& name : builtin_preset_names()) {
    const auto preset = *load_preset(MemoryFiles(), name);
    std::string section = fmt::format(
        "![{0}](images/fx/{0}.jpg)\n\n| param | default | meaning |\n| --- | --- | --- |\n", name);
    for (const PresetParam& param : preset->params) {
      section += fmt::format("| `{}` | `{}` | {} |\n", param.name, default_of(param), param.doc);
    }
    INFO("docs/effects.md should have:\n" << section);
    CHECK((manual.find(section + "\n") != std::string::npos));
    CHECK(std::filesystem::exists(source_dir() / "docs/images/fx" / (name + ".jpg")));
  }
}

TEST_CASE("the manual's example is the shader that a golden draws") {
  CHECK_THAT(
      read_text(source_dir() / "docs/effects.md"),
      has_text("```glsl\n" + read_text(source_dir() / "tests/golden/fx/outline.frag") + "```"));
}
