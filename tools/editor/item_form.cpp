// The properties of a keyframe or a cue.
#include <algorithm>

#include "player/timeline/evaluate.hpp"
#include "tools/editor/form.hpp"
#include "tools/editor/operations/keys.hpp"

namespace flipbook::core::editor {
namespace {

// A channel that the keyframe leaves out shows, dimmed, what the others make of it there.
template <class T>
void channel_row(Form& form, const Track& track, Time time, std::optional<T>& value,
                 const T& constant) {
  const std::string& channel = form.entry(&value).name;
  form.optional(
      value, std::get<T>(editing::value_at(track, channel, constant, time, form.bench.timing())));
}

void item_rows(Form& form, Keyframe& key, const VisualTrack& visual, std::size_t index) {
  const Workbench& bench = form.bench;
  const Track& track = bench.scene().tracks[index];
  const Time time = bench.timing()(key.t);
  for (const KeyedNumber& keyed : keyed_numbers) {
    const auto* constant = std::get_if<0>(&keyed.in_track);
    channel_row(
        form, track, time, key.*keyed.in_keyframe,
        constant ? visual.**constant : editing::rounded(placed_at(bench, index, keyed, time)));
  }
  const Motion* motion = bench.resolved()->motion(index);
  channel_row(form, track, time, key.anchor, motion ? placement_at(*motion, time).anchor : Vec2());
  channel_row(form, track, time, key.tint, visual.tint);
  channel_row(form, track, time, key.crop, visual.crop);
  if (const auto* text = std::get_if<TextTrack>(&track))
    channel_row(form, track, time, key.reveal, text->reveal);
  if (const auto* rect = std::get_if<RectTrack>(&track)) {
    channel_row(form, track, time, key.size, rect->size.value_or(as_vec2(bench.timeline().stage)));
    channel_row(form, track, time, key.color, rect->color);
    channel_row(form, track, time, key.radius, rect->radius);
  }
}

void param_row(Form& form, FxKeyframe& key, const PresetParam& param, editing::KeyValue value) {
  const std::string& name = param.name;
  const bool is_loose = editing::find_named(key.loose_params, name) != nullptr;
  Named<ParamValue>& params = is_loose ? key.loose_params : key.params;
  const ParamValue* given = editing::find_named(params, name);
  if (given) value = param_value(param, params);
  const editing::KeyValue* kept = &value;
  const auto control = [&] {
    const ui::Dimmed dimmed(!given);
    return Form::value_control(value, param_range(param));
  };
  const auto reset = given ? std::function<void()>([&] { kept = nullptr; }) : nullptr;
  if (form.row({is_loose ? name : "params." + name, name, control, reset}))
    editing::set_param(params, name, kept);
}

void item_rows(Form& form, FxKeyframe& key, const FxTrack& fx, std::size_t index) {
  const Workbench& bench = form.bench;
  const Track& track = bench.scene().tracks[index];
  const Time time = bench.timing()(key.t);
  channel_row(form, track, time, key.opacity, fx.opacity);
  const auto* layer = bench.resolved()->layer_as<FxLayer>(index);
  if (!layer) return;
  const Preset& preset = *layer->effect.preset;
  for (const PresetParam& param : preset.params) {
    const editing::KeyValue constant = param_value(param, fx.params);
    param_row(form, key, param,
              editing::value_at(track, param.name, constant, time, bench.timing()));
  }
  form.stray_params("params.", preset, key.params);
  form.stray_params("", preset, key.loose_params);
}

void item_rows(Form& form, VolumeKeyframe& key, const AudioTrack& /*audio*/,
               std::size_t /*index*/) {
  form.field(key.vol);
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
  form.condition(cue.when);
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
  std::visit(
      [&](auto& kind) {
        if constexpr (requires { kind.keyframes; }) {
          auto& key = kind.keyframes[item];
          form.field(key.t);
          item_rows(form, key, kind, track);
          if (form.section("To the next keyframe")) ease_rows(form, key.ease);
        }
      },
      copy);
  if (cues) cue_rows(form, cues->cues[item], track, item);
  form.other_fields();
  if (!form.changed.empty())
    bench.edit("Set " + form.changed, [&](Scene& scene) { scene.tracks[track] = copy; });
}

}  // namespace flipbook::core::editor
