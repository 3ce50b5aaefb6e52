// flipbook.h: the backlog and auto-advance.
#include "player/api/c_boundary.hpp"

using namespace flipbook::core;

flipbook_status flipbook_set_auto_advance(flipbook_player* player, bool on, flipbook_time delay) {
  return guard(player, [&](Engine& engine) {
    return engine.set_auto_advance(on ? std::optional(Time(delay)) : std::nullopt);
  });
}

flipbook_status flipbook_get_backlog(flipbook_player* player, const flipbook_line* const** lines,
                                     size_t* count) {
  if (count) *count = 0;
  return guard_anywhere(player, [&](Engine& engine) -> Status {
    if (!lines || !count) return usage_error("the backlog needs places for the result");
    auto worded = engine.backlog();
    if (!worded) return worded.error();
    auto& [kept, views, pointers] = player->backlog;
    kept = std::move(*worded);
    views.resize(kept.size());
    pointers.resize(kept.size());
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const auto& [cutscene, speaker, role, text, voice, chosen] = kept[i];
      views[i] = {sizeof(flipbook_line), cutscene.c_str(),  speaker.c_str(),
                  text.c_str(),          voice.c_str(),     chosen.c_str(),
                  role.portrait.c_str(), role.cast.c_str(), role.mood.c_str(),
                  packed_color(role)};
      pointers[i] = &views[i];
    }
    *lines = pointers.data();
    *count = pointers.size();
    return {};
  });
}

flipbook_status flipbook_clear_backlog(flipbook_player* player) {
  return direct(player, [](Director& director) { director.backlog = {}; });
}
