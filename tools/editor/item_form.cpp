// The properties of a keyframe or a cue.
#include <algorithm>

#include "tools/editor/form.hpp"
#include "tools/editor/operations/keys.hpp"

namespace flipbook::core::editor {
namespace {

auto number_control(const ui::Range& range) {
  return [range](double& value) { return ui::number("", value, range); };
}

// A channel that the keyframe leaves out shows, dimmed, what the others make of it there.
void item_rows(Form& form, Keyframe& key, const TimelineLayer* layer) {
  const Time time = form.bench.timing()(key.t);
  const auto passing = [&](Curve Motion::* curve) {
    return layer ? editing::rounded((motion_of(*layer)->*curve).at(time)) : 0;
  };
  for (const Channel& channel : motion_channels)
    form.optional(channel.name, channel.label, key.*channel.key, passing(channel.curve),
                  number_control(channel.range));
  form.optional("anchor", "Anchor", key.anchor,
                Vec2{passing(&Motion::anchor_u), passing(&Motion::anchor_v)}, Form::anchor_control);
}

void param_row(Form& form, FxKeyframe& key, const std::string& name, double otherwise,
               const ui::Range& range) {
  const auto is_it = [&](const auto& named) { return named.first == name; };
  const bool is_loose = std::ranges::any_of(key.loose_params, is_it);
  Named<double>& params = is_loose ? key.loose_params : key.params;
  const auto given = std::ranges::find_if(params, is_it);
  auto value = given == params.end() ? std::nullopt : std::optional(given->second);
  if (!form.optional(is_loose ? name : "params." + name, name, value, otherwise,
                     number_control(range)))
    return;
  if (!value) {
    params.erase(given);
  } else {
    (given == params.end() ? params.emplace_back(name, 0) : *given).second = *value;
  }
}

void item_rows(Form& form, FxKeyframe& key, const TimelineLayer* layer) {
  const Time time = form.bench.timing()(key.t);
  const EffectLook* look = layer ? &std::get<FxLayer>(layer->content).effect : nullptr;
  form.optional("opacity", "Opacity", key.opacity,
                look ? editing::rounded(look->opacity.at(time)) : 1, number_control(shares));
  if (!look || !look->preset) return;
  const std::vector<PresetParam>& params = look->preset->params;
  for (std::size_t i = 0; i < params.size(); ++i) {
    if (params[i].type != PresetParam::Type::number) continue;
    const auto curve =
        std::ranges::find_if(look->animated, [&](const auto& each) { return each.first == i; });
    const double passing =
        curve == look->animated.end() ? look->params[i][0] : curve->second.at(time);
    param_row(form, key, params[i].name, editing::rounded(passing), param_range(params[i]));
  }
  for (Named<double>* given : {&key.params, &key.loose_params}) {
    std::erase_if(*given, [&](const auto& named) {
      if (std::ranges::count(params, named.first, &PresetParam::name) > 0) return false;
      return form.row({(given == &key.params ? "params." : "") + named.first, named.first,
                       [] { return ui::button("Remove"); }});
    });
  }
}

void cue_rows(Form& form, Cue& cue, std::size_t track, std::size_t item) {
  Workbench& bench = form.bench;
  form.time("t", "Time", cue.t);
  form.row({"token", "Token", [&] {
              if (!ui::value_button("", cue.token)) return false;
              pick_token(bench, editing::TokenUse::cue, cue.token,
                         [&bench, track, item](const std::string& token) {
                           bench.edit("Set Token", [&](Scene& scene) {
                             std::get<CueTrack>(scene.tracks[track]).cues[item].token = token;
                           });
                         });
              return false;
            }});
}

}  // namespace

void item_form(Form& form, std::size_t track, std::size_t item) {
  Workbench& bench = form.bench;
  Track copy = bench.scene().tracks[track];
  std::visit(
      [&]<class Kind>(Kind& kind) {
        if constexpr (editing::Windowed<Kind>) {
          auto& key = kind.keyframes[item];
          form.time("t", "Time", key.t);
          item_rows(form, key, bench.resolved()->layer(track));
          if (Form::section("To the next keyframe")) ease_rows(form, key.ease);
        } else if constexpr (std::is_same_v<Kind, CueTrack>) {
          cue_rows(form, kind.cues[item], track, item);
        }
      },
      copy);
  if (!form.changed.empty())
    bench.edit("Set " + form.changed, [&](Scene& scene) { scene.tracks[track] = copy; });
}

}  // namespace flipbook::core::editor
