#include <algorithm>
#include <climits>
#include <new>
#include <string>

// Static, so that a game can link its own copy.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

#include "formats/image/decoders.hpp"
#include "formats/image/png_rows.hpp"

namespace flipbook::core {
namespace {

// stb_image reads zeros past the end of a file and reports success, so this watches its reads.
struct StillInput {
  ByteView rest;
  const char* read_ahead = nullptr;  // stb's own buffer, which it fills with whatever is left
  bool cut_short = false;
};

int read_still(void* user, char* into, int wanted) {
  auto& input = *static_cast<StillInput*>(user);
  if (!input.read_ahead) input.read_ahead = into;
  const int count = static_cast<int>(std::min<std::size_t>(wanted, input.rest.size()));
  if (count < wanted && (count == 0 || into != input.read_ahead)) input.cut_short = true;
  std::copy_n(input.rest.begin(), count, into);
  input.rest = input.rest.subspan(count);
  return count;
}

void skip_still(void* user, int count) {
  ByteView& rest = static_cast<StillInput*>(user)->rest;
  rest = rest.subspan(std::min<std::size_t>(count, rest.size()));
}

int still_ended(void* user) {
  return static_cast<StillInput*>(user)->rest.empty();
}

constexpr stbi_io_callbacks still_callbacks{read_still, skip_still, still_ended};

}  // namespace

std::optional<Size> still_size(ByteView file) {
  Size size;
  const int length = static_cast<int>(file.size());
  if (!stbi_info_from_memory(file.data(), length, &size.width, &size.height, nullptr)) return {};
  if (size.height < 0) size.height = -std::max(size.height, -INT_MAX);  // a top-down BMP
  return size;
}

Status decode_still(ByteView file, Raster& into) {
  StillInput input{file};
  Size size;
  int channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_callbacks(&still_callbacks, &input, &size.width, &size.height, &channels, 4),
      stbi_image_free);
  if (input.cut_short) return Error{.message = "the image is damaged (the file is cut short)"};
  if (!pixels) {
    const char* reason = stbi_failure_reason();
    if (reason && reason == std::string_view("Out of memory"))
      throw std::bad_alloc();  // as ours do
    return Error{.message = std::string("the image is damaged (") + (reason ? reason : "") + ")"};
  }
  into.size = size;
  into.alpha = AlphaKind::straight;
  into.samples.assign(pixels.get(), pixels.get() + into.row_bytes() * size.height);
  return {};
}

}  // namespace flipbook::core
