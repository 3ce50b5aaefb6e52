// Text tracks, and the values that fill them.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "player/timeline/captions.hpp"
#include "player/timeline/resolve_wording.hpp"
#include "player/timeline/resolver.hpp"

namespace flipbook::core {
namespace {

constexpr double caption_baseline = 0.94;  // of the stage's height

}  // namespace

Wording Resolver::wording(const std::string& lid, const std::optional<std::string>& authored,
                          bool is_markup, const Place& owner) {
  return resolve_wording(shared_.translate(lid, authored, owner / "lid"), is_markup, owner, assets_,
                         diagnostics_);
}

std::vector<TextLayer::Line> Resolver::timed_lines(const TextTrack& track, const Place& place) {
  std::set<Time> starts;
  for (const TimedLine& line : track.lines) starts.insert(times_(line.in));
  std::vector<TextLayer::Line> lines;
  lines.reserve(track.lines.size());
  for (const TimedLine& line : track.lines) {
    const Time in = times_(line.in);
    const auto next = starts.upper_bound(in);
    Time out = line.out ? times_(*line.out) : next == starts.end() ? all_time.out_inclusive : *next;
    if (out > in && starts.contains(out)) out -= Time(1);
    const Place own = place / fmt::format("lines[{}]", lines.size());
    lines.push_back({wording(line.lid, line.text, track.markup, own), {in, out}});
  }
  return lines;
}

bool Resolver::take_captions(const TextTrack& track, TextLayer& layer) {
  const FoundSprite& sprite = sprites_.at(track.captions);
  layer.captioned = clip_clock(*sprite.track, {{out_.file, sprite.place}});
  if (!layer.captioned) return false;
  const Sequence& clip = assets_.sequences[layer.captioned->sequence];
  const auto* chosen = choose_captions(clip, out_.language, shared_.project.language);
  if (!chosen) return false;
  // Copies, since opening an icon moves the sequences.
  const std::string file = join_path(clip.path, "clip.json");
  const auto [language, captions] = *chosen;
  std::vector<Translator::Words> words = shared_.translate.captions(clip, sprite.track->clip);
  for (const Caption& caption : captions) {
    const Place place{file, fmt::format("captions.{}[{}]", language, layer.lines.size())};
    layer.lines.push_back({resolve_wording(std::move(words[layer.lines.size()]), track.markup,
                                           place, assets_, diagnostics_),
                           {caption.in, caption.out - Time(1)}});
  }
  layer.parallax = track.parallax.value_or(0);
  const auto sets_y = [](const Keyframe& keyframe) { return keyframe.y.has_value(); };
  if (!track.y && std::ranges::none_of(track.keyframes, sets_y)) {
    const Vec2 foot{centre().position.x, std::round(out_.stage.height * caption_baseline)};
    layer.motion = motion(track, {foot, {0.5, 1}});
  }
  out_.has_captions = true;
  return true;
}

std::optional<Resolver::Content> Resolver::add(const TextTrack& track, const Site& site) {
  TextLayer layer{visual(track, site, centre()), track.style,
                  curve(track.reveal, track.keyframes, &Keyframe::reveal)};
  // By its own stage, wherever its scene is nested.
  layer.style.max_width = track.style.wrap_width(out_.stage);
  if (!track.style.font.empty()) shared_.fonts.insert(track.style.font);
  if (track.text || !track.lid.empty()) {
    layer.lines.push_back({wording(track.lid, track.text, track.markup, site.place)});
  } else if (track.captions.empty()) {
    layer.lines = timed_lines(track, site.place);
  } else if (!take_captions(track, layer)) {
    return std::nullopt;
  }
  layer.spans = stack_lines(layer.lines);

  std::set<std::uint32_t> icons;
  for (const TextLayer::Line& line : layer.lines) {
    for (const TextRun& run : line.words.runs) {
      if (run.icon) icons.insert(*run.icon);
    }
  }
  layer.viewer = static_cast<std::uint32_t>(out_.viewers.size());
  for (const std::uint32_t icon : icons)
    out_.viewers.push_back({{{layer.window.within(site.open), layer.window.in}, icon}});
  return layer;
}

FillValues Resolver::values_of(const SceneTrack& track, const Place& place) {
  FillValues values;
  for (const auto& [name, given] : track.values) {
    FillValue& value = values[name];
    if (const auto* text = std::get_if<std::string>(&given)) {
      value.text = *text;
    } else if (const auto* words = std::get_if<Translatable>(&given)) {
      auto found = shared_.translate(words->lid, words->text, place / "values" / name / "lid");
      value = {found.plain(), std::move(found.language)};
    } else {
      const auto* number = std::get_if<double>(&given);
      append_value(number ? FlagValue(*number) : FlagValue(std::get<bool>(given)), value.text);
    }
  }
  return values;
}

}  // namespace flipbook::core
