// A small game that embeds Flipbook.
//
//   sample_game samples/project
//
// Arrows walk. T plays the title and R rewinds it. Holding Enter skips, as Escape does. Q quits.
#include <algorithm>
#include <cstdio>

#include <GLFW/glfw3.h>
#include <flipbook/flipbook.hpp>

#include "ambience.hpp"
#include "painter.hpp"

namespace {

using flipbook::Action;
using flipbook::EventKind;

class Game {
 public:
  Game(GLFWwindow* window, const std::string& project)
      : window_(window), painter_(project), player_({.root = project}) {
    player_.play("logo");  // its bg is transparent, so the world shows through
  }

  void on_key(int key, bool pressed) {
    if (key == GLFW_KEY_ENTER) player_.input(pressed ? Action::skip_press : Action::skip_release);
    if (!pressed) return;
    if (key == GLFW_KEY_ESCAPE) player_.input(Action::skip);
    if (key == GLFW_KEY_T) player_.play("title");
    if (key == GLFW_KEY_R) player_.fire("REWINDSCENE:title|speed=4");
    if (key == GLFW_KEY_Q) glfwSetWindowShouldClose(window_, GLFW_TRUE);
  }

  void update(double seconds) {
    player_.update(std::chrono::duration<double>(seconds));
    while (const auto event = player_.poll()) act_on(*event);
    world_.walk(held(GLFW_KEY_RIGHT) - held(GLFW_KEY_LEFT), held(GLFW_KEY_DOWN) - held(GLFW_KEY_UP),
                seconds);
    world_.follow_hero(seconds);
    ambience_.update(seconds);
  }

  void draw() {
    flipbook::Viewport viewport;
    glfwGetFramebufferSize(window_, &viewport.width, &viewport.height);
    glViewport(0, 0, viewport.width, viewport.height);
    painter_.draw(world_, glfwGetTime());
    if (player_.busy()) renderer_.draw(player_, viewport);
  }

 private:
  int held(int key) const { return glfwGetKey(window_, key) == GLFW_PRESS ? 1 : 0; }

  void act_on(const flipbook::Event& event) {
    if (event.kind == EventKind::duck) ambience_.ducked = true;
    if (event.kind == EventKind::unduck) ambience_.ducked = false;
    if (event.verb == "WARPTOROOM" && !event.args.empty()) world_.enter(event.args[0]);
    if (event.kind == EventKind::start) std::printf("start %s\n", event.id.c_str());
    if (event.kind == EventKind::end) std::printf("end %s\n", event.id.c_str());
    if (!event.error.text.empty()) std::fprintf(stderr, "%s\n", event.error.text.c_str());
  }

  GLFWwindow* window_;
  World world_;
  Painter painter_;
  Ambience ambience_;
  flipbook::Player player_;
  flipbook::Renderer renderer_{glfwGetProcAddress};
};

void run(GLFWwindow* window, const std::string& project) {
  Game game(window, project);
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
  if (argc != 2) {
    std::fputs("Usage: sample_game PROJECT\n", stderr);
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
  run(window, argv[1]);
  glfwTerminate();
}
