#include "tools/testing/lossy_pictures.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <vector>

#include <fmt/core.h>

#include "player/clips/clip_reader.hpp"

namespace flipbook::core {
namespace {

// An estimate allows this many dB more than the pack promises.
constexpr double picture_slack = 2, tile_slack = 4, effect_slack = 6;

struct LossyFrame {
  const Sequence* clip;
  std::uint32_t number;
  Quality quality;
  Frame stand_in;
};
using LossyFrames = std::map<const Frame*, LossyFrame>;  // by the packed one

LossyFrames lossy_frames_shown(const Manifest& pack, const Engine& engine) {
  LossyFrames lossy;
  for (const DrawItem& item : engine.last_draw_list().items) {
    const auto* sprite = std::get_if<SpriteItem>(&item);
    if (!sprite) continue;
    LoadedScene& owner = engine.owner_of(*sprite);
    const std::vector<Sequence>& clips = owner.timeline->sequences;
    const Sequence& clip = clips[sprite->sequence];
    const auto stated =
        std::ranges::find(pack.clips, clip.path, &Named<Quality>::value_type::first);
    if (stated == pack.clips.end() || stated->second == Quality::exact) continue;
    std::uint64_t late = 0;
    if (const Frame* frame = owner.frames->frame(*sprite, late))
      lossy.emplace(frame, LossyFrame{&clip, sprite->frame, stated->second});
  }
  return lossy;
}

// The squared error of R, G and B, as far as each pixel is seen.
struct SquaredError {
  double whole = 0;
  double worst_tile = 0;
};

SquaredError squared_error(const Image& a, const Image& b, int tile_side) {
  const auto [width, height] = a.size();
  SquaredError error;
  std::vector<double> tiles((width + tile_side - 1) / tile_side);
  for (int y = 0; y < height; ++y) {
    if (y % tile_side == 0) std::ranges::fill(tiles, 0);
    const std::uint8_t *p = a.row(y), *q = b.row(y);
    for (int x = 0; x < width; ++x, p += 4, q += 4) {
      double sum = std::pow(p[3] - q[3], 2);
      for (int c = 0; c < 3; ++c) sum += std::pow((p[c] * p[3] - q[c] * q[3]) / 255.0, 2);
      error.whole += sum;
      error.worst_tile = std::max(error.worst_tile, tiles[x / tile_side] += sum);
    }
  }
  return error;
}

// Why `b` is further from `a` than the PSNRs allow, as in "a PSNR of ..."; "" when it is not.
std::string shortfall(const Image& a, const Image& b, double pixels, double least, int tile_side,
                      double least_in_tile) {
  const auto psnr = [](double squared, double count) {
    return 10 * std::log10(255.0 * 255 * 3 * count / squared);
  };
  const SquaredError error = squared_error(a, b, tile_side);
  if (const double db = psnr(error.whole, pixels); db < least)
    return fmt::format("a PSNR of {:.1f} dB, where the pack's quality allows {}", db, least);
  if (const double db = psnr(error.worst_tile, 1.0 * tile_side * tile_side); db < least_in_tile)
    return fmt::format("a tile at {:.1f} dB, where a pack allows {}", db, least_in_tile);
  return "";
}

bool take_baked_frames(const FileSource& project, LossyFrames& lossy) {
  ImageReader scratch;
  for (auto& [packed, frame] : lossy) {
    Diagnostics ignored;
    const auto baked = open_clip(project, frame.clip->path, ignored);
    if (!baked || baked->size != frame.clip->size || frame.number >= baked->picture_of.size() ||
        !baked->reader->read(baked->picture_of[frame.number], scratch, frame.stand_in.image))
      return false;
  }
  return true;
}

std::string distance_from_baked_frames(const LossyFrames& lossy) {
  for (const auto& [packed, frame] : lossy) {
    const auto [width, height] = frame.clip->size;
    const std::string why =
        shortfall(frame.stand_in.image, packed->image, 1.0 * width * height,
                  least_psnr(frame.quality), packed::tile_side, least_tile_psnr);
    if (why.empty()) continue;
    return fmt::format("against the baked one, frame {} of {} has {}", frame.number,
                       frame.clip->path, why);
  }
  return "";
}

// They keep their alpha, which a pack does not change.
void take_plain_frames(std::uint8_t grey, LossyFrames& lossy) {
  for (auto& [packed, frame] : lossy) {
    Image& image = frame.stand_in.image;
    image.resize(packed->image.size());
    image.opaque = packed->image.opaque;
    const auto from = packed->image.bytes();
    const auto into = image.bytes();
    for (std::size_t i = 0; i < into.size(); ++i) into[i] = i % 4 == 3 ? from[i] : grey;
  }
}

std::optional<Image> draw_with_stand_ins(Picture picture, LossyFrames& lossy,
                                         OffscreenCanvas& canvas, Size size) {
  std::random_device source;  // the renderer knows pixels by their id
  for (auto& [packed, frame] : lossy)
    frame.stand_in.id = std::uniform_int_distribution<std::uint64_t>()(source);
  for (Layer& layer : picture.layers) {
    Quad* quad = std::get_if<Quad>(&layer);
    if (quad && lossy.contains(quad->frame)) quad->frame = &lossy.at(quad->frame).stand_in;
  }
  if (!canvas.draw(picture, size)) return std::nullopt;
  Image image;
  canvas.read(image);
  return image;
}

// How the lossy frames lie in a picture.
struct Exposure {
  Quality quality = Quality::exact;  // the lowest
  double zoom = 1;                   // the largest
  double pixels = 0;                 // of the target that they would cover, were none cut off
  bool has_effect = false;
};

Exposure exposure_of(const Picture& picture, const LossyFrames& lossy) {
  Exposure exposure;
  const double fit = 1.0 * picture.fit.size.width / picture.stage.width;
  std::size_t filtered_until = 0;  // the layers before it are in a group that has effects
  for (std::size_t i = 0; i < picture.layers.size(); ++i) {
    const Layer& layer = picture.layers[i];
    if (const auto* group = std::get_if<Group>(&layer); group && !group->effects.empty())
      filtered_until = std::max(filtered_until, i + 1 + group->layer_count);
    if (std::holds_alternative<Effect>(layer)) exposure.has_effect |= exposure.pixels > 0;
    const Quad* quad = std::get_if<Quad>(&layer);
    if (!quad || !lossy.contains(quad->frame)) continue;
    const auto side = [&](int corner) {
      const Vec2 a = quad->corners[0], b = quad->corners[corner];
      return fit * std::hypot(b.x - a.x, b.y - a.y);
    };
    const auto [left, top, right, bottom] = quad->source;
    exposure.quality = std::min(exposure.quality, lossy.at(quad->frame).quality);
    exposure.zoom = std::max({exposure.zoom, side(1) / (right - left), side(3) / (bottom - top)});
    exposure.pixels += side(1) * side(3);
    exposure.has_effect |= quad->effect.preset != nullptr || i < filtered_until;
  }
  return exposure;
}

// A frame reaches the pixels that change when it turns black or white.
Discounted estimate_loss(const Picture& picture, LossyFrames& lossy, OffscreenCanvas& canvas,
                         const Image& actual, const Image& golden) {
  Image discounted(actual.size());
  std::ranges::copy(actual.bytes(), discounted.bytes().begin());
  for (const int grey : {0, 255}) {
    take_plain_frames(static_cast<std::uint8_t>(grey), lossy);
    const auto plain = draw_with_stand_ins(picture, lossy, canvas, actual.size());
    if (!plain) return {};
    for (std::size_t i = 0; i < actual.bytes().size(); i += 4) {
      if (!std::ranges::equal(plain->bytes().subspan(i, 4), actual.bytes().subspan(i, 4)))
        std::ranges::copy(golden.bytes().subspan(i, 4), &discounted.bytes()[i]);
    }
  }
  const Exposure exposure = exposure_of(picture, lossy);
  const double slack = exposure.has_effect ? effect_slack : 0;
  const double tile_side = std::min<double>(packed::tile_side * exposure.zoom, max_image_side);
  const std::string why =
      shortfall(discounted, actual, std::max(exposure.pixels, tile_side * tile_side),
                least_psnr(exposure.quality) - picture_slack - slack, static_cast<int>(tile_side),
                least_tile_psnr - tile_slack - slack);
  if (!why.empty()) return {.note = "its packed clips have " + why};
  return {std::move(discounted)};
}

}  // namespace

Discounted discount_loss(const Manifest& pack, const FileSource& project, Engine& engine,
                         OffscreenCanvas& canvas, const Image& actual, const Golden& golden) {
  const Picture& picture = engine.picture(actual.size());
  LossyFrames lossy = lossy_frames_shown(pack, engine);
  if (lossy.empty()) return {};
  if (take_baked_frames(project, lossy)) {
    auto baked = draw_with_stand_ins(picture, lossy, canvas, actual.size());
    std::string distance = distance_from_baked_frames(lossy);
    if (distance.empty()) return {std::move(baked)};
    if (baked && golden.matches(*baked)) return {.note = std::move(distance)};
    // The clip has been baked again since both the pack and the golden were made.
  }
  return estimate_loss(picture, lossy, canvas, actual, golden.picture);
}

}  // namespace flipbook::core
