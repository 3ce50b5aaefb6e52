// The properties of each kind of track.
#include <algorithm>

#include <fmt/format.h>

#include "tools/editor/commands.hpp"
#include "tools/editor/form.hpp"
#include "tools/editor/operations/keys.hpp"
#include "tools/editor/operations/retime.hpp"

namespace flipbook::core::editor {
namespace {

using editing::KeyValue, ui::Icon, ui::px;

class TrackForm {
 public:
  TrackForm(Form& form, std::size_t index) : form_(form), index_(index) {}

  void draw() {
    form_.describe(described());
    std::string id = track_id(track_);
    Form::Row name{"id", "Name",
                   [&] { return ui::text_field("", id, ui::Typed::when_done, "none"); }};
    // Few tracks have a condition, so its row comes on request.
    const bool has_condition = !track_condition(track_).empty() || form_.has_unfinished_condition();
    if (!has_condition) name.aside = [&] { return offer_condition(); };
    if (form_.row(name)) {
      bench_.edit("Rename", [&](Scene& scene) { editing::rename_track(scene, index_, id); });
      form_.changed.clear();
    }
    if (has_condition) std::visit([&](auto& kind) { form_.condition(kind.when); }, track_);
    std::visit([&](auto& kind) { rows(kind); }, track_);
    form_.other_fields();
    if (!form_.changed.empty())
      bench_.edit("Set " + form_.changed, [&](Scene& scene) { scene.tracks[index_] = track_; });
  }

 private:
  codec::Value described() { return codec::Value{codec::track_shape(), &track_}.part(); }

  bool offer_condition() {
    if (ui::small_button(Icon::fork, "when", "Give it a condition", ui::hue::faint))
      form_.begin_condition();
    return false;  // nothing has changed yet
  }

  void rows(SpriteTrack& sprite) {
    const bool is_clip = !sprite.clip.empty();
    source_row(sprite);
    window_rows(sprite);
    motion_rows(sprite);
    form_.section("Clip", is_clip);
    clock_rows(sprite);
    form_.field(sprite.sound);
    const auto* layer = bench_.resolved()->layer_as<SpriteLayer>(index_);
    size_rows(sprite, layer ? layer->size : Vec2());
    form_.fields(sprite.flip_x, sprite.flip_y);
    form_.optional(sprite.filter, layer ? layer->filter : Filter::linear);
    finish_rows(sprite);
  }

  void rows(SceneTrack& nest) {
    form_.name(nest.scene, bench_.catalog.scenes);
    window_rows(nest);
    motion_rows(nest);
    form_.section("Clock");
    clock_rows(nest);
    const auto* layer = bench_.resolved()->layer_as<SceneLayer>(index_);
    size_rows(nest, layer ? layer->size : Vec2());
    finish_rows(nest);
  }

  void rows(RectTrack& rect) {
    keyed_row(rect.size, as_vec2(bench_.timeline().stage));
    rect.gradient ? form_.omit(rect.color) : keyed_row(rect.color);
    keyed_row(rect.radius);
    window_rows(rect);
    motion_rows(rect);
    form_.section("Look");
    finish_rows(rect);
  }

  void rows(GroupTrack& group) {
    window_rows(group);
    motion_rows(group);
    form_.section("Look");
    finish_rows(group);
  }

  void source_row(SpriteTrack& sprite) {
    const editing::Catalog& catalog = bench_.catalog;
    const bool is_clip = !sprite.clip.empty();
    form_.omit(sprite.clip, sprite.image);
    form_.row({is_clip ? "clip" : "image", is_clip ? "Clip" : "Image", [&] {
                 if (!ui::begin_list("", is_clip ? sprite.clip : sprite.image)) return false;
                 const auto chosen = list_pictures(catalog, is_clip ? sprite.clip : sprite.image);
                 if (chosen)
                   std::tie(sprite.clip, sprite.image) = std::tie(chosen->clip, chosen->image);
                 ui::end_list();
                 return chosen.has_value();
               }});
  }

  void clock_rows(MediaTrack& media) {
    form_.choice("loop", "Loop", media.loop, {"Hold", "Loop", "Ping-pong"});
    form_.fields(media.speed, media.offset);
  }

  void size_rows(MediaTrack& media, Vec2 fitted) {
    form_.section("Look");
    if (form_.field(media.fit)) media.size.reset();
    if (form_.optional(media.size, fitted)) media.fit = Fit::none;
  }

  // What the form of every track with a picture ends with.
  void finish_rows(VisualTrack& visual) {
    form_.field(visual.blend);
    keyed_row(visual.scale_x);
    keyed_row(visual.scale_y);
    keyed_row(visual.tint);
    keyed_row(visual.crop);
    for (std::size_t i = 0; i < std::max<std::size_t>(visual.fx.size(), 1); ++i) {
      if (effect_rows(visual.fx, i)) break;
    }
    keyframe_list(visual.keyframes);
  }

