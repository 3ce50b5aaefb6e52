#include "player/picture/flattener.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {
namespace {

constexpr int most_cells_a_side = 240;
constexpr double mask_levels = 16;
constexpr std::size_t most_exact_masks = 64;

double alpha_of(const Quad& quad) {
  return quad.alpha * (quad.color.a / 255.0);
}

bool is_opaque(const Quad& quad) {
  return !quad.frame || quad.frame->image.opaque;
}

// Then its effects may as well filter the whole stage.
bool replaces_stage(const Group& group, std::span<const Layer> held, const Box& stage) {
  const auto covers = [&](const Corners& corners) {
    return is_whole(share_within(corners_of(stage, {}), region_of(corners)).value_or(Box()));
  };
  if (group.mask_count > 0 || group.color != white || group.alpha < 1 ||
      group.blend != Blend::normal || !covers(group.corners))
    return false;
  if (const auto* inner = std::get_if<Group>(held.data()))
    return replaces_stage(*inner, held.subspan(1), stage);
  const auto* lowest = std::get_if<Quad>(held.data());
  return lowest && is_opaque(*lowest) && alpha_of(*lowest) >= 1 && lowest->blend == Blend::normal &&
         covers(lowest->corners);
}

// Which of `count` cells holds `place`, which counts cells; the nearest, when none does.
int cell_at(double place, int count) {
  return place > 0 ? static_cast<int>(std::min(place, count - 1.0)) : 0;
}

// `point` is in shares of the quad's sides.
double alpha_at(const Quad& quad, Vec2 point) {
  if (!(point.x >= 0 && point.x < 1 && point.y >= 0 && point.y < 1)) return 0;
  if (!quad.frame) return alpha_of(quad);
  const Image& image = quad.frame->image;
  const auto [left, top, right, bottom] = quad.source;
  const int x = cell_at(std::lerp(left, right, point.x), image.size().width);
  const int y = cell_at(std::lerp(top, bottom, point.y), image.size().height);
  return image.size().empty() ? 0 : alpha_of(quad) * image.row(y)[4 * x + 3] / 255;
}

}  // namespace

void Flattener::flatten(Picture& picture) {
  const auto is_group = [](const Layer& layer) { return std::holds_alternative<Group>(layer); };
  if (std::ranges::none_of(picture.layers, is_group)) return;
  stage_ = box_of(picture.stage);
  pixel_ = 1.0 * picture.stage.height / picture.fit.size.height;
  flat_.clear();
  add(picture.layers, false);
  picture.layers.swap(flat_);
}

void Flattener::add(std::span<const Layer> layers, bool is_held) {
  const std::size_t first = flat_.size();
  for (std::size_t at = 0; at < layers.size(); at += length_of(layers[at])) {
    const Layer& layer = layers[at];
    const auto held = layers.subspan(at + 1, length_of(layer) - 1);
    const auto* group = std::get_if<Group>(&layer);
    if (group && !is_held && replaces_stage(*group, held, stage_)) {
      add(held, false);
      flat_.insert(flat_.end(), group->effects.begin(), group->effects.end());
    } else if (group) {
      add_group(*group, held);
    } else if (const auto* effect = std::get_if<Effect>(&layer); effect && is_held) {
      hand_down(*effect, first, false);
    } else {
      flat_.push_back(layer);
    }
  }
}

void Flattener::add_group(const Group& group, std::span<const Layer> held) {
  const std::size_t first = flat_.size();
  add(held.first(group.layer_count), true);
  if (!group.effects.empty()) hand_down(group.effects.front(), first, true);
  if (group.mask_count > 0) {
    const std::size_t mask_first = flat_.size();
    add(held.last(group.mask_count), true);
    masked_.clear();
    mask_.clear();
    for (std::size_t at = first; at < flat_.size(); ++at)
      (at < mask_first ? masked_ : mask_).push_back(std::get<Quad>(flat_[at]));
    flat_.resize(first);
    if (!cut_exactly()) {
      flat_.resize(first);
      cut_into_strips();
    }
  }
  for (Layer& layer : std::span(flat_).subspan(first))
    apply_coat({group.color, group.alpha, group.blend}, layer);
}

// A quad has room for one effect. An FX track's is often made for a whole frame, so it goes only
// to what is a whole picture.
void Flattener::hand_down(const Effect& effect, std::size_t first, bool to_tiles) {
  for (Layer& layer : std::span(flat_).subspan(first)) {
    Quad& quad = std::get<Quad>(layer);
    if (!quad.effect.preset && (to_tiles || (quad.frame && quad.smooth_edges)))
      quad.effect = effect;
  }
}

bool Flattener::cut_exactly() {
  if (mask_.size() > most_exact_masks) return false;
  for (std::size_t i = 0; i < mask_.size(); ++i) {
    if (!is_opaque(mask_[i])) return false;
    for (std::size_t j = 0; j < i; ++j) {
      if (!are_apart(mask_[i].corners, mask_[j].corners)) return false;
    }
  }
  // A quad that is cut aslant is the only one that need be in strips.
  bool is_sampled = false;
  for (const Quad& quad : masked_) {
    const std::size_t first = flat_.size();
    for (const Quad& window : mask_) {
      const auto share = share_within(quad.corners, region_of(window.corners));
      if (!share) {
        if (!std::exchange(is_sampled, true)) sample_mask();
        flat_.resize(first);
        add_strips(quad);
        break;
      }
      if (share->empty()) continue;
      Quad part = part_of(quad, *share);
      part.alpha *= alpha_of(window);
      flat_.emplace_back(part);
    }
  }
  return true;
}

