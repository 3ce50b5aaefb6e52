// The built-in font, in a library that was built without it: each weight is read from a file when
// some text first needs it. This is for a player with no threads.
#pragma once

#include <array>

#include "player/engine/loaded_scene.hpp"

namespace flipbook::core {

class LateFonts {
 public:
  // Replaces `fonts` with a set that has all that the text needs.
  Status supply(std::shared_ptr<const FontSet>& fonts, const TextStyle& style,
                std::string_view text, TextRuns runs);
  Status supply(LoadedScene& load);  // for all the text that it is known to have

  std::shared_ptr<const FileSource>
      files;  // that hold flipbook-sans.ttf and flipbook-sans-bold.ttf

 private:
  Result<std::shared_ptr<const Font>> read(BuiltInFont which);

  std::array<std::shared_ptr<const Font>, 2> read_;
};

}  // namespace flipbook::core