  // Of one entry, or of the place for the first. Returns whether the list has changed.
  bool effect_rows(std::vector<Fx>& list, std::size_t i) {
    const std::string field = list.size() > 1 ? fmt::format("fx[{}]", i) : "fx";
    std::string preset = list.empty() ? "" : list[i].preset;
    const auto choose = [&] { return ui::choose("", preset, bench_.catalog.presets, "None"); };
    if (form_.row({field, "FX", choose})) {
      if (!list.empty()) list.erase(list.begin() + i);
      if (!preset.empty()) list.insert(list.begin() + i, Fx{preset});
      return true;
    }
    const TimelineLayer* layer = bench_.resolved()->layer(index_);
    const Finish* finish = layer ? layer->visual()->finish.get() : nullptr;
    // With a preset missing, the effects no longer stand where their entries do.
    if (!list.empty() && finish && finish->effects.size() == list.size())
      param_rows(field + ".params.", *finish->effects[i].preset, list[i]);
    return false;
  }

  void rows(TextTrack& text) {
    form_.omit(text.text, text.lid, text.captions);
    if (text.text || !text.lid.empty() || !text.captions.empty()) wording_rows(text);
    window_rows(text);
    motion_rows(text);
    style_rows(text.style);
    form_.section("Look");
    form_.field(text.markup);
    keyed_row(text.reveal);
    finish_rows(text);
    if (form_.section("Lines", !text.lines.empty())) line_list(text.lines);
  }

  void wording_rows(TextTrack& text) {
    if (text.captions.empty()) {
      std::string words = text.text.value_or("");
      if (form_.row(
              {"text", "Text", [&] { return ui::text_field("", words, ui::Typed::as_lines); }}))
        text.text = words;
      translation_note(words);
      if (form_.name(text.lid, bench_.catalog.lids, "None") && !text.text) text.text = "";
    }
    if (form_.name(text.captions, editing::clip_track_ids(bench_.scene()), "None")) {
      text.text = text.captions.empty() ? std::optional("Your text") : std::nullopt;
      text.lid.clear();
    }
  }

  void line_list(const std::vector<TimedLine>& lines) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const ui::Scope scope(fmt::format("lines[{}]", i));
      const Time time = bench_.timing()(lines[i].in);
      if (ui::list_item(lines[i].text.value_or(lines[i].lid), false, Icon::letter,
                        ui::clock_text(time)))
        bench_.transport.seek(time);
    }
  }

  // Or typing here would seem to do nothing.
  void translation_note(const std::string& authored) const {
    const auto* layer = bench_.resolved()->layer_as<TextLayer>(index_);
    if (!layer || layer->captioned || layer->lines.size() != 1) return;
    const Wording& shown = layer->lines[0].words;
    const std::string typed = shown.reads_flags ? parse_markup(authored).text : authored;
    if (shown.text != typed && form_.changed.empty())
      ui::paragraph(
          fmt::format("The preview shows its string in \"{}\" instead.", bench_.language()),
          ui::hue::faint, ui::context().small);
  }

  void style_rows(TextStyle& style) {
    form_.section("Style");
    form_.name(style.font, bench_.catalog.fonts, "DejaVu Sans");
    form_.fields(style.size, style.color);
    // As they lie, which is not the order of Align.
    const auto swapped = [](int side) { return side < 2 ? 1 - side : side; };
    if (int side = swapped(static_cast<int>(style.align));
        form_.choice("style.align", "Align", side, {"Left", "Centre", "Right"}))
      style.align = static_cast<Align>(swapped(side));
    form_.field(style.bold);
    form_.optional(style.weight, style.wanted_weight());
    form_.fields(style.italic, style.underline, style.strike, style.line_height,
                 style.letter_spacing);
    form_.optional(style.max_width, 0.9 * bench_.timeline().stage.width);
    form_.fields(style.outline_width, style.outline_color);
    if (bool on = style.shadow.has_value();
        form_.row({"style.shadow", "Shadow", [&] { return ui::check("", on); }})) {
      style.shadow = on ? std::optional(TextShadow()) : std::nullopt;
      form_.describe(described());
    }
    if (auto& shadow = style.shadow)
      form_.fields(shadow->x, shadow->y, shadow->blur, shadow->color);
  }

