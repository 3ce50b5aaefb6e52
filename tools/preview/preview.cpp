#include "tools/preview/preview.hpp"

#include <algorithm>
#include <thread>

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include "formats/write/png_write.hpp"
#include "formats/write/save.hpp"
#include "tools/preview/hud.hpp"
#include "tools/preview/session.hpp"
#include "tools/window/window.hpp"

namespace flipbook::preview {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using core::GlWindow, core::WindowInput;
using Seconds = std::chrono::duration<double>;

constexpr Seconds shortest_frame = 1s / 125.0;  // for a display with no vertical sync

// At 1:1, unless the screen is too small for that.
core::Size size_on_screen(core::Size picture) {
  const auto [width, height] = GlWindow::screen();
  if (width == 0 || (picture.width <= width && picture.height <= height)) return picture;
  const double shrink = 0.9 * std::min(1.0 * width / picture.width, 1.0 * height / picture.height);
  return {std::max(1, static_cast<int>(picture.width * shrink)),
          std::max(1, static_cast<int>(picture.height * shrink))};
}

// Turns keys and the mouse into calls on the player, and draws each frame.
class Controls {
 public:
  Controls(Session& session, GlWindow& window, Renderer& renderer, core::Console& console)
      : session_(session),
        player_(session.player()),
        window_(window),
        renderer_(renderer),
        console_(console),
        hud_(window.ui_scale()),
        mouse_(window.mouse()) {}

  void run(bool sized) {
    for (Clock::time_point last = Clock::now();
         player_.busy() && !quit_ && !glfwWindowShouldClose(window_.handle());) {
      auto strokes = window_.wait(Seconds(shortest_frame - (Clock::now() - last)).count());
      std::erase_if(strokes, [](const WindowInput& input) {
        return input.kind != WindowInput::Kind::key && input.kind != WindowInput::Kind::button;
      });
      const Clock::time_point now = Clock::now();
      session_.update(now - std::exchange(last, now));
      for (const WindowInput& stroke : strokes) handle(stroke);
      if (!strokes.empty()) session_.update({});  // it may have to queue another lap
      follow_held_inputs();
      if (const State state = player_.state(); !sized && state.stage_width > 0) {
        const auto [width, height] = size_on_screen({state.stage_width, state.stage_height});
        if (!glfwGetWindowMonitor(window_.handle()))
          glfwSetWindowSize(window_.handle(), width, height);
        sized = true;
      }
      draw();
    }
  }

 private:
  void handle(const WindowInput& stroke) {
    const bool down = stroke.action != GLFW_RELEASE;
    if (stroke.code == GLFW_MOUSE_BUTTON_LEFT) return click(down);
    if (stroke.code == GLFW_KEY_ENTER || stroke.code == GLFW_KEY_KP_ENTER) {
      if (stroke.action != GLFW_REPEAT) press_advance(down);
      return;
    }
    if (down && answer(stroke)) return;
    if (down) move(stroke.code);
    if (stroke.action == GLFW_PRESS) command(stroke.code);
  }

  std::optional<Dialogue> open_choice() const {
    const auto stage = player_.stage();
    return stage && stage->dialogue && stage->dialogue->selected > 0 ? stage->dialogue
                                                                     : std::nullopt;
  }

  // An open choice has the first claim on its keys.
  bool answer(const WindowInput& stroke) {
    const int key = stroke.code;
    if (!open_choice()) return false;
    if (key == GLFW_KEY_UP || key == GLFW_KEY_W) return bool(player_.input(Action::up));
    if (key == GLFW_KEY_DOWN || key == GLFW_KEY_S) return bool(player_.input(Action::down));
    const int digit = key - (key >= GLFW_KEY_KP_0 ? GLFW_KEY_KP_0 : GLFW_KEY_0);
    return stroke.action == GLFW_PRESS && digit >= 1 && digit <= 9 && player_.choose(digit);
  }

  void select_under_mouse() {
    const int option = player_.option_at(mouse_.x, mouse_.y);
    const auto choice = option > 0 ? open_choice() : std::nullopt;
    for (int rows = choice ? std::abs(option - choice->selected) : 0; rows > 0; --rows)
      player_.input(option > choice->selected ? Action::down : Action::up);
  }

  // A cutscene cannot be sought, so it is played again up to there.
  void go_to(Time time) { player_.state().locked ? player_.replay(time) : player_.seek(time); }

  // During a cutscene the clock is the cutscene's, whose length is as far as it has yet got.
  State transport() {
    State state = player_.state();
    if (const auto stage = player_.stage(); state.locked && stage && !stage->ended) {
      if (std::exchange(cutscene_, stage->playback) != stage->playback) farthest_ = {};
      state.time = stage->time;
      state.duration = farthest_ = std::max(farthest_, stage->time);
    }
    return state;
  }

  void press_advance(bool down) {
    advance_held_ = down;
    if (down) player_.input(Action::advance);
    player_.input(down ? Action::skip_press : Action::skip_release);
  }

  void click(bool down) {
    if (!down) {
      if (paused_before_scrub_) player_.set_paused(*paused_before_scrub_);
      paused_before_scrub_.reset();
      return press_advance(false);
    }
    const core::Vec2 at = window_.mouse();
    if (const int option = player_.option_at(at.x, at.y); option > 0 && player_.choose(option))
      return;
    if (bar_opacity() == 0 || !hud_.is_on_bar(at)) return press_advance(true);
    if (hud_.is_on_button(at)) return command(GLFW_KEY_SPACE);
    paused_before_scrub_ = player_.state().paused;
    player_.set_paused(true);
    scrub();
  }

