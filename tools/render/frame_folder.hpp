// A folder that `render` writes frames into, and that may hold other files too.
#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "formats/base/error.hpp"

namespace flipbook::core {

class FrameFolder {
 public:
  explicit FrameFolder(std::filesystem::path folder);  // notes what is there before the render

  std::filesystem::path file(std::size_t index) const;
  std::vector<std::filesystem::path> files_at_risk() const;

  // Removes what an earlier render wrote from frame `count` on.
  Status remove_stale(std::size_t count) const;

 private:
  std::filesystem::path folder_;
  std::set<std::size_t> present_;
};

}  // namespace flipbook::core
