#include "player/audio/chain_codec.hpp"

#include <algorithm>

namespace flipbook::core {

void ChainCodec::add_link(int its_rate, std::int64_t frames) {
  links_.push_back({length_, its_rate, frames});
  length_ = place_of(links_.size() - 1, frames);
}

std::int64_t ChainCodec::place_of(std::size_t link, std::int64_t frame) const {
  return links_[link].start + mul_div_floor(frame, rate, links_[link].rate);
}

const Resampler& ChainCodec::resampler_from(int its_rate) {
  constexpr std::size_t most_kept = 9;  // as many as MPEG has rates
  if (resamplers_.size() == most_kept && !resamplers_.contains(its_rate)) resamplers_.clear();
  return resamplers_.try_emplace(its_rate, its_rate, rate).first->second;
}

std::optional<std::int64_t> ChainCodec::read(std::int64_t first, float* into, std::int64_t frames) {
  if (first >= length_) return 0;
  const std::size_t at =
      std::ranges::upper_bound(links_, first, {}, &Link::start) - links_.begin() - 1;
  const Link& link = links_[at];
  const Resampler& resampler = resampler_from(link.rate);
  const Resampler::Range wanted{first - link.start,
                                std::min(frames, place_of(at, link.frames) - first)};

  // What lies outside the link is silence.
  const Resampler::Range input = resampler.input_for(wanted);
  const std::int64_t begin = std::max<std::int64_t>(input.first, 0);
  const std::int64_t end = std::min(input.first + input.count, link.frames);
  input_.assign(2 * input.count, 0);
  if (begin < end && !read_link(at, {begin, end - begin}, &input_[2 * (begin - input.first)]))
    return std::nullopt;
  resampler.convert(input_, wanted.first, std::span(into, 2 * wanted.count));
  return wanted.count;
}

}  // namespace flipbook::core