  void scrub() {
    go_to(std::chrono::round<Time>(transport().duration * hud_.fraction_at(window_.mouse())));
  }

  // Keys that repeat.
  void move(int key) {
    if (key == GLFW_KEY_COMMA || key == GLFW_KEY_PERIOD) {
      player_.set_paused(true);
      const int count = key == GLFW_KEY_COMMA ? -1 : 1;
      if (!player_.step_frames(count)) go_to(transport().time + count * Time(1s) / 30);
    } else if (key >= GLFW_KEY_RIGHT && key <= GLFW_KEY_UP) {
      constexpr std::array jumps{1s, -1s, -10s, 10s};  // right, left, down, up
      go_to(transport().time + jumps[key - GLFW_KEY_RIGHT]);
    }
  }

  void command(int key) {
    if (key == GLFW_KEY_SPACE) player_.set_paused(!player_.state().paused);
    if (key == GLFW_KEY_HOME) go_to(0s);
    if (key == GLFW_KEY_ESCAPE) player_.input(Action::skip);
    if (key == GLFW_KEY_R) session_.rewind();
    if (key == GLFW_KEY_A) session_.toggle_auto_advance();
    if (key == GLFW_KEY_F) window_.toggle_fullscreen();
    wants_screenshot_ |= key == GLFW_KEY_S;
    quit_ |= key == GLFW_KEY_Q;
  }

  void follow_held_inputs() {
    const bool shift = glfwGetKey(window_.handle(), GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
                       glfwGetKey(window_.handle(), GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
    player_.set_fast_forward(shift ? fast_forward_factor : 1);
    if (advance_held_) mouse_moved_.reset();
    const core::Vec2 mouse = window_.mouse();
    if (std::exchange(mouse_, mouse) == mouse) return;
    if (!advance_held_) mouse_moved_ = Clock::now();
    paused_before_scrub_ ? scrub() : select_under_mouse();
  }

  // It stays while the mouse is on it, and otherwise fades two seconds after the last move. It
  // makes way for the skip bar, which it would cover.
  float bar_opacity() const {
    if (!mouse_moved_) return 0;
    if (paused_before_scrub_ || hud_.is_on_bar(mouse_)) return 1;
    return static_cast<float>(
        std::clamp((2.3s - (Clock::now() - *mouse_moved_)) / 0.3s, 0.0L, 1.0L));
  }

  void draw() {
    const core::Size size = window_.pixels();
    window_.clear();
    const Status drawn = renderer_.draw(player_, {size.width, size.height});
    if (std::exchange(wants_screenshot_, false)) save_screenshot();

    HudContent content{transport(), {}, session_.errors(), bar_opacity(), mouse_};
    if (content.bar_opacity > 0 && !content.state.locked) content.marks = player_.markers();
    if (!drawn && std::ranges::count(content.errors, drawn.error.text) == 0)
      content.errors.push_back(drawn.error.text);
    hud_.draw(content, size);
    glfwSwapBuffers(window_.handle());
  }

  void save_screenshot() {
    const State state = player_.state();
    const std::string stem = fmt::format("{}-{}ms", state.id, state.time / 1ms);
    std::string name = stem + ".png";
    std::error_code unknown;
    for (int copy = 2; core::fs::exists(name, unknown); ++copy)
      name = fmt::format("{}-{}.png", stem, copy);
    const auto png = core::encode_png(window_.read_pixels());
    const core::Status saved = png ? core::save_file(name, *png) : png.error();
    saved ? console_.note("saved " + name) : console_.warn(saved.error());
  }

  Session& session_;
  Player& player_;
  GlWindow& window_;
  Renderer& renderer_;
  core::Console& console_;
  Hud hud_;
  core::Vec2 mouse_;
  std::optional<Clock::time_point> mouse_moved_;
  std::optional<bool> paused_before_scrub_;  // set while scrubbing
  Playback cutscene_ = 0;
  Time farthest_{};
  bool advance_held_ = false;
  bool wants_screenshot_ = false;
  bool quit_ = false;
};

}  // namespace

int run(const Settings& options, core::Console& console) {
  Session session(options, console);
  Player& player = session.player();
  // A short wait spares most targets a window of the wrong size, and a broken one any window.
  // Paused meanwhile, so that no sound starts before there is a picture.
  player.set_paused(true);
  for (const auto limit = Clock::now() + 300ms;
       player.state().phase == Phase::loading && Clock::now() < limit;) {
    std::this_thread::sleep_for(1ms);
    session.update({});
  }
  if (!player.busy()) return session.exit_status();

  const State state = player.state();
  const bool sized = state.stage_width > 0;
  const auto lacks = [&](const char* what) { return console.fail(core::unsupported_error(what)); };
  GlWindow window;
  if (!window.has_display())
    return lacks(
        "there is no display for a window; \"sceneplay render\" writes pictures without one");
  const core::Size picture =
      sized ? core::Size{state.stage_width, state.stage_height} : core::Size{960, 540};
  if (!window.open(options.target + " - sceneplay", size_on_screen(picture)))
    return lacks("cannot open a window with OpenGL 3.3 on this display");
  if (options.fullscreen) window.toggle_fullscreen();
  Renderer renderer(glfwGetProcAddress);
  if (!renderer) return lacks("this display has no OpenGL 3.3");
  Controls controls(session, window, renderer, console);
  player.set_paused(false);
  controls.run(sized);
  return session.exit_status();
}

}  // namespace flipbook::preview
