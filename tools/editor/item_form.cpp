// The properties of a keyframe or a cue.
#include <algorithm>

#include "player/timeline/evaluate.hpp"
#include "tools/editor/form.hpp"
#include "tools/editor/operations/keys.hpp"

namespace flipbook::core::editor {
namespace {

// A channel that the keyframe leaves out shows, dimmed, what the others make of it there.
void item_rows(Form& form, Keyframe& key, const VisualTrack& visual, std::size_t track) {
  const Workbench& bench = form.bench;
  const Time time = bench.timing()(key.t);
  for (const KeyedNumber& keyed : keyed_numbers) {
    const auto* constant = std::get_if<0>(&keyed.in_track);
    const double passing = constant ? editing::curve_of(bench.scene().tracks[track], keyed.name,
                                                        visual.**constant, bench.timing())
                                          .at(time)
                                    : placed_at(bench, track, keyed, time);
    form.optional(key.*keyed.in_keyframe, editing::rounded(passing));
  }
  const Motion* motion = bench.resolved()->motion(track);
  const Vec2 anchor = motion ? placement_at(*motion, time).anchor : Vec2();
  form.optional(key.anchor, {editing::rounded(anchor.x), editing::rounded(anchor.y)});
}

void param_row(Form& form, FxKeyframe& key, const std::string& name, double otherwise,
               const ui::Range& range) {
  const bool is_loose = editing::find_named(key.loose_params, name) != nullptr;
  Named<ParamValue>& params = is_loose ? key.loose_params : key.params;
  const double* given = std::get_if<double>(editing::find_named(params, name));
  ParamValue value = given ? *given : otherwise;
  const ParamValue* kept = &value;
  const auto control = [&] {
    const ui::Dimmed dimmed(!given);
    return ui::number("", std::get<double>(value), range);
  };
  const auto reset = given ? std::function<void()>([&] { kept = nullptr; }) : nullptr;
  if (form.row({is_loose ? name : "params." + name, name, control, reset}))
    editing::set_param(params, name, kept);
}

void item_rows(Form& form, FxKeyframe& key, const FxTrack& /*fx*/, std::size_t track) {
  const auto* layer = form.bench.resolved()->layer_as<FxLayer>(track);
  const Time time = form.bench.timing()(key.t);
  const EffectLook* look = layer ? &layer->effect : nullptr;
  form.optional(key.opacity, look ? editing::rounded(look->opacity.at(time)) : 1);
  if (!look || !look->preset) return;
  const std::vector<PresetParam>& params = look->preset->params;
  for (std::size_t i = 0; i < params.size(); ++i) {
    if (params[i].type != PresetParam::Type::number) continue;
    const auto curve =
        std::ranges::find_if(look->animated, [&](const auto& each) { return each.first == i; });
    const double passing =
        curve == look->animated.end() ? look->params[i][0] : curve->second[0].at(time);
    param_row(form, key, params[i].name, editing::rounded(passing), param_range(params[i]));
  }
  form.stray_params("params.", *look->preset, key.params);
  form.stray_params("", *look->preset, key.loose_params);
}

void cue_rows(Form& form, Cue& cue, std::size_t track, std::size_t item) {
  Workbench& bench = form.bench;
  form.field(cue.t);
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
  const codec::Value owner = codec::Value{codec::track_shape(), &copy}.part();
  auto* cues = std::get_if<CueTrack>(&copy);
  const std::string_view list = cues ? "cues" : "keyframes";
  form.describe(owner.field(*std::ranges::find(owner.shape.fields, list, &codec::FieldInfo::name))
                    .part(item));
  editing::if_windowed(copy, [&](auto& kind) {
    auto& key = kind.keyframes[item];
    form.field(key.t);
    item_rows(form, key, kind, track);
    if (form.section("To the next keyframe")) ease_rows(form, key.ease);
  });
  if (cues) cue_rows(form, cues->cues[item], track, item);
  form.other_fields();
  if (!form.changed.empty())
    bench.edit("Set " + form.changed, [&](Scene& scene) { scene.tracks[track] = copy; });
}

}  // namespace flipbook::core::editor
