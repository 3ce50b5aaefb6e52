// A virtual X display, for tests that use real windows, keys and a mouse.
#pragma once

#include <functional>
#include <memory>

#include "formats/image/image.hpp"
#include "tests/support/process.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

// Asks until the answer is true, for up to two minutes: a loaded machine is slow, not wrong.
bool eventually(const std::function<bool()>& condition);

// There is no window manager, so windows open at the top left, and keys go to the one under the
// mouse.
class Display {
 public:
  explicit Display(core::Size screen);
  ~Display();

  Command command(std::vector<std::string> args, const Path& folder = {}) const;
  std::string xdotool(std::vector<std::string> args) const;     // returns its output
  std::string wait_for_window(const std::string& title) const;  // returns its id
  core::Image screenshot() const;

 private:
  TempDir scratch_;
  Process server_;
  std::string name_;
};

}  // namespace flipbook::test
