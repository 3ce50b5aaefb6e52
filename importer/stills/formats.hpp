// The readers behind open_picture_file, each in the file of its name.
#pragma once

#include "importer/pixels/framer.hpp"
#include "importer/stills/picture_file.hpp"

namespace flipbook::core::importer {

using OpenedPicture = Result<std::unique_ptr<PictureFile>>;

OpenedPicture open_avif(const fs::path& file);
OpenedPicture open_exr(const fs::path& file);
OpenedPicture open_tiff(const fs::path& file);
OpenedPicture open_webp(const fs::path& file);

bool starts_as_avif(std::span<const std::uint8_t> head);

template <class Format>
OpenedPicture open_as(const fs::path& file) {
  auto picture = std::make_unique<Format>();
  if (Status opened = picture->open(file); !opened) return opened.error();
  return std::unique_ptr<PictureFile>(std::move(picture));
}

inline Result<Size> checked_size(std::int64_t width, std::int64_t height) {
  return checked_image_size(width, height, "");
}

// `cause` may be a library's own words.
Error damaged(std::string_view format, std::string_view cause);

}  // namespace flipbook::core::importer
