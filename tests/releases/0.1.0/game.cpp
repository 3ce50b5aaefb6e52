// A game in C++, written against Flipbook 0.1.0. It is never edited.
//
//   game PROJECT
#include <cmath>
#include <iostream>

#include <flipbook/flipbook.hpp>

using namespace std::chrono_literals;

namespace {

long long ms_of(flipbook::Time time) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(time).count();
}

struct OpenDoor final : flipbook::StepType {
  void finish(const flipbook::Step& step) override {
    std::cout << step.fields.at("door") << " opens at " << ms_of(step.elapsed) << '\n';
  }
};

void hear(flipbook::Player& player) {
  while (const auto event = player.poll()) {
    std::cout << "event " << static_cast<int>(event->kind) << " at " << ms_of(event->time) << ": ["
              << event->id << event->verb << event->text << event->error.text << ']';
    for (const std::string& arg : event->args) std::cout << ' ' << arg;
    for (const auto& [name, value] : event->named_args) std::cout << ' ' << name << '=' << value;
    std::cout << (event->skipped ? " skipped\n" : "\n");
  }
}

void describe_picture(flipbook::Player& player) {
  const flipbook::Picture* picture = player.compose(640, 360);
  const flipbook_layer& film = *picture->layers[0];
  std::cout << "a frame of " << film.image->width << 'x' << film.image->height << " with red "
            << int{film.image->pixels[0]} << " reaches " << film.corners[2].x << '\n';
  for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count)) {
    if (!layer->effect) continue;
    std::cout << layer->effect->preset << " at " << ms_of(flipbook::Time(layer->effect->time));
    for (const flipbook_param* param : std::span(layer->effect->params, layer->effect->param_count))
      std::cout << ", " << param->name << ' ' << param->value[0];
    std::cout << '\n';
  }
}

void watch_intro(flipbook::Player& player) {
  player.play("intro");
  player.update(700ms);
  describe_picture(player);
  for (const flipbook::Marker& marker : player.markers())
    std::cout << marker.text << " is at " << ms_of(marker.time) << '\n';
  std::vector<float> stereo(9600);
  player.pull_audio(stereo);
  std::cout << "the music is at " << std::lround(100 * stereo.back()) << "%\n";
  player.input(flipbook::Action::skip);
  hear(player);
}

// Saves at the choice, and has another player answer it.
bool meet_guard(flipbook::Player& player, const flipbook::Options& options) {
  player.set_actor("hero", {.at = {10, 20}});
  player.set_camera({.at = {160, 90}, .zoom = 2});
  player.play("gate");
  player.update(1s);
  player.input(flipbook::Action::advance);
  hear(player);

  flipbook::Player later(options);
  if (!later.restore(player.save().snapshot)) return false;
  const flipbook::Stage stage = *later.stage();
  std::cout << "the hero is at " << stage.actors.at("hero").at.x << ", and may say "
            << stage.dialogue->options.at(0) << '\n';
  later.choose(1);
  later.update(5s);
  hear(later);
  return later.flag("gate_open") && later.times_played("gate") == 1 && !later.busy();
}

void direct_from_code(flipbook::Player& player) {
  player.stop();
  player.register_step("openDoor", std::make_shared<OpenDoor>());
  player.begin_cutscene("cellar");
  player.update(0s);
  player.run_step(R"({"type": "openDoor", "door": "trapdoor", "duration": 300})");
  player.update(1s);
  player.run_step(R"({"type": "end"})");
  hear(player);
}

}  // namespace

int main(int count, char** args) try {
  if (count != 2) return 2;
  const flipbook::Options options{
      .root = args[1], .language = "de", .audio = flipbook::Audio::pull, .offline = true};
  flipbook::Player player(options);
  player.set_skip_style({.hint = "Hold A to skip", .bar_color = 0xffb040ff});
  player.set_cutscene_style({.box_at_top = true});
  player.set_volume(flipbook::Bus::music, 0.5);
  player.set_memory_budget(512 << 20);
  watch_intro(player);
  if (!meet_guard(player, options)) return 1;
  direct_from_code(player);
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
