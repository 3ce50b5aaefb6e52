// Text tracks.
#include <algorithm>
#include <cmath>

#include "player/timeline/captions.hpp"
#include "player/timeline/resolver.hpp"

namespace flipbook::core {
namespace {

constexpr double caption_baseline = 0.94;  // of the stage's height

}  // namespace

std::optional<Resolver::Content> Resolver::add(const TextTrack& track, const Site& site) {
  auto [text, language] = shared_.translate(track.lid, track.text, site.place / "lid");
  TextLayer layer{visual(track, site, centre()), std::move(text), std::move(language), track.style,
                  curve(track.reveal, track.keyframes, &Keyframe::reveal)};
  if (!track.style.font.empty()) shared_.fonts.insert(track.style.font);
  if (track.captions.empty()) return layer;

  const FoundSprite& sprite = sprites_.at(track.captions);
  const auto clip = clip_clock(*sprite.track, {{out_.file, sprite.place}});
  if (!clip) return std::nullopt;
  const auto* chosen =
      choose_captions(assets_.sequences[clip->sequence], out_.language, shared_.project.language);
  if (!chosen) return std::nullopt;
  layer.content = CaptionFeed{*clip, stack_captions(chosen->second)};
  layer.language = chosen->first;
  layer.parallax = track.parallax.value_or(0);
  const auto sets_y = [](const Keyframe& keyframe) { return keyframe.y.has_value(); };
  if (!track.y && std::ranges::none_of(track.keyframes, sets_y)) {
    const Vec2 foot{centre().position.x, std::round(out_.stage.height * caption_baseline)};
    layer.motion = motion(track, {foot, {0.5, 1}});
  }
  out_.has_captions = true;
  return layer;
}

}  // namespace flipbook::core
