#include "game.hpp"

#include <fstream>
#include <iostream>

#include "stagehand.hpp"

namespace {

using flipbook::Action;
using flipbook::EventKind;

constexpr const char* save_file = "lantern-lake.save";

bool succeeds(const flipbook::Status& status) {
  if (!status) std::cerr << status.error.text << '\n';
  return bool(status);
}

}  // namespace

Game::Game(GLFWwindow* window, const std::string& art, const std::string& cinematics)
    : window_(window), painter_(art), player_({.root = cinematics}) {
  succeeds(player_.load_triggers());
  player_.play("logo");  // its bg is transparent, so the world shows through
}

void Game::on_key(int key, bool pressed) {
  if (key == GLFW_KEY_LEFT_SHIFT) player_.set_fast_forward(pressed ? FLIPBOOK_FAST_FORWARD : 1);
  if (key == GLFW_KEY_ENTER) player_.input(pressed ? Action::skip_press : Action::skip_release);
  if (!pressed) return;
  if (key == GLFW_KEY_ENTER) player_.input(Action::advance);
  if (key == GLFW_KEY_ESCAPE) player_.input(Action::skip);
  if (key == GLFW_KEY_UP) player_.input(Action::up);
  if (key == GLFW_KEY_DOWN) player_.input(Action::down);
  if (key >= GLFW_KEY_1 && key <= GLFW_KEY_9) player_.choose(key - GLFW_KEY_0);
  if (key == GLFW_KEY_T) player_.play("title");
  if (key == GLFW_KEY_R) player_.fire("REWINDSCENE:title|speed=4");
  if (key == GLFW_KEY_F5) save();
  if (key == GLFW_KEY_F9) load();
  if (key == GLFW_KEY_Q) glfwSetWindowShouldClose(window_, GLFW_TRUE);
  act_on_events();
}

void Game::update(double seconds) {
  if (!player_.state().locked) {
    world_.walk(held(GLFW_KEY_RIGHT) - held(GLFW_KEY_LEFT), held(GLFW_KEY_DOWN) - held(GLFW_KEY_UP),
                seconds);
    world_.follow_hero(seconds);
    report_world(world_, player_);
  }
  player_.update(std::chrono::duration<double>(seconds));
  act_on_events();
  if (const auto stage = player_.stage(); stage && !stage->ended) copy_stage(*stage, world_);
  ambience_.update(seconds);
}

void Game::draw() {
  flipbook::Viewport viewport;
  glfwGetFramebufferSize(window_, &viewport.width, &viewport.height);
  glViewport(0, 0, viewport.width, viewport.height);
  painter_.draw(world_, glfwGetTime());
  if (player_.busy()) renderer_.draw(player_, viewport);
}

void Game::act_on_events() {
  while (const auto event = player_.poll()) {
    const EventKind kind = event->kind;
    if (kind == EventKind::duck) ambience_.ducked = true;
    if (kind == EventKind::unduck) ambience_.ducked = false;
    if (event->verb == "WARPTOROOM" && !event->args.empty()) world_.enter(event->args[0]);
    if (kind == EventKind::spawn) world_.actors[event->actor] = {event->prefab, world_.hero().room};
    if (kind == EventKind::despawn) world_.actors.erase(event->actor);
    if (event->stage) copy_stage(*event->stage, world_);

    if (kind == EventKind::start) std::cout << "start " << event->id << '\n';
    if (kind == EventKind::end) std::cout << "end " << event->id << '\n';
    if (kind == EventKind::say) std::cout << event->speaker << ": " << event->text << '\n';
    if (!event->error.text.empty()) std::cerr << event->error.text << '\n';
  }
}

// A line for the game's own state, and one for all of the player's.
void Game::save() {
  const flipbook::Saved saved = player_.save();
  if (!succeeds(saved)) return;
  std::ofstream file(save_file);
  file << ambience_.ducked << ' ' << world_ << saved.snapshot << '\n' << std::flush;
  std::cout << (file ? "saved " : "cannot write ") << save_file << '\n';
}

void Game::load() {
  std::ifstream file(save_file);
  bool ducked = false;
  World world;
  std::string snapshot;
  if (!std::getline(file >> ducked >> world >> std::ws, snapshot)) {
    std::cerr << save_file << " is missing or damaged\n";
  } else if (succeeds(player_.restore(snapshot))) {
    act_on_events();  // first, since they end what was playing in the old world
    world_ = world;
    ambience_.ducked = ducked;
    std::cout << "loaded " << save_file << '\n';
  }
}
