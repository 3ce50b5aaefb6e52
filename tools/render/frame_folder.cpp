#include "tools/render/frame_folder.hpp"

#include "formats/base/limits.hpp"
#include "formats/image/image.hpp"
#include "formats/write/png_write.hpp"
#include "formats/write/save.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/system.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core {
namespace {

constexpr std::uint64_t max_png_bytes = 2 * gibibyte;

// No other program encodes a picture to the very same bytes.
bool was_rendered(const fs::path& file) {
  Bytes png;
  Image image;
  if (!read_file(DiskSource({}), file.string(), max_png_bytes, png) ||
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

Status FrameFolder::replace(std::size_t count,
                            const std::function<Result<Bytes>(std::size_t)>& png_of) const {
  // Always the same name, so that the next render clears what a killed one left.
  const fs::path drafts = folder_ / ".flipbook-drafts";
  std::error_code failure;
  fs::create_directories(drafts, failure);
  Status done;
  for (std::size_t i = 0; i < count && done && !failure; ++i) {
    const auto png = png_of(i);
    if (png) failure = importer::write_file(drafts / importer::frame_file(i), *png);
    if (!png) done = png.error();
  }
  if (failure) done = system_failure(folder_.string(), "write it", failure);
  Bytes png;
  for (std::size_t i = 0; i < count && done; ++i) {
    const fs::path draft = drafts / importer::frame_file(i);
    done = read_file(DiskSource({}), draft.string(), max_png_bytes, png);
    fs::remove(draft, failure);
    if (done) done = save_file(file(i), png);
  }
  fs::remove_all(drafts, failure);
  return done ? remove_stale(count) : done;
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
