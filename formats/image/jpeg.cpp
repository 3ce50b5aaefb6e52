#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>

#include <fmt/core.h>
#include <jpeglib.h>
// Its codes depend on the header above.
#include <jerror.h>

#include "formats/image/bytes.hpp"
#include "formats/image/decoders.hpp"
#include "formats/image/jpeg_bands.hpp"
#include "formats/image/profiles.hpp"

namespace flipbook::core {
namespace {

// Each is a pass over the whole picture, and encoders write about ten.
constexpr int most_jpeg_scans = 256;

Error damaged_jpeg(std::string_view cause) {
  return {.message = fmt::format("the JPEG is damaged ({})", cause)};
}

Error unsupported_jpeg(std::string_view kind) {
  return unsupported_error(fmt::format(
      "the JPEG {}, which cannot be read; save it as a PNG or as an ordinary JPEG", kind));
}

class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  // The size as stored.
  Result<Size> read_header(ByteView file) {
    const Status read = guarded([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_mem_src(&jpeg_, file.data(), static_cast<unsigned long>(file.size()));
      jpeg_save_markers(&jpeg_, exif_marker, 0xffff);
      jpeg_save_markers(&jpeg_, profile_marker, 0xffff);
      jpeg_read_header(&jpeg_, TRUE);
    });
    if (!read) return read.error();
    return checked_image_size(jpeg_.image_width, jpeg_.image_height, "");
  }

  Orientation orientation() const {
    for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker; marker = marker->next) {
      const ByteView data(marker->data, marker->data_length);
      if (marker->marker == exif_marker && as_letters(data).starts_with("Exif")) {
        return Orientation::of_exif(data);
      }
    }
    return {};
  }

  Status read_profile(Raster& into) {
    JOCTET* bytes = nullptr;
    unsigned length = 0;
    Status read = guarded([&] { jpeg_read_icc_profile(&jpeg_, &bytes, &length); });
    const std::unique_ptr<JOCTET, void (*)(void*)> owner(bytes, std::free);
    if (bytes) into.profile.assign(bytes, bytes + length);
    if (bad_profile_) into.flaws.emplace_back(damaged_profile);
    return read;
  }

  Status start(Raster& into) {
    const int components = jpeg_.num_components;
    if (components == 2 || components > 4) {
      return unsupported_jpeg(fmt::format("has {} channels", components));
    }
    into.model = components == 1   ? ColourModel::grey
                 : components == 3 ? ColourModel::rgb
                                   : ColourModel::cmyk;
    if (!could_hold_pixels()) return cut_short();
    return guarded([&] {
      // Else it would read every scan in this one call.
      jpeg_.buffered_image = jpeg_has_multiple_scans(&jpeg_);
      jpeg_start_decompress(&jpeg_);
    });
  }

  // Several scans must all be read before the first row can be.
  std::optional<Status> read_scans() {
    constexpr int block_rows_a_piece = 16;
    bool reads_on = jpeg_.buffered_image;
    Status read = guarded([&] {
      for (int i = 0; i < block_rows_a_piece && reads_on; ++i) {
        reads_on = jpeg_consume_input(&jpeg_) != JPEG_REACHED_EOI;
        on_progress(reinterpret_cast<j_common_ptr>(&jpeg_));
      }
      if (jpeg_.buffered_image && !reads_on) jpeg_start_output(&jpeg_, jpeg_.input_scan_number);
    });
    if (!read) return read;
    if (reads_on) return std::nullopt;
    return has_every_scan() ? Status() : cut_short();
  }

  Status read_rows(int first, int end, Raster& into) {
    into.allocate_rows(end);
    Status read = guarded([&] {
      for (int y = first; y < end; ++y) {
        JSAMPROW row = into.row(y);
        jpeg_read_scanlines(&jpeg_, &row, 1);
      }
    });
    // Photoshop stores 255 for no ink, and every other program has followed it.
    if (into.model == ColourModel::cmyk) {
      for (std::uint8_t& sample : std::span(into.row(first), into.row(end))) sample ^= 0xff;
    }
    return read;
  }

  Status read_bands(const std::function<void(const Image&)>& take) {
    jpeg_.out_color_space = JCS_EXT_RGBA;
    jpeg_.do_fancy_upsampling = FALSE;
    jpeg_.progress = &progress_;
    if (Status started = guarded([&] { jpeg_start_decompress(&jpeg_); }); !started) return started;
    std::array<JSAMPROW, 16> rows{};
    Image band({static_cast<int>(jpeg_.output_width), rows.size()});
    for (int y = 0; JSAMPROW& row : rows) row = band.row(y++);
    while (jpeg_.output_scanline < jpeg_.output_height) {
      Status read = guarded([&] {
        for (JDIMENSION y = 0; y < rows.size() && jpeg_.output_scanline < jpeg_.output_height;)
          y += jpeg_read_scanlines(&jpeg_, &rows[y], static_cast<JDIMENSION>(rows.size()) - y);
      });
      if (!read) return read;
      take(band);
    }
    return {};
  }

 private:
  static constexpr int exif_marker = JPEG_APP0 + 1, profile_marker = JPEG_APP0 + 2;