void Flattener::cut_into_strips() {
  sample_mask();
  for (const Quad& quad : masked_) add_strips(quad);
}

void Flattener::sample_mask() {
  Box content, mask;
  for (const Quad& quad : masked_) content.include(bounds_of(quad.corners));
  for (const Quad& quad : mask_) mask.include(bounds_of(quad.corners));
  sampled_ = common_part(stage_, common_part(content, mask));
  if (sampled_.empty()) return;
  const Vec2 corner{sampled_.left, sampled_.top};
  const Vec2 size = Vec2{sampled_.right, sampled_.bottom} - corner;
  cell_ = pixel_ * std::ceil(std::max(size.x, size.y) / most_cells_a_side / pixel_);
  cells_ = {static_cast<int>(std::ceil(size.x / cell_)),
            static_cast<int>(std::ceil(size.y / cell_))};
  // All at once, or a mask that grows would allocate in each frame.
  alphas_.reserve(std::size_t{most_cells_a_side} * most_cells_a_side);
  levels_.reserve(std::size_t{2} * most_cells_a_side);
  levels_above_.reserve(std::size_t{2} * most_cells_a_side);
  alphas_.assign(static_cast<std::size_t>(cells_.width) * cells_.height, 0);
  for (const Quad& quad : mask_) {
    const Affine to_quad = inverse_of(region_of(quad.corners).map);
    const Box box = bounds_of(quad.corners).moved(corner * -1).scaled(1 / cell_);
    for (int y = cell_at(box.top, cells_.height); y <= cell_at(box.bottom, cells_.height); ++y) {
      for (int x = cell_at(box.left, cells_.width); x <= cell_at(box.right, cells_.width); ++x) {
        float& alpha = alphas_[static_cast<std::size_t>(y) * cells_.width + x];
        const Vec2 centre = corner + Vec2{x + 0.5, y + 0.5} * cell_;
        alpha += (1 - alpha) * static_cast<float>(alpha_at(quad, to_quad(centre)));
      }
    }
  }
}

// Strips that are alike are joined, and so is what is alike along a strip.
void Flattener::add_strips(const Quad& quad) {
  if (sampled_.empty()) return;
  const Region own = region_of(quad.corners);
  const Box part = common_part(unit_box, own.bounds_of({{}, sampled_}));
  if (!(part.left < part.right && part.top < part.bottom)) return;
  const auto steps = [&](Vec2 side, double share) {
    const double cells = std::hypot(side.x, side.y) * share / cell_;
    return static_cast<std::size_t>(cell_at(cells - 1e-6, 2 * most_cells_a_side)) + 1;
  };
  const std::size_t columns = steps(own.map.x, part.right - part.left);
  const std::size_t rows = steps(own.map.y, part.bottom - part.top);
  const auto share_at = [&](std::size_t column, std::size_t row, double lead = 0) {
    return Vec2{std::lerp(part.left, part.right,
                          (static_cast<double>(column) + lead) / static_cast<double>(columns)),
                std::lerp(part.top, part.bottom,
                          (static_cast<double>(row) + lead) / static_cast<double>(rows))};
  };
  levels_above_.assign(columns, 0);
  for (std::size_t row = 0, top = 0; row <= rows; ++row) {
    levels_.assign(columns, 0);
    for (std::size_t column = 0; column < columns && row < rows; ++column) {
      const Vec2 cell =
          (own.map(share_at(column, row, 0.5)) - Vec2{sampled_.left, sampled_.top}) / cell_;
      if (!(cell.x >= 0 && cell.x < cells_.width && cell.y >= 0 && cell.y < cells_.height))
        continue;
      const float alpha = alphas_[static_cast<std::size_t>(cell.y) * cells_.width +
                                  static_cast<std::size_t>(cell.x)];
      // It takes a little more than rounding to change a level, lest a dither break up the strips.
      const double level = alpha * mask_levels;
      const std::uint8_t above = levels_above_[column];
      levels_[column] =
          std::abs(level - above) < 0.6 ? above : static_cast<std::uint8_t>(std::lround(level));
    }
    if (levels_ == levels_above_) continue;
    for (std::size_t left = 0, right = 1; right <= columns; ++right) {
      if (right < columns && levels_above_[right] == levels_above_[left]) continue;
      if (levels_above_[left] > 0) {
        const Vec2 from = share_at(left, top), to = share_at(right, row);
        Quad strip = part_of(quad, {from.x, from.y, to.x, to.y});
        strip.alpha *= levels_above_[left] / mask_levels;
        strip.smooth_edges = false;
        flat_.emplace_back(strip);
      }
      left = right;
    }
    levels_above_.swap(levels_);
    top = row;
  }
}

}  // namespace flipbook::core
