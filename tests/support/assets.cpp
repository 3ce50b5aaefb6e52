#include "tests/support/assets.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "formats/write/png_write.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::test {

std::string numbered_png(int number, core::Size size) {
  core::Image image(size);
  const auto bytes = image.bytes();
  for (std::size_t i = 0; i < bytes.size(); i += 4) {
    bytes[i] = static_cast<std::uint8_t>(number);
    bytes[i + 1] = static_cast<std::uint8_t>(number >> 8);
    bytes[i + 2] = static_cast<std::uint8_t>(i / 4 * 37);
    bytes[i + 3] = 255;
  }
  const core::Bytes png = *core::encode_png(image);
  return {png.begin(), png.end()};
}

int frame_number(const std::uint8_t* rgba) {
  return rgba[0] | rgba[1] << 8;
}

void put_numbered_clip(const PutFile& put, const std::string& id, int frames, core::Size size,
                       const std::string& fields) {
  std::string names;
  for (int i = 0; i < frames; ++i) {
    put(fmt::format("clips/{}/{:06}.png", id, i), numbered_png(i, size));
    names += fmt::format("{}\"{:06}.png\"", i > 0 ? ", " : "", i);
  }
  put("clips/" + id + "/clip.json",
      fmt::format(R"({{"width": {}, "height": {}, {}, "frames": [{}]}})", size.width, size.height,
                  fields, names));
}

std::string steady_wav(int milliseconds, std::int16_t level) {
  std::string file;
  const auto put = [&](int value, int bytes) {
    for (int i = 0; i < bytes; ++i) file += static_cast<char>(value >> 8 * i);
  };
  const int samples = milliseconds * 48;
  file += "RIFF";
  put(36 + 2 * samples, 4);
  file += "WAVEfmt ";
  for (const auto& [value, bytes] :
       {std::pair{16, 4}, {1, 2}, {1, 2}, {48'000, 4}, {96'000, 4}, {2, 2}, {16, 2}})
    put(value, bytes);
  file += "data";
  put(2 * samples, 4);
  for (int i = 0; i < samples; ++i) put(level, 2);
  return file;
}

core::Image read_png(const std::string& file) {
  core::Image image;
  const core::Status read = core::ImageReader().read(core::DiskSource({}), file, image);
  if (!read) throw std::runtime_error(describe(read.error()));
  return image;
}

}  // namespace flipbook::test
