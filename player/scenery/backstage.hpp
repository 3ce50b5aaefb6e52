// What lies behind a cutscene's scenes and dialogue: the stand-ins, fades, flashes and bars.
#pragma once

#include "player/cutscene/runner.hpp"
#include "player/scenery/style.hpp"
#include "player/timeline/draw_list.hpp"

namespace flipbook::core {

// The items that it adds point into it and into the runner, and are valid until either changes.
class Backstage {
 public:
  // Sets the background of `out` and adds to its items. Its stage need not be the script's.
  void draw(const ScriptRunner& runner, const CutsceneLook& look, DrawList& out);

 private:
  struct View;

  void draw_stand_ins(const ScriptRunner& runner, DrawList& out);
  double draw_figure(const std::string& name, const ActorState& actor, const View& view,
                     DrawList& out) const;
  void draw_emote(const ActorState& actor, Vec2 head, Time shown_for, double unit,
                  DrawList& out) const;

  struct Standing {
    const Actors::value_type* entry;
    Vec2 head;  // on the stage
  };
  std::vector<Standing> standing_;
  TextStyle name_style_, emote_style_;
};

}  // namespace flipbook::core