  void rows(FxTrack& fx) {
    const bool is_new_preset = form_.name(fx.preset, bench_.catalog.presets);
    if (is_new_preset) editing::clear_params(fx);
    window_rows(fx);
    form_.optional(fx.z, 0.0);
    form_.section("Effect");
    keyed_row(fx.opacity);
    const auto* layer = bench_.resolved()->layer_as<FxLayer>(index_);
    if (layer && !is_new_preset) param_rows("params.", *layer->effect.preset, fx);
    keyframe_list(fx.keyframes);
  }

  // Only an FX track's keyframes are on a lane, so an entry of a list shows what has none.
  void param_rows(const std::string& prefix, const Preset& preset, Fx& fx) {
    const bool has_lane = std::holds_alternative<FxTrack>(track_);
    for (const PresetParam& param : preset.params) {
      const auto keys_it = [&](FxKeyframe& key) {
        return editing::find_named(key.params, param.name) ||
               editing::find_named(key.loose_params, param.name);
      };
      if (!has_lane && std::ranges::any_of(fx.keyframes, keys_it)) continue;
      KeyValue value = param_value(param, fx.params);
      const std::string field = prefix + param.name;
      bool removed = false;
      Form::Row row{.field = field, .label = param.name, .help = param.doc};
      if (editing::find_named(fx.params, param.name)) row.reset = [&] { removed = true; };
      row.control = [&] { return Form::value_control(value, param_range(param)); };
      const bool edited =
          has_lane ? channel_row(row, param.name, value, param_range(param)) : form_.row(row);
      if (removed || edited) editing::set_param(fx.params, param.name, removed ? nullptr : &value);
    }
    form_.stray_params(prefix, preset, fx.params);
  }

  void rows(AudioTrack& audio) {
    form_.name(audio.src, bench_.catalog.sounds);
    form_.fields(audio.at, audio.trim_start);
    form_.optional(audio.trim_end, bench_.timing().sound_length(audio));
    form_.field(audio.loop);
    form_.section("Mix");
    keyed_row(audio.vol);
    form_.fields(audio.fade_in, audio.fade_out, audio.duck_under_voice);
    form_.optional(audio.bus, Bus::music);
    form_.field(audio.muted);
    const std::vector<editing::Overlap> overlaps =
        editing::overlaps(bench_.scene(), index_, bench_.timing());
    if (form_.section("Overlaps", !overlaps.empty())) {
      for (const editing::Overlap& overlap : overlaps) crossfade_row(overlap);
    }
    keyframe_list(audio.keyframes);
  }

  void crossfade_row(const editing::Overlap& overlap) {
    const std::vector<Track>& tracks = bench_.scene().tracks;
    const std::size_t other = overlap.earlier == index_ ? overlap.later : overlap.earlier;
    const bool done = std::get<AudioTrack>(tracks[overlap.earlier]).fade_out == overlap.length &&
                      std::get<AudioTrack>(tracks[overlap.later]).fade_in == overlap.length;
    const ui::Scope scope(fmt::format("tracks[{}]", other));
    const std::string tip =
        fmt::format("Fade {} out and {} in, over their overlap",
                    track_name(tracks[overlap.earlier]), track_name(tracks[overlap.later]));
    if (ui::button("Crossfade",
                   {.icon = done ? Icon::tick : Icon::cross, .tip = tip, .enabled = !done}))
      bench_.edit("Crossfade", [&](Scene& scene) { editing::crossfade(scene, overlap); });
    const ImRect button = ui::last_item();
    ui::draw_text(
        {button.GetTR() + px(8, 0),
         {button.Min.x + ImGui::GetContentRegionAvail().x, button.Max.y}},
        fmt::format("{:.0f} ms with {}", to_ms(overlap.length), track_name(tracks[other])),
        ui::hue::dim);
  }

  void rows(const CueTrack& cues) {
    if (!form_.section("Cues")) return;
    item_list([&](std::size_t i) { return cues.cues[i].token; }, Icon::bolt, {});
    if (ui::button("Add cue", {.icon = Icon::add, .tip = "At the playhead (K)"}))
      add_item(bench_, index_, now_);
  }

  void window_rows(auto& kind) {
    form_.field(kind.in);
    form_.optional(kind.out, {"end"});
  }

  // The diamond at a row's right.
  bool key_button(std::string_view channel, const std::function<void()>& set) {
    const bool on_key = editing::key_at(track_, channel, now_, bench_.timing()).has_value();
    if (!ui::small_button(on_key ? Icon::key : Icon::key_off, "key",
                          on_key ? "Remove its key at the playhead" : "Set a key at the playhead",
                          editing::is_animated(track_, channel) ? ui::hue::key : ui::hue::faint)) {
      return false;
    }
    on_key ? editing::remove_key(track_, channel, now_, bench_.timing()) : set();
    return true;
  }

