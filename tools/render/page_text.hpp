// The HTML of a page that plays one target.
#pragma once

#include <optional>
#include <string>

#include "player/cutscene/stage.hpp"

namespace flipbook::core {

// All are plain text.
struct Page {
  std::string title;
  std::string pack;  // the name of a file beside the page
  std::string target;
  std::string language;  // empty for the project's
  Flags flags;
  bool reduced_flashing = false;
  std::optional<Time> auto_advance;
};

std::string page_text(const Page& page);

}  // namespace flipbook::core
