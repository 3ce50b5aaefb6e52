#include "tests/support/display.hpp"

#include <cstring>
#include <stdexcept>
#include <thread>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "tests/support/system.hpp"

namespace flipbook::test {

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  for (const auto limit = std::chrono::steady_clock::now() + 2min; !condition();) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(5ms);
  }
  return true;
}

// The server picks a free display, prints its number when it is ready, and keeps its screen in a
// file.
Display::Display(core::Size screen)
    : server_({{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir",
                scratch_.path(), "-screen", "0",
                fmt::format("{}x{}x24", screen.width, screen.height)}}) {
  if (!eventually([&] { return server_.out_so_far().ends_with('\n'); })) {
    throw std::runtime_error("Xvfb did not start: " + server_.err_so_far());
  }
  name_ = fmt::format(":{}", core::trim(server_.out_so_far()));
  // A Wine server has one display, so programs get another server for this one.
  if (on_windows) run({{source_dir() / "tests/support/wine/prefix", scratch_ / "wine"}});
}

// NOLINTNEXTLINE(bugprone-exception-escape): a server that cannot be reaped should end the test
Display::~Display() {
  if (on_windows) run(command({"wineserver", "--kill"}));
  server_.interrupt();  // so that it removes its socket
  server_.wait();
}

Command Display::command(std::vector<std::string> args, const Path& folder) const {
  return {std::move(args),
          folder,
          {"DISPLAY=" + name_, "WAYLAND_DISPLAY", "ALSOFT_DRIVERS=null", "SDL_AUDIODRIVER=dummy",
           "WINEPREFIX=" + (scratch_ / "wine").string()}};
}

std::string Display::xdotool(std::vector<std::string> args) const {
  args.insert(args.begin(), "xdotool");
  return std::string(core::trim(run(command(std::move(args))).out));
}

std::string Display::wait_for_window(const std::string& title) const {
  std::string id;
  if (!eventually(
          [&] { return !(id = xdotool({"search", "--onlyvisible", "--name", title})).empty(); })) {
    throw std::runtime_error("no window is called " + title);
  }
  return id;
}

// The file is an XWD dump: big-endian fields, a colour map, then rows of BGRX.
core::Image Display::screenshot() const {
  const std::string dump = read_text(scratch_ / "Xvfb_screen0");
  const auto field = [&](std::size_t index) {
    int value = 0;
    for (const char byte : dump.substr(4 * index, 4))
      value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
  };
  core::Image image({field(4), field(5)});
  const std::size_t start = field(0) + 12 * field(19);
  const int stride = field(12);
  for (int y = 0; y < image.size().height; ++y) {
    std::uint8_t* row = image.row(y);
    std::memcpy(row, &dump[start + y * stride], 4 * image.size().width);
    for (std::uint8_t* pixel = row; pixel < image.row(y + 1); pixel += 4) {
      std::swap(pixel[0], pixel[2]);
      pixel[3] = 255;
    }
  }
  return image;
}

}  // namespace flipbook::test