  // An animated channel shows its value at the playhead, and a change sets a key there. Returns
  // whether `constant`, which applies when it is not animated, has changed.
  bool channel_row(Form::Row row, std::string_view channel, KeyValue& constant,
                   const ui::Range& range) {
    const bool animated = editing::is_animated(track_, channel);
    KeyValue value = editing::value_at(track_, channel, constant, now_, bench_.timing());
    const auto set_key = [&] { editing::set_key(track_, channel, now_, value, bench_.timing()); };
    bool edited = false;
    row.control = [&] { return edited = Form::value_control(value, range); };
    row.aside = [&] { return key_button(channel, set_key); };
    form_.row(row);
    if (edited && animated) set_key();
    if (edited && !animated) constant = value;
    return edited && !animated;
  }

  template <class T>
  void keyed_row(T& constant) {
    const Form::Entry& known = form_.entry(&constant);
    if (KeyValue value = constant;
        channel_row({known.name, known.label}, known.name, value, known.range))
      constant = std::get<T>(value);
  }

  template <class T>
  void keyed_row(std::optional<T>& given, T otherwise) {
    const Form::Entry& known = form_.entry(&given);
    Form::Row row{known.name, known.label};
    if (given) row.reset = [&] { given.reset(); };
    if (KeyValue value = given.value_or(otherwise);
        channel_row(row, known.name, value, known.range))
      given = std::get<T>(value);
  }

  void motion_rows(VisualTrack& visual) {
    const Motion* motion = bench_.resolved()->motion(index_);
    form_.section("Transform");
    for (const KeyedNumber& keyed : keyed_numbers) {
      if (keyed.in_keyframe == &Keyframe::scale_x || keyed.in_keyframe == &Keyframe::scale_y)
        continue;  // these are wanted less often, and come with its look
      if (const auto* constant = std::get_if<0>(&keyed.in_track)) {
        keyed_row(visual.**constant);
      } else {
        keyed_row(visual.*std::get<1>(keyed.in_track),
                  editing::rounded(placed_at(bench_, index_, keyed, now_)));
      }
    }

    Vec2 anchor = motion ? Vec2{motion->anchor_u.at(now_), motion->anchor_v.at(now_)}
                         : visual.anchor.value_or(Vec2{0.5, 0.5});
    const auto set_key = [&] { editing::set_key(track_, "anchor", now_, anchor, bench_.timing()); };
    const auto edit_anchor = [&] {
      if (!Form::anchor_control(form_.entry(&visual.anchor).value.shape.inner(), anchor))
        return false;
      editing::is_animated(track_, "anchor") ? set_key() : void(visual.anchor = anchor);
      return true;
    };
    form_.row(
        {"anchor", "Anchor", edit_anchor, nullptr, [&] { return key_button("anchor", set_key); }});
    form_.field(visual.z);
    const TimelineLayer* layer = bench_.resolved()->layer(index_);
    if (bench_.scene().camera || visual.parallax)
      form_.optional(visual.parallax, layer ? layer->visual()->parallax : 1);
    form_.omit(visual.parallax);
  }

  void item_list(const std::function<std::string(std::size_t)>& name, Icon icon,
                 const std::function<void(std::size_t)>& decorate) {
    const std::vector<Time> times = editing::item_times(track_, bench_.timing());
    std::multimap<Time, std::size_t> in_order;
    for (std::size_t i = 0; i < times.size(); ++i) in_order.emplace(times[i], i);
    for (const auto& [time, i] : in_order) {
      const ui::Scope scope(fmt::format("items[{}]", i));
      if (ui::list_item(name(i), false, icon, ui::clock_text(time))) {
        bench_.selection.item = i;
        bench_.transport.seek(time);
      }
      ui::mark("");
      if (decorate) decorate(i);
    }
  }

  template <class Key>
  void keyframe_list(const std::vector<Key>& keys) {
    if (!form_.section("Keyframes", !keys.empty())) return;
    const auto name = [&](std::size_t i) {
      return fmt::to_string(fmt::join(editing::channels_of(track_, i), ", "));
    };
    item_list(name, Icon::blank, [&](std::size_t i) {
      const ImVec2 corner = ui::last_item().Min;
      if (ImGui::IsItemVisible())
        draw_ease(keys[i].ease, {corner + px(4, 6), corner + px(21, 18)}, ui::hue::key);
    });
  }

  Form& form_;
  std::size_t index_;
  Workbench& bench_ = form_.bench;
  Track track_ = bench_.scene().tracks[index_];  // the copy that the controls change
  Time now_ = bench_.playhead();
};

}  // namespace

void track_form(Form& form, std::size_t track) {
  TrackForm(form, track).draw();
}

}  // namespace flipbook::core::editor
