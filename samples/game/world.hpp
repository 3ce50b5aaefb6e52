// The game itself, which knows nothing of Flipbook: four rooms in a row, and who stands in them.
#pragma once

#include <array>
#include <iosfwd>
#include <map>
#include <string>

// Pixels, with y down.
inline constexpr double view_width = 1280, view_height = 720, room_width = 1920;

struct Room {
  const char* name;
  double top, bottom;  // of where one can walk
  double scale;        // of the people in it
};

inline constexpr std::array rooms{Room{"shore", 572, 660, 1}, Room{"gate", 572, 660, 1},
                                  Room{"town", 470, 630, 0.7}, Room{"ruins", 572, 660, 1}};

enum Facing { down, up, left, right };  // the rows of a sprite sheet

struct Actor {
  std::string sheet;
  int room = 0;
  double x = 0, y = 0;
  int facing = down;
  std::string animation = "idle";
  std::string emote{};
  double opacity = 1;
};

struct Camera {
  double x = view_width / 2, y = 400;  // what is in the middle of the window
  double zoom = 1;
};

struct World {
  Actor& hero() { return actors.at("hero"); }
  const Room& room() const { return rooms.at(actors.at("hero").room); }

  void enter(const std::string& room_name);
  void walk(int east, int south, double seconds);  // each -1, 0 or 1
  void follow_hero(double seconds);
  bool hero_is_at_bell() const;

  std::map<std::string, Actor> actors{{"hero", {"hero", 0, 300, 612}},
                                      {"keeper", {"keeper", 0, 1000, 596, up}},
                                      {"ash", {"guard", 1, 830, 576}},
                                      {"elm", {"guard", 1, 1090, 576}}};
  Camera camera;
};

// As one line of a saved game.
std::ostream& operator<<(std::ostream& out, const World& world);
std::istream& operator>>(std::istream& in, World& world);
