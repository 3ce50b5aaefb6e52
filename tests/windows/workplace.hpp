// A project, and programs that must succeed in it.
#pragma once

#include <flipbook/flipbook.hpp>

#include "tests/support/assets.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

inline std::string output_of(const Command& command) {
  const Outcome outcome = run(command);
  CAPTURE(command.args, outcome.out, outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

// Lossless footage of 320 by 180 with sound, whose pictures have the frame_number `number`.
inline void film(const Path& file, int number, int seconds = 1) {
  const std::string length = ":d=" + std::to_string(seconds);
  output_of(
      {{"ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i",
        "color=s=320x180:r=1" + length + ",format=gbrp,geq=g=0:b=255:r=" + std::to_string(number),
        "-f", "lavfi", "-i", "sine=r=48000" + length, "-c:v", "png", "-c:a", "flac", file}});
}

// Of the first layer that the player shows.
inline int number_shown(Player& player) {
  const auto* picture = player.compose(320, 180);
  REQUIRE(picture != nullptr);
  for (std::size_t i = 0; i < picture->layer_count; ++i) {
    if (const auto* image = picture->layers[i]->image) return frame_number(image->pixels);
  }
  return -1;
}

}  // namespace flipbook::test
