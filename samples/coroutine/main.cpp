// A cutscene that is written as code, with loops, variables and the game's own state.
//
//   sample_coroutine samples/project
//
// Enter advances, the arrows choose and Escape skips.
#include <iostream>

#include <GLFW/glfw3.h>
#include <nlohmann/json.hpp>

#include "cutscene.hpp"

namespace {

using nlohmann::json;

Step step(const json& fields) {
  return {fields.dump()};
}

Step walk(const char* actor, int x, int y) {
  return step({{"type", "move"}, {"actor", actor}, {"to", {x, y}}, {"speed", 170}});
}

Step emote(const char* actor, const char* sign) {
  return step({{"type", "emote"}, {"actor", actor}, {"emote", sign}});
}

Step look_at(const char* actor, double zoom) {
  return step({{"type", "camera"}, {"to", actor}, {"zoom", zoom}, {"parallel", true}});
}

Step keeper_says(const std::string& text) {
  return step({{"type", "say"},
               {"speaker", "Keeper"},
               {"portrait", "portraits/keeper.png"},
               {"text", text}});
}

// A skip takes the first option.
Step ask(const std::string& text, const char* first, const char* second) {
  return step({{"type", "choice"},
               {"speaker", "Keeper"},
               {"portrait", "portraits/keeper.png"},
               {"text", text},
               {"options", {{{"text", first}}, {{"text", second}}}},
               {"skipBranch", 1}});
}

Cutscene haggle(int& coins) {
  co_await look_at("keeper", 1.4);
  co_await walk("hero", 850, 604);
  int fare = 6;
  while (fare > 3) {
    const std::string offer = "The boat is yours for " + std::to_string(fare) + " coins.";
    const int answer = co_await ask(offer, "Done.", "That is robbery.");
    if (answer == 1) break;
    co_await emote("keeper", "!");
    fare -= 2;
  }
  coins -= fare;
  co_await keeper_says(std::to_string(fare) + " coins it is. Mind the leak.");
}

// A game would supply its own actors and draw them. Here, the player draws stand-ins.
constexpr const char* setting = R"({
  "backdrop": "rooms/shore.jpg",
  "actors": {
    "hero": { "at": [600, 612], "anchor": [0.5, 0.94],
              "clips": { "idle": "hero_idle_right", "walk": "hero_walk_right" } },
    "keeper": { "at": [1000, 596], "anchor": [0.5, 0.94], "clips": { "idle": "keeper_idle_left" } } }
})";

void on_key(GLFWwindow* window, int key, int /*scancode*/, int action, int /*modifiers*/) {
  if (action != GLFW_PRESS) return;
  auto& player = *static_cast<flipbook::Player*>(glfwGetWindowUserPointer(window));
  if (key == GLFW_KEY_ENTER) player.input(flipbook::Action::advance);
  if (key == GLFW_KEY_ESCAPE) player.input(flipbook::Action::skip);
  if (key == GLFW_KEY_UP) player.input(flipbook::Action::up);
  if (key == GLFW_KEY_DOWN) player.input(flipbook::Action::down);
}

void play(GLFWwindow* window, const char* project) {
  flipbook::Player player({.root = project, .stand_ins = true});
  flipbook::Renderer renderer(glfwGetProcAddress);
  glfwSetWindowUserPointer(window, &player);
  glfwSetKeyCallback(window, on_key);

  int coins = 10;
  Cutscene cutscene = haggle(coins);
  cutscene.begin(player, "haggle", setting);
  for (auto then = std::chrono::steady_clock::now(); player.busy(); glfwSwapBuffers(window)) {
    glfwPollEvents();
    if (glfwWindowShouldClose(window)) player.stop();
    const auto now = std::chrono::steady_clock::now();
    player.update(now - std::exchange(then, now));
    while (const auto event = player.poll()) {
      if (!event->text.empty()) std::cout << event->text << '\n' << std::flush;
      if (!event->error.text.empty()) std::cerr << event->error.text << '\n';
      if (const auto status = cutscene.act_on(*event, player); !status)
        std::cerr << status.error.text << '\n';
    }

    flipbook::Viewport viewport;
    glfwGetFramebufferSize(window, &viewport.width, &viewport.height);
    glClear(GL_COLOR_BUFFER_BIT);
    renderer.draw(player, viewport);
  }
  std::cout << coins << " coins left\n";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: sample_coroutine PROJECT\n";
    return 2;
  }
  glfwSetErrorCallback([](int, const char* why) { std::cerr << why << '\n'; });
  if (!glfwInit()) return 1;
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* window = glfwCreateWindow(1280, 720, "A coroutine cutscene", nullptr, nullptr);
  if (!window) return 1;
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  play(window, argv[1]);
  glfwTerminate();
}
