// The `when` of tracks. A timeline has all of them, and each playing shuts some of its gates.
#include "player/timeline/resolver.hpp"

namespace flipbook::core {

// Before any track is added, since captions may come before their sprite.
void Resolver::make_gates() {
  const auto add_gate = [&](Gate gate) {
    out_.gates.push_back(std::move(gate));
    return static_cast<std::uint32_t>(out_.gates.size() - 1);
  };
  const std::vector<FoundTrack> all = all_tracks(scene_);
  std::vector<std::uint32_t> held_by{0};  // the gate of the latest group at each depth
  track_gates_.reserve(all.size());
  for (const FoundTrack& found : all) {
    held_by.resize(found.depth + 1);
    const auto when = make_condition(track_condition(*found.track), {out_.file, found.place});
    held_by.push_back(when ? add_gate({when, held_by.back()}) : held_by.back());
    track_gates_.push_back(held_by.back());
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto* text = std::get_if<TextTrack>(all[i].track);
    if (!text || text->captions.empty()) continue;
    if (const std::uint32_t sprite = track_gates_[sprites_.at(text->captions).index])
      track_gates_[i] = add_gate({nullptr, track_gates_[i], sprite});
  }
}

// Gives a track's gate to all that it has brought, apart from what has one further in. Those of a
// `nest` are taken in, and numbered anew.
void Resolver::put_behind(std::uint32_t gate, SceneLayer* nest, Counts before) {
  const auto shift = static_cast<std::uint32_t>(nest ? out_.gates.size() - 1 : 0);
  const auto placed = [&](std::uint32_t inner) { return inner == 0 ? gate : inner + shift; };
  if (nest) {
    nest->gate_shift = shift;
    for (const Gate& inner : std::span(nest->clock.scene->gates).subspan(1))
      out_.gates.push_back({inner.when, placed(inner.parent), placed(inner.sprite)});
  }
  const auto place_from = [&](std::size_t first, auto& all) {
    for (std::size_t i = first; i < all.size(); ++i) all[i].gate = placed(all[i].gate);
  };
  place_from(before.viewers, out_.viewers);
  place_from(before.sounds, out_.sounds);
  place_from(before.cues, out_.cues);
}

}  // namespace flipbook::core
