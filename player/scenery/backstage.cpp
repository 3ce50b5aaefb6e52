#include "player/scenery/backstage.hpp"

#include <array>
#include <cmath>

#include "formats/base/sort.hpp"
#include "player/cutscene/likeness.hpp"
#include "player/timeline/curve.hpp"

namespace flipbook::core {
namespace {

constexpr Time emote_pop = std::chrono::milliseconds(160);

// Any other emote shows its name.
constexpr std::array<std::pair<std::string_view, std::string_view>, 14> emote_signs{
    {{"exclamation", "!"},
     {"exclaim", "!"},
     {"surprise", "!"},
     {"alert", "!"},
     {"question", "?"},
     {"heart", "♥"},
     {"love", "♥"},
     {"music", "♪"},
     {"note", "♪"},
     {"silence", "…"},
     {"dots", "…"},
     {"sleep", "Zz"},
     {"anger", "#!"},
     {"idea", "☀"}}};

constexpr std::array<Color, 6> figure_colors{{{226, 110, 96},
                                              {92, 160, 232},
                                              {108, 190, 128},
                                              {228, 170, 76},
                                              {170, 128, 220},
                                              {84, 190, 190}}};

// The best that the costume has: walk_up before walk, a walk for a run, and else anything.
std::optional<std::uint32_t> clip_for(const Costume& costume, const ActorState& actor) {
  const std::string_view wanted = actor.animation;
  for (const std::string_view animation : {wanted, wanted == "run" ? "walk" : wanted, {"idle"}}) {
    const std::string turned =
        std::string(animation) + '_' + facing_names[static_cast<std::size_t>(actor.facing)];
    for (const std::string_view name : {std::string_view(turned), animation}) {
      if (const auto found = costume.clips.find(name); found != costume.clips.end())
        return found->second;
    }
  }
  return costume.clips.empty() ? std::nullopt : std::optional(costume.clips.begin()->second);
}

}  // namespace

// From the world to the list's stage.
struct Backstage::View {
  Vec2 origin;
  double zoom = 1;
  double unit = 1;

