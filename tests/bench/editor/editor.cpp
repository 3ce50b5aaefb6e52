// Times the editor's frames with 1, 100 and 1,000 tracks, in its real window. Needs a display.
#include <algorithm>
#include <chrono>
#include <ctime>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/workspace.hpp"
#include "tools/editor/session.hpp"

namespace {

using namespace flipbook;
using namespace flipbook::core;

constexpr int frames_timed = 120;

// Of every ten: six clips, two texts, a sound and a cue track. Each lasts 4 s of 20, so a fifth
// show at once. The last is a clip, which is therefore in the top row.
std::string scene_with(int tracks) {
  std::string list;
  for (int i = tracks - 1; i >= 0; --i) {
    const int in = i * 1637 % 16'000;
    std::string keys;
    for (int k = 0; k < 5; ++k)
      keys +=
          fmt::format(R"({}{{"t": {}, "x": {}, "y": {}, "ease": "inOutSine"}})", k > 0 ? "," : "",
                      in + 1000 * k, (i * 97 + k * 211) % 1280, (i * 53 + k * 131) % 720);
    const std::string motion =
        fmt::format(R"("in": {}, "out": {}, "keyframes": [{}])", in, in + 4000, keys);
    const int kind = i % 10;
    list +=
        kind < 6   ? fmt::format(R"({{"clip": "walk", "loop": true, {}}})", motion)
        : kind < 8 ? fmt::format(R"({{"kind": "text", "text": "Line {}", {}}})", i, motion)
        : kind == 8
            ? fmt::format(R"({{"kind": "audio", "src": "hum.wav", "vol": 0.01, "at": {}}})", in)
            : fmt::format(R"({{"kind": "cue", "cues": [{{"t": {}, "token": "SETFLAG:f"}}]}})", in);
    list += i > 0 ? "," : "";
  }
  return fmt::format(R"({{"duration": 20000, "tracks": [{}]}})", list);
}

double thread_ms() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

// "median / 95th percentile" of the whole frame, then the median on the window's own thread.
std::string time_frames(editor::Session& session, const std::function<void(float frame)>& prepare) {
  std::vector<double> whole, own;
  for (int frame = 0; frame < frames_timed; ++frame) {
    prepare(static_cast<float>(frame));
    const auto began = std::chrono::steady_clock::now();
    const double spent = thread_ms();
    session.draw_frame();
    own.push_back(thread_ms() - spent);
    whole.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began)
            .count());
  }
  std::ranges::sort(whole);
  std::ranges::sort(own);
  return fmt::format("{:5.1f} /{:5.1f} ({:4.1f})", whole[frames_timed / 2],
                     whole[frames_timed * 95 / 100], own[frames_timed / 2]);
}

std::string time_drag(editor::Session& session, const std::string& control, float share) {
  const ImRect box = editor::ui::context().controls->at(control);
  ImGuiIO& io = ImGui::GetIO();
  const ImVec2 from = io.MousePos = ImLerp(box.Min, box.Max, ImVec2(share, 0.3F));
  session.draw_frame();
  io.MouseDown[0] = true;
  const std::string times =
      time_frames(session, [&](float frame) { io.MousePos = from + ImVec2(3 * frame, 0); });
  io.MouseDown[0] = false;
  session.draw_frame();
  return times;
}

}  // namespace

int main() {
  const test::TempDir root;
  root.write("flipbook.json", R"({"width": 1280, "height": 720})");
  root.write("hum.wav", test::steady_wav(4000, 3000));
  test::put_numbered_clip([&](auto& path, auto text) { root.write(path, text); }, "walk", 48,
                          {320, 180}, R"("fps": 24)");
  fmt::print("ms a frame: median / 95th percentile (median on the window's thread)\n");
  fmt::print("{:>6} {:>8} {:>21} {:>21} {:>21}\n", "tracks", "open", "scrub", "play", "drag a bar");
  for (const int tracks : {1, 100, 1000}) {
    root.write("scenes/s.json", scene_with(tracks));
    Diagnostics failure;
    const auto began = std::chrono::steady_clock::now();
    const auto session =
        editor::Session::open({root.path(), "s", "", red_ram_bytes, 1, root / "map.json"}, failure);
    if (!session) {
      fmt::print(stderr, "{}\n", describe(failure.errors.front()));
      return 1;
    }
    session->draw_frame();
    const std::chrono::duration<double, std::milli> opening =
        std::chrono::steady_clock::now() - began;
    time_drag(*session, "timeline/ruler", 0.02F);  // which compiles the shaders
    const std::string scrub = time_drag(*session, "timeline/ruler", 0.02F);
    session->bench().transport.play();
    const std::string play = time_frames(*session, [](float /*frame*/) {});
    session->bench().transport.seek(std::chrono::seconds(3));
    const std::string drag =
        time_drag(*session, fmt::format("timeline/tracks[{}]/bar", tracks - 1), 0.4F);
    if (!session->bench().open->document.modified()) return 1;  // the drag missed
    fmt::print("{:6} {:8.0f} {:>21} {:>21} {:>21}\n", tracks, opening.count(), scrub, play, drag);
    std::filesystem::remove_all(root / ".recovery");
  }
}
