// A playhouse that tells what its texts say.
#pragma once

#include "tests/player/cutscene/playhouse.hpp"
#include "tests/support/made_fonts.hpp"

namespace flipbook::test {

struct Reading : Playhouse {
  Reading() {
    files->put("a.png", numbered_png(3, {6, 4}));
    files->put("f.ttf", font_file(truetype_font(U"x", {{font_rectangle(0, 0, 900, 700)}})));
  }

  void show(const std::string& tracks) {
    scene("s", R"("duration": 5000, "tracks": [)" + tracks + "]");
    play("s");
    run(0ms);
  }

  std::vector<TextItem> items() {
    std::vector<TextItem> found;
    for (const DrawItem& item : engine.draw_list().items) {
      if (const auto* words = std::get_if<TextItem>(&item)) found.push_back(*words);
    }
    return found;
  }

  // With each run in parentheses, and | between two items.
  std::string words() {
    std::string all;
    for (const TextItem& item : items()) {
      std::string text(item.text);
      for (std::size_t i = item.runs.size(); i-- > 0;)
        text.insert(item.runs[i].end, ")").insert(item.runs[i].begin, "(");
      all.append(all.empty() ? "" : "|").append(text);
    }
    return all;
  }
  std::string words_at(Time time) {
    seek(time);
    return words();
  }

  void speak(const std::string& language) {
    engine.set_language(language);
    run(0ms);
  }
  const Event& event(EventKind kind) {
    heard();
    const auto found = std::ranges::find(events, kind, &Event::kind);
    REQUIRE(found != events.end());
    return *found;
  }
  std::string revealed() const {
    const RunningStep& open = *runner().dialogue();
    return open.speech->plain_text.substr(0, open.speech->revealed(open.read).plain);
  }
};

}  // namespace flipbook::test
