#include "tests/tools/editor/artist.hpp"

#include <cmath>

#include "formats/base/paths.hpp"
#include "player/platform/disk.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {
namespace {

using namespace core;

std::string whole(double pixels) {
  return std::to_string(std::lround(pixels));
}

}  // namespace

Artist::Artist() {
  root.write("flipbook.json", R"({"width": 320, "height": 180, "tokens": {
      "WARP": {"args": [{"name": "room", "values": ["hall", "cellar"]}]},
      "SAY": {"inScenes": false}}})");
}

void Artist::open(std::vector<std::string> args) {
  std::filesystem::remove(scratch_ / "map.json");
  map_ = {};
  pauses_ = 0;
  args.insert(args.begin(), {program("sceneplay"), "edit", "--ui-map", scratch_ / "map.json"});
  editor_.emplace(display.command(args, root.path()));
  find("toolbar/Save");
  // Wine leaves room for a title bar.
  if (on_windows) display.xdotool({"windowmove", display.wait_for_window("sceneplay"), "0", "0"});
  act({"mousemove", "640", on_windows ? "690" : "710"});
}

void Artist::crash() {
  editor_->kill();
  editor_->wait();
}

Outcome Artist::wait_for_exit() {
  REQUIRE(eventually([&] { return display.xdotool({"search", "--name", "sceneplay"}).empty(); }));
  return editor_->wait();
}

void Artist::look() {
  if (auto read = read_json(DiskSource(scratch_.path()), "map.json")) map_ = std::move(*read);
}

bool Artist::sees(const std::string& control) const {
  const Json* controls = map_.find("controls");
  return controls && controls->find(control);
}

Artist::Box Artist::find(const std::string& control) {
  if (!eventually([&] { return sees(control) || (look(), false); }))
    FAIL("there is no " << control << " in " << format_json_line(map_) << "\n"
                        << editor_->err_so_far());
  const Json::Array& box = *map_.find("controls")->find(control)->array();
  return {*box[0].number(), *box[1].number(), *box[2].number(), *box[3].number()};
}

void Artist::wait_until_gone(const std::string& control) {
  if (!eventually([&] { return !sees(control) || (look(), false); }))
    FAIL(control << " stays in " << format_json_line(map_));
}

double Artist::playhead() const {
  return *map_.find("playhead")->number();
}

std::string Artist::notice() const {
  return *map_.find("notice")->string();
}

void Artist::act(std::vector<std::string> xdotool_args) {
  display.xdotool(std::move(xdotool_args));
  display.xdotool({"key", "--delay", "0", "Pause"});
  ++pauses_;
  if (!eventually([&] { return look(), *map_.find("pauses")->number() == pauses_; }))
    FAIL("the editor does not answer\n" << editor_->err_so_far());
}

void Artist::click_at(Vec2 point) {
  act({"mousemove", whole(point.x), whole(point.y), "mousedown", "1", "mouseup", "1"});
}

// In two strokes, so that the drag makes more than one edit.
void Artist::drag(Vec2 from, Vec2 to) {
  act({"mousemove", whole(from.x), whole(from.y), "mousedown", "1", "mousemove",
       whole((from.x + to.x) / 2), whole((from.y + to.y) / 2)});
  act({"mousemove", whole(to.x), whole(to.y), "mouseup", "1"});
}

void Artist::drag_by(const std::string& control, Vec2 by) {
  const Vec2 from = find(control).at();
  drag(from, {from.x + by.x, from.y + by.y});
}

void Artist::wheel(const std::string& control, int down) {
  const Vec2 at = find(control).at();
  act({"mousemove", whole(at.x), whole(at.y), "click", "--delay", "0", "--repeat",
       std::to_string(std::abs(down)), down > 0 ? "5" : "4"});
}

// One at a time, because GLFW takes a key that is pressed again at once for one that is held.
void Artist::press(const std::string& keys, int times) {
  for (int i = 0; i < times; ++i) act({"key", "--delay", "0", keys});
}

void Artist::type(const std::string& text) {
  act({"type", "--", text});
}

void Artist::fill(const std::string& control, const std::string& text) {
  click(control);
  type(text + "\r");
}

void Artist::choose(const std::string& list, const std::string& item) {
  click(list);
  click(item);
}

Scene Artist::save(const std::string& id) {
  press("ctrl+s");
  return scene_on_disk(id);
}

Scene Artist::scene_on_disk(const std::string& id) const {
  Diagnostics found;
  const auto scene = read_scene(DiskSource(root.path()), scene_file(id), found);
  if (!scene) FAIL(describe(found.errors.front()));
  return *scene;
}

Outcome Artist::run_here(std::vector<std::string> args) const {
  return run({std::move(args), root.path()});
}

}  // namespace flipbook::test
