#include "formats/image/developer.hpp"

#include <algorithm>
#include <vector>

#include "formats/image/colour_transform.hpp"
#include "formats/image/png_rows.hpp"
#include "formats/image/samples.hpp"

namespace flipbook::core {
namespace {

constexpr std::uint32_t deep_full = full_sample<std::uint16_t>;

// Turns stored rows into RGBA.
class RowDeveloper {
 public:
  RowDeveloper(const Raster& raster, const ColourTransform* transform)
      : raster_(raster), transform_(transform), width_(raster.size.width) {}

  void develop(int y, std::uint16_t* rgba) {
    colours_.resize(width_ * raster_.colours());
    if (raster_.sample_bytes == 1) {
      split<std::uint8_t>(raster_.row(y), rgba);
    } else {
      split<std::uint16_t>(raster_.row(y), rgba);
    }
    if (transform_) {
      transform_->apply(colours_.data(), rgba, raster_.size.width);
    } else {
      convert_plainly(rgba);
    }
  }

  void develop(int y, std::uint8_t* rgba) {
    if (fits_8_bits()) {
      spread(raster_.row(y), rgba);
      if (transform_) transform_->apply_quickly(rgba, raster_.size.width);
      return;
    }
    deep_.resize(4 * width_);
    develop(y, deep_.data());
    std::ranges::transform(deep_, rgba, [](std::uint32_t sample) {
      return static_cast<std::uint8_t>((sample + 128) / 257);
    });
  }

 private:
  bool fits_8_bits() const {
    return raster_.sample_bytes == 1 && raster_.alpha != AlphaKind::premultiplied &&
           raster_.model != ColourModel::cmyk && (!transform_ || transform_->has_quick_way());
  }

  void spread(const std::uint8_t* row, std::uint8_t* rgba) const {
    const int channels = raster_.channels();
    if (channels == 4) {
      std::memcpy(rgba, row, 4 * width_);
    } else if (channels == 3) {
      expand_rgb_row(row, rgba, width_);
    } else {
      for (std::size_t x = 0; x < width_; ++x, row += channels, rgba += 4) {
        std::fill_n(rgba, 3, row[0]);
        rgba[3] = channels == 2 ? row[1] : 0xff;
      }
    }
  }

  // Straight colours go to colours_, and alpha to its place in `rgba`.
  template <class Sample>
  void split(const std::uint8_t* row, std::uint16_t* rgba) {
    constexpr std::uint32_t scale = deep_full / full_sample<Sample>;
    const int colours = raster_.colours(), channels = raster_.channels();
    const bool premultiplied = raster_.alpha == AlphaKind::premultiplied;
    std::uint16_t* out = colours_.data();
    for (std::size_t x = 0; x < width_; ++x, row += channels * sizeof(Sample)) {
      const std::uint32_t alpha =
          channels > colours ? load_sample<Sample>(row, colours) * scale : deep_full;
      rgba[4 * x + 3] = static_cast<std::uint16_t>(alpha);
      for (int c = 0; c < colours; ++c) {
        std::uint32_t colour = load_sample<Sample>(row, c) * scale;
        if (premultiplied) colour = alpha ? rescale(std::min(colour, alpha), alpha, deep_full) : 0;
        *out++ = static_cast<std::uint16_t>(colour);
      }
    }
  }

  void convert_plainly(std::uint16_t* rgba) const {
    const int colours = raster_.colours();
    const std::uint16_t* in = colours_.data();
    for (std::size_t x = 0; x < width_; ++x, in += colours, rgba += 4) {
      for (int c = 0; c < 3; ++c) {
        rgba[c] = colours == 4 ? static_cast<std::uint16_t>(
                                     rescale(deep_full - in[c], deep_full, deep_full - in[3]))
                               : in[colours == 1 ? 0 : c];
      }
    }
  }

  const Raster& raster_;
  const ColourTransform* transform_;  // null when the colours stay as they are
  std::size_t width_;
  std::vector<std::uint16_t> colours_;
  std::vector<std::uint16_t> deep_;
};

bool row_is_opaque(const std::uint8_t* rgba, int width) {
  return all_opaque(rgba, width);
}

bool row_is_opaque(const std::uint16_t* rgba, int width) {
  std::uint16_t common = deep_full;
  for (int x = 0; x < width; ++x) common &= rgba[4 * x + 3];
  return common == deep_full;
}

// Puts stored row `y` where it belongs in the upright picture, as a row or as a column.
template <class Sample>
void place_row(const std::vector<Sample>& rgba, int y, Orientation orientation,
               BasicImage<Sample>& into) {
  const auto [width, height] = into.size();
  for (int x = 0; x < static_cast<int>(rgba.size() / 4); ++x) {
    const int column = orientation.transpose ? y : x, row = orientation.transpose ? x : y;
    std::copy_n(&rgba[4 * x], 4,
                into.row(orientation.flip_y ? height - 1 - row : row) +
                    4 * (orientation.flip_x ? width - 1 - column : column));
  }
}

template <class Sample>
Pieces develop_in_bands(const Raster& raster, const ColourTransform* transform,
                        BasicImage<Sample>& into) {
  into.resize(raster.orientation.apply(raster.size));
  into.opaque = true;
  auto develop_band = [&, rows = RowDeveloper(raster, transform)](int first, int end) mutable {
    const Orientation orientation = raster.orientation;
    const bool keeps_rows = !orientation.transpose && !orientation.flip_x;
    std::vector<Sample> moved(keeps_rows ? 0 : 4 * raster.size.width);
    for (int y = first; y < end; ++y) {
      const int upright = orientation.flip_y ? raster.size.height - 1 - y : y;
      Sample* rgba = keeps_rows ? into.row(upright) : moved.data();
      rows.develop(y, rgba);
      if (raster.alpha != AlphaKind::none)
        into.opaque = into.opaque && row_is_opaque(rgba, raster.size.width);
      if (!keeps_rows) place_row(moved, y, orientation, into);
    }
    return Status();
  };
  return in_bands(raster.size.width, raster.size.height, std::move(develop_band));
}

}  // namespace

Developer::Developer() = default;
Developer::~Developer() = default;

const ColourTransform& Developer::transform_for(ByteView profile, ColourModel model) {
  if (!transform_ || !transform_->is_for(profile, model)) {
    transform_ = std::make_unique<ColourTransform>(profile, model);
  }
  return *transform_;
}

bool Developer::is_srgb(ByteView profile, ColourModel model) {
  if (profile.empty()) return true;
  const ColourTransform& transform = transform_for(profile, model);
  return !transform.changes_colours() && transform.flaw().empty();
}

template <class Sample>
Pieces Developer::begin(const Raster& raster, BasicImage<Sample>& into) {
  if (raster.size.empty() || (raster.sample_bytes != 1 && raster.sample_bytes != 2) ||
      raster.samples.size() < raster.row_bytes() * raster.size.height) {
    return ended(usage_error("the picture's samples do not fill its size"));
  }
  flaws_ = raster.flaws;
  if (raster.hdr)
    flaws_.emplace_back("it is HDR, and looks pale; sceneimport tone-maps such a still");
  const ColourTransform* transform = nullptr;
  if (!raster.profile.empty()) {
    const ColourTransform& found = transform_for(raster.profile, raster.model);
    if (found.changes_colours()) transform = &found;
    if (!found.flaw().empty()) flaws_.push_back(found.flaw());
  }

  return develop_in_bands(raster, transform, into);
}

template Pieces Developer::begin(const Raster&, Image&);
template Pieces Developer::begin(const Raster&, DeepImage&);

}  // namespace flipbook::core
