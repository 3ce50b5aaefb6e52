// A project on disk, and sceneplay run in it with no display.
#pragma once

#include "tests/support/assets.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

struct ProjectFolder {
  TempDir root;

  ProjectFolder() { root.write("flipbook.json", R"({"width": 96, "height": 54})"); }

  // Runs it, requires the exit `status`, and returns all that it printed, results first.
  std::string sceneplay(int status, std::vector<std::string> args) const {
    args.insert(args.begin(), program("sceneplay"));
    const Outcome outcome = run({args, root.path(), {"DISPLAY", "WAYLAND_DISPLAY"}});
    CAPTURE(args, outcome.out, outcome.err);
    REQUIRE(outcome.status == status);
    return outcome.out + outcome.err;
  }
};

}  // namespace flipbook::test
