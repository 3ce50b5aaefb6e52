// A folder that `render` writes frames into, and that may hold other files too.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "formats/base/file_source.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core {

class FrameFolder {
 public:
  explicit FrameFolder(fs::path folder);  // notes what is there before the render

  std::vector<fs::path> files_at_risk() const;

  // An earlier render's frames stay as they are until `png_of` has given all `count` new ones.
  Status replace(std::size_t count, const std::function<Result<Bytes>(std::size_t)>& png_of) const;

 private:
  fs::path file(std::size_t index) const;
  Status remove_stale(std::size_t count) const;  // from frame `count` on

  fs::path folder_;
  std::set<std::size_t> present_;
};

}  // namespace flipbook::core
