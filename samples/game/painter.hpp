// Draws the world. It uses OpenGL's fixed functions, only because they are the shortest to read.
#pragma once

#include "world.hpp"

class Painter {
 public:
  explicit Painter(std::string folder) : folder_(std::move(folder)) {}

  // Into the current viewport. `clock` is in seconds, and runs the animations.
  void draw(const World& world, double clock);

 private:
  struct Texture {
    unsigned id = 0;
    int width = 0, height = 0;
  };
  struct Box {
    double x, y, width, height;
  };

  const Texture& texture(const std::string& path);  // loads it the first time
  void draw_part(const std::string& path, Box from, Box to);
  void draw_actor(const Actor& actor, double scale, double clock);

  std::string folder_;
  std::map<std::string, Texture> textures_;  // they go with the window
};
