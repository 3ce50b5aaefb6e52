// A sample running in a real window, under real keys.
#pragma once

#include "tests/support/display.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

class SampleWindow {
 public:
  // Small, because software draws it.
  static constexpr core::Size size{320, 180};

  void open(std::vector<std::string> args, const std::string& title) {
    args[0] = program(args[0]);
    display.xdotool({"mousemove", "100", "40"});
    process.emplace(display.command(args, folder.path()));
    read_ = 0;
    const std::string window = display.wait_for_window(title);
    display.xdotool({"windowsize", window, std::to_string(size.width), std::to_string(size.height),
                     "windowmove", window, "0", "0", "windowfocus", window});
  }

  std::string printed() const { return without_returns(process->out_so_far()); }

  Outcome wait() {
    Outcome outcome = process->wait();
    outcome.out = printed();
    return outcome;
  }

  void press(const char* key) const { display.xdotool({"key", key}); }

  // Waits for a line that comes after the last one that was waited for.
  void await(const std::string& line) {
    std::size_t found = 0;
    const bool came = eventually([&] {
      found = printed().find(line + "\n", read_);
      return found != std::string::npos;
    });
    if (!came) FAIL("no " << line << " in:\n" << process->out_so_far() << process->err_so_far());
    read_ = found + line.size();
  }

  // It may be pressed once or twice too often.
  void press_until(const char* key, const std::string& line) {
    eventually([&] {
      press(key);
      return printed().find(line + "\n", read_) != std::string::npos;
    });
    await(line);
  }

  void hold_until(const char* key, const std::string& line) {
    display.xdotool({"keydown", key});
    await(line);
    display.xdotool({"keyup", key});
  }

  // Whether the point comes to be within `slack` of 0xRRGGBB in every channel.
  bool comes_to_show(int x, int y, int rgb, int slack = 0) const {
    return eventually([&] {
      const core::Image screen = display.screenshot();
      const std::uint8_t* pixel = screen.row(y) + 4 * x;
      return std::ranges::all_of(std::array{0, 1, 2}, [&](int i) {
        return std::abs(pixel[i] - (rgb >> (16 - 8 * i) & 255)) <= slack;
      });
    });
  }

  TempDir folder;
  Display display{size};
  std::optional<Process> process;

 private:
  std::size_t read_ = 0;
};

}  // namespace flipbook::test
