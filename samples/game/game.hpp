// Where the game meets Flipbook: input, events, cutscenes and saved games.
#pragma once

#include <GLFW/glfw3.h>
#include <flipbook/flipbook.hpp>

#include "ambience.hpp"
#include "painter.hpp"

class Game {
 public:
  // `art` is a folder, and `cinematics` a pack or a project's folder.
  Game(GLFWwindow* window, const std::string& art, const std::string& cinematics);

  void on_key(int key, bool pressed);
  void update(double seconds);
  void draw();

 private:
  int held(int key) const { return glfwGetKey(window_, key) == GLFW_PRESS ? 1 : 0; }
  void act_on_events();
  void save();
  void load();

  GLFWwindow* window_;
  World world_;
  Painter painter_;
  Ambience ambience_;
  flipbook::Player player_;
  flipbook::Renderer renderer_{glfwGetProcAddress};
};
