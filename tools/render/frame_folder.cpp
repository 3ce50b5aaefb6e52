#include "tools/render/frame_folder.hpp"

#include "formats/base/limits.hpp"
#include "formats/image/image.hpp"
#include "formats/write/png_write.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/system.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core {
namespace {

namespace fs = std::filesystem;

// No other program encodes a picture to the very same bytes.
bool was_rendered(const fs::path& file) {
  Bytes png;
  Image image;
  if (!read_file(DiskSource({}), file.string(), 2 * gibibyte, png) ||
      !ImageReader().decode(png, "", image)) {
    return false;
  }
  const auto again = encode_png(image);
  return again && *again == png;
}

}  // namespace

FrameFolder::FrameFolder(fs::path folder) : folder_(std::move(folder)) {
  for (const std::string& name : DiskSource(folder_).list("")) {
    const auto index = importer::frame_index(name);
    if (std::error_code ignored; index && fs::is_regular_file(folder_ / name, ignored))
      present_.insert(*index);
  }
}

fs::path FrameFolder::file(std::size_t index) const {
  return folder_ / importer::frame_file(index);
}

std::vector<fs::path> FrameFolder::files_at_risk() const {
  std::vector<fs::path> files{file(0)};
  for (const std::size_t index : present_) files.push_back(file(index));
  return files;
}

Status FrameFolder::remove_stale(std::size_t count) const {
  // A render's numbers run from 0. Past a gap, a file may be anybody's, such as 202401.png.
  std::size_t gap = 0;
  while (present_.contains(gap)) ++gap;
  // From the end, so that being stopped leaves no gap.
  for (auto index = present_.rbegin(); index != present_.rend() && *index >= count; ++index) {
    std::error_code failure;
    if (*index < gap || was_rendered(file(*index))) fs::remove(file(*index), failure);
    if (failure)
      return importer::system_error(file(*index).string(), "remove this old frame", failure);
  }
  return {};
}

}  // namespace flipbook::core
