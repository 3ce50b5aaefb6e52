// A small game that embeds Flipbook. This file is its window; game.cpp is the part to read.
//
//   sample_game                    as it ships, from lantern-lake/ beside the program
//   sample_game samples/project    as it is worked on
//
// Arrows walk and choose, and Enter advances. Holding it skips, as Escape does; Shift hurries.
// F5 saves and F9 loads. T plays the title and R rewinds it. Q quits.
#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "game.hpp"

namespace {

void run(GLFWwindow* window, const std::filesystem::path& data) {
  const std::filesystem::path pack = data / "cinematics.fbpack";
  Game game(window, data.string(), (exists(pack) ? pack : data).string());
  glfwSetWindowUserPointer(window, &game);
  glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int, int action, int) {
    if (action == GLFW_REPEAT) return;
    static_cast<Game*>(glfwGetWindowUserPointer(from))->on_key(key, action == GLFW_PRESS);
  });
  for (double then = glfwGetTime(); !glfwWindowShouldClose(window);) {
    glfwPollEvents();
    const double now = glfwGetTime();
    game.update(std::min(now - std::exchange(then, now), 0.1));  // a stall must not be a leap
    game.draw();
    glfwSwapBuffers(window);
    std::fflush(stdout);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::filesystem::path data =
      argc > 1 ? argv[1] : std::filesystem::path(argv[0]).replace_filename("lantern-lake");
  if (argc > 2 || !is_directory(data)) {
    std::fputs("Usage: sample_game [FOLDER]\n", stderr);
    return 2;
  }
  glfwSetErrorCallback([](int, const char* why) { std::fprintf(stderr, "%s\n", why); });
  if (!glfwInit()) return 1;
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_COMPAT_PROFILE);
  GLFWwindow* window = glfwCreateWindow(1280, 720, "Lantern Lake", nullptr, nullptr);
  if (!window) return 1;
  glfwSetWindowAspectRatio(window, 16, 9);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  run(window, data);
  glfwTerminate();
}
