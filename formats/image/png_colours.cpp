#include <new>
#include <optional>

#include <libdeflate.h>

#include "formats/base/limits.hpp"
#include "formats/image/bytes.hpp"
#include "formats/image/png.hpp"
#include "formats/image/profiles.hpp"

namespace flipbook::core {
namespace {

// iCCP holds a name, a zero, the method of compression and a zlib stream. None when it is damaged.
Bytes inflate_profile(ByteView iccp) {
  const std::size_t name_end = as_letters(iccp).find('\0');
  if (name_end == std::string_view::npos) return {};
  const ByteView deflated = part_of(iccp, name_end + 2);
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  for (std::size_t room = 4 * kibibyte; room <= max_profile_bytes; room *= 4) {
    Bytes profile(room);
    std::size_t length = 0;
    const libdeflate_result result = libdeflate_zlib_decompress(
        inflater.get(), deflated.data(), deflated.size(), profile.data(), room, &length);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) continue;
    profile.resize(result == LIBDEFLATE_SUCCESS ? length : 0);
    return profile;
  }
  return {};
}

Result<Bytes> profile_of_gama_and_chrm(const PngFile& png) {
  const auto number = [](ByteView chunk, int index) {
    return big_endian_32(&chunk[4 * index]) / 100'000.0;
  };
  std::optional<double> gamma;
  if (png.gama.size() == 4 && number(png.gama, 0) > 0) gamma = 1 / number(png.gama, 0);
  Primaries primaries = srgb_primaries;
  if (png.chrm.size() == 32) {
    const auto point = [&](int index) {
      return Chromaticity{number(png.chrm, 2 * index), number(png.chrm, 2 * index + 1)};
    };
    primaries = {.red = point(1), .green = point(2), .blue = point(3), .white = point(0)};
  }
  return profile_of_primaries(primaries, gamma, png.header.model());
}

}  // namespace

PngColours png_colours(const PngFile& png, Flaws& flaws) {
  if (png.cicp.size() == 4 && png.cicp[2] == 0) {
    const CodePoints codes{png.cicp[0], png.cicp[1]};
    const bool narrow = png.cicp[3] == 0;
    Result<Bytes> profile = profile_of_code_points(codes, png.header.model());
    if (profile) return PngColours{std::move(*profile), narrow};
    // An ICC profile beside it is there for readers that cannot follow it.
    if (png.iccp.empty()) {
      if (codes.is_hdr()) return {.narrow_range = narrow, .hdr = codes};
      flaws.emplace_back("its cICP chunk names an unknown colour space, and was passed over");
    }
  }
  if (!png.iccp.empty()) {
    Bytes profile = inflate_profile(png.iccp);
    const std::string flaw = profile_flaw(profile, png.header.model());
    if (flaw.empty()) return PngColours{std::move(profile)};
    flaws.push_back(flaw);
  }
  if (!png.srgb.empty()) return PngColours{};
  Result<Bytes> profile = profile_of_gama_and_chrm(png);
  if (profile) return PngColours{std::move(*profile)};
  flaws.emplace_back("its gAMA and cHRM chunks describe no colour space, and were passed over");
  return PngColours{};
}

}  // namespace flipbook::core