  Vec2 place(Vec3 at) const { return {origin.x + at.x * zoom, origin.y + at.y * zoom}; }
};

void Backstage::draw(const ScriptRunner& runner, const CutsceneLook& look, DrawList& out) {
  const StageState& stage = runner.state().stage;
  const Vec2 whole = as_vec2(out.stage);
  const auto cover = [&](const Veil& veil) {
    if (look.show_fades && veil.amount > 0)
      out.items.emplace_back(RectItem{whole, {.anchor = {0, 0}, .alpha = veil.amount}, veil.color});
  };
  if (runner.script().stand_ins) {
    out.background = black;
    draw_stand_ins(runner, out);
    cover(stage.fade);
  } else {
    // As the background, a fade also covers the game's picture around the stage.
    const double amount = look.show_fades ? stage.fade.amount : 0;
    out.background = stage.fade.color;
    out.background.a = static_cast<std::uint8_t>(std::lround(out.background.a * amount));
  }
  cover(stage.flash);
  if (!look.show_bars || stage.letterbox <= 0) return;
  const Vec2 bar{whole.x,
                 std::round(stage.letterbox * whole.y / runner.script().timeline.stage.height)};
  out.items.emplace_back(RectItem{bar, {{0, 0}, {0, 0}}, black});
  out.items.emplace_back(RectItem{bar, {{0, whole.y}, {0, 1}}, black});
}

void Backstage::draw_stand_ins(const ScriptRunner& runner, DrawList& out) {
  const Script& script = runner.script();
  const StageState& stage = runner.state().stage;
  const Time now = runner.state().clock;
  const double fit = 1.0 * out.stage.height / script.timeline.stage.height;
  const double zoom = stage.camera.zoom * fit;
  const View view{{out.stage.width / 2.0 - stage.camera.at.x * zoom - stage.shake.x * fit,
                   out.stage.height / 2.0 - stage.camera.at.y * zoom - stage.shake.y * fit},
                  zoom,
                  scenery_unit(out.stage)};
  const auto add_sprite = [&](std::uint32_t index, Time clock, const Placement& placement) {
    const Sequence& sequence = script.timeline.sequences[index];
    out.items.emplace_back(SpriteItem{.sequence = index,
                                      .frame = locate(sequence, Loop::repeat, clock).frame,
                                      .size = as_vec2(sequence.size),
                                      .placement = placement,
                                      .filter = out.pixel_art ? Filter::nearest : Filter::linear,
                                      .viewer = script_viewer});
    return placement.position.y - placement.anchor.y * sequence.size.height * placement.scale;
  };
  if (script.backdrop) add_sprite(*script.backdrop, {}, {view.origin, {0, 0}, zoom});

  name_style_ = {.size = std::round(22 * view.unit) + 2,
                 .outline_width = std::max(1.0, 2 * view.unit)};
  emote_style_ = {.size = std::round(36 * view.unit), .color = {30, 32, 44, 255}, .bold = true};
  standing_.clear();
  for (const Actors::value_type& entry : stage.actors) {
    if (entry.second.visible) standing_.push_back({&entry});
  }
  heap_sort(standing_, std::ranges::less(),
            [](const Standing& one) { return std::tie(one.entry->second.at.y, one.entry->first); });
  for (auto& [entry, head] : standing_) {
    const auto& [name, actor] = *entry;
    head = view.place(actor.at);
    // One that was spawned wears the costume of its prefab, unless it has its own.
    auto costume = script.costumes.find(name);
    if (costume == script.costumes.end()) costume = script.costumes.find(actor.prefab);
    const auto clip =
        costume == script.costumes.end() ? std::nullopt : clip_for(costume->second, actor);
    if (!clip) {
      head.y = draw_figure(name, actor, view, out);
      continue;
    }
    const StandIn& stand_in = *costume->second.stand_in;
    head.y = add_sprite(
        *clip, now - actor.animation_start,
        {head, stand_in.anchor.value_or(Vec2{0.5, 0.5}), zoom * stand_in.scale, 0, actor.opacity});
  }
  for (const auto& [entry, head] : standing_) {
    const ActorState& actor = entry->second;
    if (!actor.emote.empty()) draw_emote(actor, head, now - actor.emote_start, view.unit, out);
  }
}

// For an actor with no clips: a counter that shows which way it faces. Gives the y of its top.
double Backstage::draw_figure(const std::string& name, const ActorState& actor, const View& view,
                              DrawList& out) const {
  const Vec2 at = view.place(actor.at);
  const double radius = 32 * view.unit * view.zoom;
  const auto disc = [&](Vec2 centre, double r, Color fill, double rim) {
    out.items.emplace_back(PanelItem{
        {centre.x - r, centre.y - r}, {2 * r, 2 * r}, r, fill, rim, white, 0, actor.opacity});
  };
  constexpr std::array<Vec2, 4> ahead{{{0, 1}, {0, -1}, {-1, 0}, {1, 0}}};
  const Vec2 eye = ahead[static_cast<std::size_t>(actor.facing)];
  disc(at, radius, figure_colors[fingerprint_of(name) % figure_colors.size()], radius / 12);
  disc({at.x + eye.x * radius / 2, at.y + eye.y * radius / 2}, radius / 5, white, 0);
  out.items.emplace_back(TextItem{
      name,
      "en",
      &name_style_,
      {.position = {at.x, at.y + radius * 1.1}, .anchor = {0.5, 0}, .alpha = actor.opacity}});
  return at.y - radius;
}

void Backstage::draw_emote(const ActorState& actor, Vec2 head, Time shown_for, double unit,
                           DrawList& out) const {
  const auto* known =
      std::ranges::find(emote_signs, actor.emote, &decltype(emote_signs)::value_type::first);
  const std::string_view sign = known == emote_signs.end() ? actor.emote : known->second;
  const auto letters = std::ranges::count_if(sign, [](char c) { return (c & 0xc0) != 0x80; });
  const double risen =
      apply_ease({Ease::Curve::back, Ease::Side::out},
                 std::clamp(to_seconds(shown_for) / to_seconds(emote_pop), 0.0, 1.0));
  const Vec2 size{(30 + 24.0 * static_cast<double>(letters)) * unit, 54 * unit};
  const Vec2 centre{std::round(head.x), std::round(head.y - size.y / 2 - 14 * unit * risen)};
  out.items.emplace_back(PanelItem{{centre.x - size.x / 2, centre.y - size.y / 2},
                                   size,
                                   18 * unit,
                                   white,
                                   3 * unit,
                                   emote_style_.color,
                                   8 * unit});
  out.items.emplace_back(TextItem{sign, "en", &emote_style_, {centre}});
}

}  // namespace flipbook::core
