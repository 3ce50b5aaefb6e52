#include "world.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iomanip>
#include <iostream>

namespace {

constexpr double hero_speed = 340;  // pixels a second
constexpr double margin = 200;      // from a room's edge to where the hero comes in

Camera camera_on(const Actor& hero) {
  return {.x = std::clamp(hero.x, view_width / 2, room_width - view_width / 2)};
}

void come_in(World& world, int room, double x) {
  Actor& hero = world.hero();
  hero.room = room;
  hero.x = x;
  hero.y = (world.room().top + world.room().bottom) / 2;
  world.camera = camera_on(hero);
  std::printf("room %s\n", world.room().name);
}

}  // namespace

void World::enter(const std::string& room_name) {
  const auto found = std::ranges::find(rooms, room_name, &Room::name);
  if (found != rooms.end()) come_in(*this, static_cast<int>(found - rooms.begin()), margin);
}

void World::walk(int east, int south, double seconds) {
  Actor& me = hero();
  me.animation = east != 0 || south != 0 ? "walk" : "idle";
  if (south != 0) me.facing = south > 0 ? down : up;
  if (east != 0) me.facing = east > 0 ? right : left;
  me.x = std::clamp(me.x + east * hero_speed * seconds, 0.0, room_width);
  me.y = std::clamp(me.y + south * hero_speed * seconds / 2, room().top, room().bottom);
  if (me.x == 0 && me.room > 0) come_in(*this, me.room - 1, room_width - margin);
  if (me.x == room_width && me.room + 1 < std::ssize(rooms)) come_in(*this, me.room + 1, margin);
}

void World::follow_hero(double seconds) {
  const Camera wanted = camera_on(hero());
  const double share = 1 - std::exp(-6 * seconds);
  camera = {std::lerp(camera.x, wanted.x, share), std::lerp(camera.y, wanted.y, share),
            std::lerp(camera.zoom, wanted.zoom, share)};
}

bool World::hero_is_at_bell() const {
  return room().name == std::string_view("ruins") && std::abs(actors.at("hero").x - 720) < 40;
}

std::ostream& operator<<(std::ostream& out, const World& world) {
  out << world.camera.x << ' ' << world.camera.y << ' ' << world.actors.size();
  for (const auto& [name, actor] : world.actors) {
    out << ' ' << std::quoted(name) << ' ' << std::quoted(actor.sheet) << ' ' << actor.room << ' '
        << actor.x << ' ' << actor.y << ' ' << actor.facing;
  }
  return out << '\n';
}

std::istream& operator>>(std::istream& in, World& world) {
  int count = 0;
  in >> world.camera.x >> world.camera.y >> count;
  for (std::string name; count-- > 0 && in >> std::quoted(name);) {
    Actor& actor = world.actors[name];
    in >> std::quoted(actor.sheet) >> actor.room >> actor.x >> actor.y >> actor.facing;
    if (actor.room < 0 || actor.room >= std::ssize(rooms)) in.setstate(std::ios::failbit);
  }
  return in;
}
