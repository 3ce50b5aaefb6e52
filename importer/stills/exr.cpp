#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfInputPart.h>
#include <OpenEXR/ImfMultiPartInputFile.h>
#include <OpenEXR/ImfPartType.h>
#include <OpenEXR/ImfRgbaFile.h>
#include <OpenEXR/ImfStandardAttributes.h>
#include <fmt/format.h>

#include "formats/base/names.hpp"
#include "formats/image/profiles.hpp"
#include "importer/stills/formats.hpp"
#include "system/files.hpp"

namespace flipbook::core::importer {
namespace {

// Channels that make up a picture. A renderer saves its passes as further ones.
struct ExrLayer {
  int part = 0;
  std::string name;                     // "" for the plain R, G, B and A
  std::array<std::string, 4> channels;  // a grey layer has only the first, and maybe the last
};

void add_layers(const Imf::Header& header, int part, std::vector<ExrLayer>& layers) {
  constexpr std::array<std::array<const char*, 2>, 4> spellings{
      {{"r", "red"}, {"g", "green"}, {"b", "blue"}, {"a", "alpha"}}};
  std::map<std::string, ExrLayer> found;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
    const std::string whole = channel.name();
    const std::size_t start = whole.rfind('.') + 1;
    const std::string name = whole.substr(0, std::max<std::size_t>(start, 1) - 1);
    const std::string role = whole == "Y" ? "r" : to_lower(whole.substr(start));
    for (std::size_t i = 0; i < spellings.size(); ++i) {
      if (role != spellings[i][0] && role != spellings[i][1]) continue;
      ExrLayer& layer = found.try_emplace(name, ExrLayer{part, name}).first->second;
      if (layer.channels[i].empty()) layer.channels[i] = whole;
    }
  }
  for (const auto& [name, layer] : found) {
    if (!layer.channels[0].empty()) layers.push_back(layer);
  }
}

Result<ExrLayer> choose_layer(const Imf::MultiPartInputFile& file) {
  std::vector<ExrLayer> layers;
  for (int part = 0; part < file.parts(); ++part) add_layers(file.header(part), part, layers);
  if (layers.size() == 1) return layers.front();
  if (layers.empty()) return unsupported_error("this EXR has no colour channels");
  // What renderers call the finished picture, the most finished first.
  for (const std::string_view wanted : {"", "composite.combined", "combined", "beauty", "rgba"}) {
    const auto layer = std::ranges::find_if(layers, [&](const ExrLayer& candidate) {
      return fmt::format(".{}", to_lower(candidate.name)).ends_with(fmt::format(".{}", wanted));
    });
    if (layer != layers.end()) return *layer;
  }
  std::vector<std::string> names(layers.size());
  std::ranges::transform(layers, names.begin(), &ExrLayer::name);
  return unsupported_error(
      fmt::format("this EXR has the layers {}, and no finished picture; export the "
                  "one that you want by itself",
                  fmt::join(names, ", ")));
}

// For each half-precision amount of light, its value on the curve of sRGB. Above 1 is white.
const std::array<std::uint16_t, 65536>& srgb_of_light() {
  static const auto table = [] {
    std::array<std::uint16_t, 65536> values{};
    for (std::size_t bits = 0; bits < values.size(); ++bits) {
      const double stated = imath_half_to_float(static_cast<std::uint16_t>(bits));
      const double light = stated > 0 ? std::min(stated, 1.0) : 0;
      const double value =
          light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
      values[bits] = static_cast<std::uint16_t>(std::lround(value * 65535));
    }
    return values;
  }();
  return table;
}

Result<Size> size_of(const Imath::Box2i& window) {
  return checked_size(std::int64_t{window.max.x} - window.min.x + 1,
                      std::int64_t{window.max.y} - window.min.y + 1);
}

// For its primaries, with the curve of sRGB.
Result<Bytes> profile_of(const Imf::Header& header) {
  if (!Imf::hasChromaticities(header)) return Bytes();
  const auto& [red, green, blue, white] = Imf::chromaticities(header);
  return profile_of_primaries(
      {{red.x, red.y}, {green.x, green.y}, {blue.x, blue.y}, {white.x, white.y}}, std::nullopt);
}

// OpenEXR tells of failure by throwing.
template <class Work>
Status catching(const Work& work) {
  try {
    return work();
  } catch (const Iex::BaseExc& failure) {
    const std::string_view text = failure.what();  // the cause follows the file's name
    const std::size_t name_end = text.rfind("\". ");
    return damaged("EXR", name_end == std::string_view::npos ? text : text.substr(name_end + 3));
  }
}

class ExrFile final : public PictureFile {
 public:
  Status open(const fs::path& file) {
    path_ = library_path(file);
    divides_alpha_ = true;  // it was the light that was multiplied, so this precedes the curve
    return catching([&]() -> Status {
      file_ = std::make_unique<Imf::MultiPartInputFile>(path_.c_str(), 0);
      if (Status chosen = assign(layer_, choose_layer(*file_)); !chosen) return chosen;
      if (header().hasType() && Imf::isDeepData(header().type())) {
        return unsupported_error("this is a deep EXR; flatten it first");
      }
      if (const auto stored = size_of(header().dataWindow()); !stored) return stored.error();
      if (Status sized = assign(upright, size_of(header().displayWindow())); !sized) return sized;
      pixel_aspect = header().pixelAspectRatio();  // which OpenEXR has checked
      return {};
    });
  }

