// Tries the forms that an image may take, and keeps the smallest that decodes to the same pixels.
#include <algorithm>
#include <utility>

#include "formats/image/decoders.hpp"
#include "formats/write/png/png_writer.hpp"
#include "importer/pack/media/bare_images.hpp"
#include "importer/pack/media/media.hpp"

namespace flipbook::core::importer {
namespace {

class SmallestForm {
 public:
  explicit SmallestForm(const Image& pixels) : pixels_(pixels) {}

  void offer(ByteView file) {
    if (found() && file.size() >= best_.size()) return;
    if (reader_.decode(file, "", decoded_) && decoded_.size() == pixels_.size() &&
        std::ranges::equal(decoded_.bytes(), pixels_.bytes()))
      best_.assign(file.begin(), file.end());
  }

  bool found() const { return !best_.empty(); }
  Bytes take() { return std::move(best_); }

 private:
  const Image& pixels_;
  ImageReader reader_;
  Image decoded_;
  Bytes best_;
};

// A profile is kept only where it changes the pixels.
void offer_bare(ByteView file, SmallestForm& forms) {
  const std::optional<ImageFormat> format = format_by_signature(file);
  if (format != ImageFormat::png && format != ImageFormat::jpeg) return;
  const Result<PngFile> png = read_png_chunks(file);
  const auto bare = [&](Orientation orientation, ByteView profile) {
    return png ? bare_png(file, *png, profile) : bare_jpeg(file, orientation, profile);
  };
  forms.offer(bare({}, {}));
  Raster stored;
  if (forms.found() || !ImageReader().decode_raster(file, "", stored)) return;
  forms.offer(bare(stored.orientation, {}));
  if (!forms.found() && (!png || !png->iccp.empty()))
    forms.offer(bare(stored.orientation, bare_profile(stored.profile)));
}

void offer_pixels(const Image& pixels, SmallestForm& forms) {
  Planes planes;
  planes.assign(pixels);
  if (pixels.opaque) planes.drop_alpha();
  PngWriter writer;
  forms.offer(writer.encode(planes));
  forms.offer(writer.encode_rgba(pixels));
}

}  // namespace

Result<Bytes> pack_image(const FileSource& files, const std::string& path) {
  Bytes stored;
  if (Status read = read_file(files, path, max_image_file_bytes, stored); !read)
    return read.error();
  Image pixels;
  if (Status decoded = ImageReader().decode(stored, path, pixels); !decoded) return decoded.error();

  const ByteView file = unwrap_bmp(stored);
  SmallestForm forms(pixels);
  offer_bare(file, forms);
  if (!forms.found() || format_by_signature(file) != ImageFormat::jpeg) offer_pixels(pixels, forms);
  if (!forms.found()) return Error{.file = path, .message = "the image cannot be kept exactly"};
  return forms.take();
}

}  // namespace flipbook::core::importer
