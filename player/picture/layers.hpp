// What is asked of a picture's layers, whatever their kind.
#pragma once

#include <span>

#include "player/picture/picture.hpp"

namespace flipbook::core {

// Itself, and all that it holds: the step to the layer over it.
std::size_t length_of(const Layer& layer);
std::span<const Effect> effects_in(const Layer& layer);

// How far `effects` may carry a picture past its edges, in stage pixels.
double spill_of(std::span<const Effect> effects, std::span<const Uniform> params);

// How a picture is laid on what is under it.
struct Coat {
  Color tint = white;
  double alpha = 1;
  Blend blend = Blend::normal;  // which leaves a layer its own
};

void apply_coat(const Coat& coat, Layer& layer);

}  // namespace flipbook::core
