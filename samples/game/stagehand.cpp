#include "stagehand.hpp"

void report_world(World& world, flipbook::Player& player) {
  const Actor& hero = world.hero();
  player.clear_world();
  player.set_camera({{world.camera.x, world.camera.y}, world.camera.zoom});
  for (const auto& [name, actor] : world.actors) {
    if (actor.room == hero.room)
      player.set_actor(name, {{actor.x, actor.y}, static_cast<flipbook::Facing>(actor.facing)});
  }

  player.report_room(world.room().name);
  player.report_position({hero.x, hero.y});
  if (world.hero_is_at_bell()) player.report_event("bell_rung");
}

void copy_stage(const flipbook::Stage& stage, World& world) {
  const auto& [at, zoom] = stage.camera;
  world.camera = {at.x + stage.shake.x / zoom, at.y + stage.shake.y / zoom, zoom};
  for (auto& [name, actor] : world.actors) {
    const auto found = stage.actors.find(name);
    if (found == stage.actors.end()) continue;
    const flipbook::Actor& directed = found->second;
    actor.x = directed.at.x;
    actor.y = directed.at.y;
    actor.facing = static_cast<int>(directed.facing);
    actor.animation = directed.animation;
    actor.emote = directed.emote;
    actor.opacity = directed.opacity;
  }
}