  static JpegReader& of(j_common_ptr jpeg) { return *static_cast<JpegReader*>(jpeg->client_data); }
  static Error cut_short() { return damaged_jpeg("the file is cut short"); }

  static void on_error(j_common_ptr jpeg) { std::longjmp(of(jpeg).escape_, 1); }

  // libjpeg only warns where it makes pixels up.
  static void on_message(j_common_ptr jpeg, int) {
    JpegReader& self = of(jpeg);
    switch (jpeg->err->msg_code) {
      case JWRN_BOGUS_ICC:
        self.bad_profile_ = true;
        break;
      case JWRN_JPEG_EOF:
        // A Huffman decoder says so if it then lacks data, but an arithmetic one cannot tell.
        self.ran_out_ = true;
        if (self.jpeg_.arith_code) on_error(jpeg);
        break;
      case JWRN_HIT_MARKER:
      case JWRN_HUFF_BAD_CODE:
      case JWRN_ARITH_BAD_CODE:
      case JWRN_MUST_RESYNC:
        on_error(jpeg);
        break;
      default:
        break;
    }
  }

  static void on_progress(j_common_ptr jpeg) {
    if (of(jpeg).jpeg_.input_scan_number > most_jpeg_scans) on_error(jpeg);
  }

  // libjpeg leaves `calls` by longjmp, so nothing in it may have a destructor.
  template <class Calls>
  Status guarded(const Calls& calls) {
    if (setjmp(escape_)) return failure();
    calls();
    return {};
  }

  Error failure() {
    if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();  // as the other decoders do
    if (ran_out_) return cut_short();
    if (jpeg_.input_scan_number > most_jpeg_scans) {
      return unsupported_jpeg(fmt::format("has over {} scans", most_jpeg_scans));
    }
    const int detail = errors_.msg_parm.i[0];
    switch (errors_.msg_code) {
      case JERR_BAD_PRECISION:
        return unsupported_jpeg(fmt::format("has {} bits a sample", detail));
      case JERR_SOF_UNSUPPORTED:
        return unsupported_jpeg(detail % 4 == 3 ? "is lossless" : "is hierarchical");
      case JERR_FRACT_SAMPLE_NOTIMPL:
        return unsupported_jpeg("is subsampled by a fraction");
      case JERR_EMPTY_IMAGE:
        return unsupported_jpeg("does not give its size before its pixels");
      default:
        break;
    }
    std::array<char, JMSG_LENGTH_MAX> text{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), text.data());
    std::string_view cause = text.data();
    if (const std::string_view noise = "Corrupt JPEG data: "; cause.starts_with(noise)) {
      cause.remove_prefix(noise.size());
    }
    return damaged_jpeg(cause);
  }

  std::span<const jpeg_component_info> components() const {
    return {jpeg_.comp_info, static_cast<std::size_t>(jpeg_.num_components)};
  }

  // Keeps a small damaged file from claiming a gigabyte. Huffman codes take at least a bit for each
  // block. Arithmetic ones can take none, so only the file's ending vouches for them.
  bool could_hold_pixels() const {
    const ByteView rest(jpeg_.src->next_input_byte, jpeg_.src->bytes_in_buffer);
    if (jpeg_.arith_code) return as_letters(rest).rfind("\xff\xd9") != std::string_view::npos;
    std::uint64_t blocks = 0;
    for (const jpeg_component_info& component : components()) {
      blocks += std::uint64_t{component.width_in_blocks} * component.height_in_blocks;
    }
    return blocks / 8 <= rest.size();
  }

  // A file that stops between two scans raises no warning of its own.
  bool has_every_scan() const {
    return std::ranges::all_of(components(), [&](const jpeg_component_info& component) {
      if (!component.quant_table) return false;  // which its first scan sets
      if (!ran_out_ || !jpeg_.progressive_mode) return true;
      return std::ranges::count(jpeg_.coef_bits[component.component_index], 0) == DCTSIZE2;
    });
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{.progress_monitor = on_progress};
  std::jmp_buf escape_{};
  bool ran_out_ = false;
  bool bad_profile_ = false;
};

}  // namespace

Result<Size> jpeg_size(ByteView file) {
  JpegReader reader;
  Result<Size> size = reader.read_header(file);
  if (size) *size = reader.orientation().apply(*size);
  return size;
}

Pieces begin_jpeg(ByteView file, Raster& into) {
  const auto reader = std::make_shared<JpegReader>();
  const Result<Size> size = reader->read_header(file);
  if (!size) return ended(size.error());
  into.size = *size;
  into.orientation = reader->orientation();
  if (Status read = reader->read_profile(into); !read) return ended(std::move(read));
  if (Status started = reader->start(into); !started) return ended(std::move(started));
  const auto read_rows = [reader, &into](int y, int end) {
    return reader->read_rows(y, end, into);
  };
  return then([reader] { return reader->read_scans(); },
              [=] { return in_bands(size->width, size->height, read_rows); });
}

Status decode_jpeg_bands(ByteView file, Size size, const std::function<void(const Image&)>& take) {
  JpegReader reader;
  const Result<Size> found = reader.read_header(file);
  if (!found) return found.error();
  return *found == size ? reader.read_bands(take) : damaged_jpeg("it is not of the stated size");
}

}  // namespace flipbook::core