  Status decode(std::size_t /*frame*/, Decoding& decoding) override {
    return catching([&]() -> Status {
      if (Status made = assign(decoding.raster.profile, profile_of(header())); !made) return made;
      develop(read_light(), decoding.premultiplied.value_or(true), decoding.raster);
      return {};
    });
  }

 private:
  const Imf::Header& header() const { return file_->header(layer_.part); }
  std::vector<Imf::Rgba> read_light();
  void develop(const std::vector<Imf::Rgba>& light, bool multiplied, Raster& into) const;

  std::string path_;
  std::unique_ptr<Imf::MultiPartInputFile> file_;
  ExrLayer layer_;
};

// Of the data window.
std::vector<Imf::Rgba> ExrFile::read_light() {
  const Imath::Box2i window = header().dataWindow();
  const std::ptrdiff_t width = window.size().x + 1;
  std::vector<Imf::Rgba> light(width * (window.size().y + 1), Imf::Rgba(0, 0, 0, 1));
  if (header().channels().findChannel("RY") != nullptr && layer_.part == 0) {
    Imf::RgbaInputFile chroma(path_.c_str(), 0);  // only this reader restores subsampled colour
    chroma.setFrameBuffer(light.data() - window.min.x - window.min.y * width, 1, width);
    chroma.readPixels(window.min.y, window.max.y);
    return light;
  }
  Imf::FrameBuffer buffer;
  const std::array targets{&light[0].r, &light[0].g, &light[0].b, &light[0].a};
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (layer_.channels[i].empty()) continue;
    buffer.insert(layer_.channels[i],
                  Imf::Slice::Make(Imf::HALF, targets[i], window, sizeof(Imf::Rgba),
                                   sizeof(Imf::Rgba) * width));
  }
  Imf::InputPart part(*file_, layer_.part);
  part.setFrameBuffer(buffer);
  part.readPixels(window.min.y, window.max.y);
  if (layer_.channels[1].empty() && layer_.channels[2].empty()) {
    for (Imf::Rgba& pixel : light) pixel.g = pixel.b = pixel.r;
  }
  return light;
}

void ExrFile::develop(const std::vector<Imf::Rgba>& light, bool multiplied, Raster& into) const {
  const bool has_alpha = !layer_.channels[3].empty();
  into.size = upright;
  into.alpha = has_alpha ? AlphaKind::straight : AlphaKind::none;
  into.sample_bytes = 2;
  into.samples.clear();  // what no data covers is clear, or black
  into.allocate();

  const Imath::Box2i data = header().dataWindow();
  const Imath::Box2i shown = header().displayWindow();
  const int left = std::max(data.min.x, shown.min.x);
  const int right = std::min(data.max.x, shown.max.x);
  const auto& curve = srgb_of_light();
  for (int y = std::max(data.min.y, shown.min.y); y <= std::min(data.max.y, shown.max.y); ++y) {
    const Imf::Rgba* in = &light[std::size_t{1} * (y - data.min.y) * (data.size().x + 1)];
    auto* row = reinterpret_cast<std::uint16_t*>(into.row(y - shown.min.y));
    for (int x = left; x <= right; ++x) {
      const Imf::Rgba& pixel = in[x - data.min.x];
      std::uint16_t* out = row + (x - shown.min.x) * into.channels();
      const float alpha = pixel.a > 0 ? std::min<float>(pixel.a, 1) : 0;
      const float factor = multiplied && alpha > 0 ? 1 / alpha : 1;
      for (const float colour : {pixel.r, pixel.g, pixel.b}) {
        *out++ = curve[imath_float_to_half(colour * factor)];
      }
      if (has_alpha) *out = static_cast<std::uint16_t>(std::lrint(alpha * 65535));
    }
  }
}

}  // namespace

OpenedPicture open_exr(const fs::path& file) {
  return open_as<ExrFile>(file);
}

}  // namespace flipbook::core::importer
