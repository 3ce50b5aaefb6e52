#include "painter.hpp"

#include <algorithm>
#include <cstdio>
#include <vector>

#include <GLFW/glfw3.h>
#include <stb_image.h>

const Painter::Texture& Painter::texture(const std::string& path) {
  const auto [entry, is_new] = textures_.try_emplace(path);
  Texture& made = entry->second;
  if (!is_new) return made;
  const std::string file = folder_ + "/" + path;
  stbi_uc* pixels = stbi_load(file.c_str(), &made.width, &made.height, nullptr, 4);
  if (!pixels) std::fprintf(stderr, "%s: %s\n", file.c_str(), stbi_failure_reason());
  glGenTextures(1, &made.id);
  glBindTexture(GL_TEXTURE_2D, made.id);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, made.width, made.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               pixels);
  stbi_image_free(pixels);
  return made;
}

void Painter::draw_part(const std::string& path, Box from, Box to) {
  const Texture& image = texture(path);
  if (image.width == 0) return;
  glBindTexture(GL_TEXTURE_2D, image.id);
  glBegin(GL_TRIANGLE_STRIP);
  for (const auto& [u, v] : {std::pair(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
    glTexCoord2d((from.x + u * from.width) / image.width,
                 (from.y + v * from.height) / image.height);
    glVertex2d(to.x + u * to.width, to.y + v * to.height);
  }
  glEnd();
}

// A person's sheet has a row for each facing: two idle frames, then six of a walk. The moth's has
// four frames of flight and two of a roar, three to a row.
void Painter::draw_actor(const Actor& actor, double scale, double clock) {
  const std::string sheet = "sheets/" + actor.sheet + ".png";
  const auto tenths = static_cast<int>(10 * clock);
  glColor4d(1, 1, 1, actor.opacity);
  if (actor.sheet == "moth") {
    const int cell = actor.animation == "roar" ? 4 + tenths % 2 : tenths % 4;
    const int row = cell / 3;
    return draw_part(sheet, {448.0 * (cell % 3), 344.0 * row, 448, 344},
                     {actor.x - 224, actor.y - 172, 448, 344});
  }
  const int column = actor.animation == "idle" ? tenths / 6 % 2 : 2 + tenths % 6;
  const double top = actor.y - 158 * scale;
  draw_part(sheet, {112.0 * column, 168.0 * actor.facing, 112, 168},
            {actor.x - 56 * scale, top, 112 * scale, 168 * scale});
  if (actor.emote.empty()) return;
  const int sign = actor.emote == "!" ? 0 : actor.emote == "?" ? 1 : 2;
  draw_part("sheets/emotes.png", {64.0 * sign, 0, 64, 64}, {actor.x - 26, top - 48, 52, 52});
}

void Painter::draw(const World& world, double clock) {
  const Camera& camera = world.camera;
  const double across = view_width / 2 / camera.zoom, down_to = view_height / 2 / camera.zoom;
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glOrtho(camera.x - across, camera.x + across, camera.y + down_to, camera.y - down_to, -1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_TEXTURE_2D);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

  const Room& room = world.room();
  const std::string backdrop = std::string("rooms/") + room.name + ".jpg";
  const Box whole{0, 0, room_width, static_cast<double>(texture(backdrop).height)};
  glColor4d(1, 1, 1, 1);
  draw_part(backdrop, whole, whole);

  std::vector<const Actor*> present;
  for (const auto& [name, actor] : world.actors) {
    if (&rooms.at(actor.room) == &room) present.push_back(&actor);
  }
  std::ranges::sort(present, {}, &Actor::y);
  for (const Actor* actor : present) draw_actor(*actor, room.scale, clock);
}
