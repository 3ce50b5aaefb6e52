#include "importer/stills/picture_file.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/image/apng.hpp"
#include "formats/image/bytes.hpp"
#include "importer/stills/formats.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t signature_bytes = 256;  // room for an AVIF's list of brands

// The formats that the player reads too, with its own decoders.
class PlayerFile final : public PictureFile {
 public:
  Status open(const fs::path& file) {
    Status read = read_file(DiskSource({}), file.string(), max_image_file_bytes, bytes_);
    if (!read) return read;
    const auto outline = outline_image(bytes_, "");
    if (!outline) return outline.error();
    upright = outline->size;
    if (!outline->animated) return {};
    if (Status opened = assign(animation_, ApngDecoder::open(bytes_, "")); !opened) return opened;
    durations = animation_->durations();
    frames = durations.size();
    flaws = animation_->flaws();
    return {};
  }

 private:
  Status decode(std::size_t frame, Decoding& decoding) override {
    return animation_ ? animation_->compose(frame, decoding.raster)
                      : decoding.reader.decode_raster(bytes_, "", decoding.raster);
  }

  Bytes bytes_;
  std::optional<ApngDecoder> animation_;
};

using Opener = OpenedPicture (*)(const fs::path&);

// Null for a file that is no picture.
Result<Opener> opener_for(const fs::path& file) {
  const DiskSource disk({});
  const auto size = disk.size(file.string());
  if (!size) return size.error();
  if (*size == 0) return Error{.message = "the file is empty"};
  Bytes head(std::min<std::uint64_t>(*size, signature_bytes));
  if (Status read = disk.read(file.string(), 0, head); !read) return read.error();
  const std::string_view letters = as_letters(head);
  if (letters.starts_with("\x76\x2f\x31\x01")) return &open_exr;
  if (letters.starts_with("RIFF") && letters.find("WEBP") == 8) return &open_webp;
  if (starts_as_avif(head)) return &open_avif;
  for (const std::string_view start : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (letters.starts_with(start)) return &open_tiff;
  }
  const bool known = format_by_signature(head) || to_lower(file.string()).ends_with(".tga");
  return known ? &open_as<PlayerFile> : nullptr;
}

}  // namespace

Error damaged(std::string_view format, std::string_view cause) {
  cause = cause.substr(0, cause.find_last_not_of(". ") + 1);
  const std::string initial =
      cause.size() > 1 && cause[1] >= 'a' ? to_lower(cause.substr(0, 1)) : "";
  return {.message = fmt::format("the {} is damaged ({}{})", format, initial,
                                 cause.substr(initial.size()))};
}

Status PictureFile::read(std::size_t frame, Decoding& decoding) {
  Raster& raster = decoding.raster;
  raster.reset();
  if (Status decoded = decode(frame, decoding); !decoded) return decoded;
  if (decoding.premultiplied && raster.alpha != AlphaKind::none && !divides_alpha_) {
    raster.alpha = *decoding.premultiplied ? AlphaKind::premultiplied : AlphaKind::straight;
  }
  return {};
}

Size PictureFile::shown(Size frame) const {
  const double width = std::clamp<double>(frame.width * pixel_aspect, 1, max_image_side);
  return {static_cast<int>(std::lround(width)), frame.height};
}

bool is_picture_file(const fs::path& file) {
  // Motion JPEG starts just as a still does.
  const std::string extension = to_lower(file.extension().string());
  if (extension == ".mjpeg" || extension == ".mjpg") return false;
  const auto open = opener_for(file);
  return open && *open != nullptr;
}

Result<std::unique_ptr<PictureFile>> open_picture_file(const fs::path& file) {
  const auto open = opener_for(file);
  if (!open) return open.error();
  if (*open != nullptr) return (*open)(file);
  if (auto misnamed_tga = open_as<PlayerFile>(file)) return misnamed_tga;
  return Error{.message = "the file is not a PNG, JPEG, BMP, TGA, TIFF, EXR, WebP or AVIF picture"};
}

}  // namespace flipbook::core::importer
