#include "importer/pack/media/bare_images.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <utility>

#include <libdeflate.h>

#include "formats/image/bytes.hpp"
#include "formats/image/lcms.hpp"
#include "importer/pack/media/byte_writing.hpp"

namespace flipbook::core::importer {
namespace {

using namespace std::string_literals;

void append(Bytes& file, std::string_view letters) {
  file.insert(file.end(), letters.begin(), letters.end());
}

// A TIFF structure of one tag. Empty for a picture that is upright.
std::string exif_of(Orientation orientation) {
  int code = 1;
  while (Orientation::of_exif_code(code) != orientation) ++code;
  if (code == 1) return {};
  return "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1"s + high_byte_first(code, 2) + std::string(6, 0);
}

std::string deflated(ByteView bytes) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> deflater(
      libdeflate_alloc_compressor(12), libdeflate_free_compressor);
  if (!deflater) throw std::bad_alloc();
  std::string out(libdeflate_zlib_compress_bound(deflater.get(), bytes.size()), 0);
  out.resize(
      libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), out.data(), out.size()));
  return out;
}

void put_chunk(Bytes& file, std::string_view type, std::string_view data) {
  append(file, high_byte_first(data.size(), 4));
  const std::size_t start = file.size();
  append(file, type);
  append(file, data);
  append(file, high_byte_first(libdeflate_crc32(0, &file[start], file.size() - start), 4));
}

constexpr std::uint8_t jfif_segment = 0xe0, exif_segment = 0xe1, profile_segment = 0xe2,
                       adobe_segment = 0xee, start_of_scan = 0xda, end_of_image = 0xd9;

void put_segment(Bytes& file, std::uint8_t kind, std::string_view data) {
  file.insert(file.end(), {0xff, kind});
  append(file, high_byte_first(data.size() + 2, 2));
  append(file, data);
}

// Where the next marker is, from `at` on. Those that restart a scan are part of it.
std::size_t next_marker(ByteView file, std::size_t at) {
  for (; at + 1 < file.size(); ++at) {
    const std::uint8_t kind = file[at + 1];
    if (file[at] == 0xff && kind >= 0xc0 && kind != 0xff && (kind & 0xf8) != 0xd0) return at;
  }
  return file.size();
}

// What is kept of a segment. Two of those for applications say how the colours are coded.
std::string needed_part(std::uint8_t kind, std::string_view data) {
  constexpr std::size_t header_bytes = 12;
  std::string header(data.substr(0, header_bytes));
  if (kind == jfif_segment && data.starts_with("JFIF\0"s)) return header + "\0\0"s;  // no thumbnail
  if (kind == adobe_segment && data.starts_with("Adobe")) return header;
  return std::string(kind < jfif_segment ? data : "");
}

void put_appearance(Bytes& jpeg, Orientation orientation, ByteView profile) {
  if (const std::string exif = exif_of(orientation); !exif.empty())
    put_segment(jpeg, exif_segment, "Exif\0\0"s + exif);
  constexpr std::size_t piece_bytes = 65'519;
  const std::size_t pieces = (profile.size() + piece_bytes - 1) / piece_bytes;
  for (std::size_t i = 0; i < pieces; ++i) {
    std::string data = "ICC_PROFILE\0"s;
    data += {static_cast<char>(i + 1), static_cast<char>(pieces)};
    data += as_letters(part_of(profile, i * piece_bytes, piece_bytes));
    put_segment(jpeg, profile_segment, data);
  }
}

}  // namespace

Bytes bare_png(ByteView file, const PngFile& png, ByteView profile) {
  constexpr std::size_t end_of_header = 33;
  Bytes bare(file.begin(), file.begin() + end_of_header);
  const std::string iccp = profile.empty() ? "" : "icc\0\0"s + deflated(profile);
  const std::string exif = exif_of(png.orientation);
  const auto chunks = std::to_array<std::pair<std::string_view, ByteView>>(
      {{"cICP", png.cicp},
       {"iCCP", as_bytes(iccp)},
       {"sRGB", png.srgb},
       {"gAMA", png.gama},
       {"cHRM", png.chrm},
       {"eXIf", as_bytes(exif)},
       {"PLTE", png.header.type == PngType::palette ? png.palette : ByteView()},
       {"tRNS", png.transparency}});
  for (const auto& [type, data] : chunks) {
    if (!data.empty()) put_chunk(bare, type, as_letters(data));
  }
  for (const ByteView piece : png.still.deflated) put_chunk(bare, "IDAT", as_letters(piece));
  put_chunk(bare, "IEND", "");
  return bare;
}

Bytes bare_jpeg(ByteView file, Orientation orientation, ByteView profile) {
  Bytes bare{0xff, 0xd8};
  bool described = false;
  for (std::size_t at = next_marker(file, 2); at + 4 <= file.size();) {
    const std::uint8_t kind = file[at + 1];
    if (kind == end_of_image) break;
    const std::size_t length = std::max<std::size_t>(2, big_endian_16(&file[at + 2]));
    const std::string kept = needed_part(kind, as_letters(part_of(file, at + 4, length - 2)));
    if (kind != jfif_segment && !std::exchange(described, true))
      put_appearance(bare, orientation, profile);
    if (!kept.empty()) put_segment(bare, kind, kept);
    const std::size_t end = std::min(at + 2 + length, file.size());
    at = next_marker(file, end);
    if (kind == start_of_scan) append(bare, as_letters(file.subspan(end, at - end)));
  }
  bare.insert(bare.end(), {0xff, end_of_image});
  return bare;
}

Bytes bare_profile(ByteView profile) {
  constexpr std::string_view numbers =
      "rXYZ gXYZ bXYZ rTRC gTRC bTRC kTRC wtpt bkpt chad chrm A2B0 A2B1 A2B2 B2A0 D2B0";
  const LcmsContext context = make_lcms_context();
  const LcmsProfile opened(cmsOpenProfileFromMemTHR(context.get(), profile.data(),
                                                    static_cast<cmsUInt32Number>(profile.size())));
  if (!opened) return {};
  for (int i = 0; i < cmsGetTagCount(opened.get()); ++i) {
    const cmsTagSignature tag = cmsGetTagSignature(opened.get(), i);
    if (numbers.find(high_byte_first(tag, 4)) == std::string_view::npos)
      cmsWriteTag(opened.get(), tag, nullptr);
  }
  cmsUInt32Number length = 0;
  cmsSaveProfileToMem(opened.get(), nullptr, &length);
  Bytes bare(length);
  return length > 0 && cmsSaveProfileToMem(opened.get(), bare.data(), &length) ? bare : Bytes();
}

}  // namespace flipbook::core::importer
