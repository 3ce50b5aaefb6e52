#pragma once

#include <fmt/core.h>

#include "player/clips/clip_reader.hpp"
#include "player/timeline/evaluate.hpp"
#include "player/timeline/resolve.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

using namespace core;
using namespace std::chrono_literals;

inline std::string show(const Placement& p) {
  return fmt::format("at {:g},{:g} anchor {:g},{:g} x{:g} rot {:g} alpha {:g}", p.position.x,
                     p.position.y, p.anchor.x, p.anchor.y, p.scale, p.rotation, p.alpha);
}

// A 200x100 stage; clip `c`, five frames of 100 ms at 40x10; sounds that are all 3 s long.
struct Workbench {
  MemoryFiles files;
  Project project{.width = 200, .height = 100};
  std::string language;
  Diagnostics found;
  Timeline timeline;

  Workbench() {
    add_clip("c", 5, R"("fps": 10)");
    files.put("a.png", numbered_png(0, {20, 20}));
    files.put("fx/glow.frag",
              "uniform float power = 2.0;\nuniform vec4 hue = vec4(1.0);\nvec4 effect(vec2 p) { "
              "return hue; }\n");
  }

  void add_clip(const std::string& id, int frames, const std::string& fields) {
    put_numbered_clip([&](auto& path, auto text) { files.put(path, text); }, id, frames, {40, 10},
                      fields);
  }

  void load(const std::string& text) {
    found = {};
    const auto scene = read_scene(*parse_json(text, ""), "s.json", found);
    if (!scene) FAIL(describe(found.errors[0]));
    timeline = resolve_scene(
        *scene, "s.json",
        {files, project, language, sequences_in(files), [](auto&) { return Time(3s); }}, found);
  }

  DrawList list(Time time) const {
    DrawList out;
    evaluate(timeline, {time}, true, out);
    return out;
  }

  std::string snapshot(Time time) const {
    const DrawList drawn = list(time);
    std::string text;
    for (const DrawItem& item : drawn.items) {
      if (!text.empty()) text += '\n';
      if (const auto* sprite = std::get_if<SpriteItem>(&item)) {
        text += fmt::format("{}#{} {:g}x{:g} {}", timeline.sequences[sprite->sequence].path,
                            sprite->frame, sprite->size.x, sprite->size.y, show(sprite->placement));
      } else if (const auto* words = std::get_if<TextItem>(&item)) {
        text += fmt::format("'{}' {}", words->text, show(words->placement));
      } else {
        const auto& effect = std::get<Effect>(item);
        text += fmt::format("{}({:g}) t {} opacity {:g}", effect.preset->name,
                            drawn.params[effect.first_param][0], format_ms(effect.time),
                            effect.opacity);
      }
    }
    return text;
  }

  // The first sprite's frame at 0, 100, 200 ms and so on; a dot where it is not shown.
  std::string frames(int count) const {
    std::string text;
    for (int i = 0; i < count; ++i) {
      const DrawList drawn = list(i * 100ms);
      text +=
          drawn.items.empty() ? "." : std::to_string(std::get<SpriteItem>(drawn.items[0]).frame);
    }
    return text;
  }

  std::string frames_of(const std::string& fields) {
    load(R"({"duration": 2000, "tracks": [{"clip": "c", )" + fields + "}]}");
    return frames(12);
  }

  Time marker(const std::string& fields, int source) {
    load(fmt::format(
        R"({{"markers": {{"m": {{"track": "t", "source": {}}}}}, "tracks": [{{"id": "t", {}}}]}})",
        source, fields));
    return timeline.markers.at(0).second;
  }
};

}  // namespace flipbook::test
