// The properties of each kind of track.
#include <algorithm>

#include <fmt/core.h>

#include "tools/editor/commands.hpp"
#include "tools/editor/form.hpp"
#include "tools/editor/operations/keys.hpp"
#include "tools/editor/operations/retime.hpp"

namespace flipbook::core::editor {
namespace {

using ui::Icon, ui::px;

ParamValue usual_value(const PresetParam& param) {
  const auto [x, y, z, w] = param.initial;
  const auto byte = [](float part) { return static_cast<std::uint8_t>(IM_F32_TO_INT8_SAT(part)); };
  if (param.type == PresetParam::Type::color) return Color{byte(x), byte(y), byte(z), byte(w)};
  if (param.type == PresetParam::Type::point) return Vec2{editing::rounded(x), editing::rounded(y)};
  return editing::rounded(x);
}

class TrackForm {
 public:
  TrackForm(Form& form, std::size_t index) : form_(form), index_(index) {}

  void draw() {
    std::string id = track_id(track_);
    if (form_.row(
            {"id", "Name", [&] { return ui::text_field("", id, ui::Typed::when_done, "none"); }})) {
      bench_.edit("Rename", [&](Scene& scene) { editing::rename_track(scene, index_, id); });
      form_.changed.clear();
    }
    std::visit([&](auto& kind) { rows(kind); }, track_);
    if (!form_.changed.empty())
      bench_.edit("Set " + form_.changed, [&](Scene& scene) { scene.tracks[index_] = track_; });
  }

 private:
  void rows(SpriteTrack& sprite) {
    const bool is_clip = !sprite.clip.empty();
    source_row(sprite);
    window_rows(sprite);
    if (Form::section("Transform")) motion_rows(sprite);
    if (is_clip && Form::section("Clip")) {
      form_.choice("loop", "Loop", sprite.loop, {"Hold", "Loop", "Ping-pong"});
      form_.number("speed", "Speed", sprite.speed, {-1000, 1000, 0.01, "%.3f×"});
      form_.length("offset", "Offset", sprite.offset);
    }
    if (Form::section("Look")) look_rows(sprite);
    keyframe_list(sprite.keyframes);
  }

  void source_row(SpriteTrack& sprite) {
    const editing::Catalog& catalog = bench_.catalog;
    const bool is_clip = !sprite.clip.empty();
    form_.row({is_clip ? "clip" : "image", is_clip ? "Clip" : "Image", [&] {
                 if (!ui::begin_list("", is_clip ? sprite.clip : sprite.image)) return false;
                 const auto chosen = list_pictures(catalog, is_clip ? sprite.clip : sprite.image);
                 if (chosen)
                   std::tie(sprite.clip, sprite.image) = std::tie(chosen->clip, chosen->image);
                 ui::end_list();
                 return chosen.has_value();
               }});
  }

  void look_rows(SpriteTrack& sprite) {
    if (form_.choice("fit", "Fit", sprite.fit, {"None", "Contain", "Cover"})) sprite.size.reset();
    const auto* layer = bench_.resolved()->layer_as<SpriteLayer>(index_);
    const auto size = [](Vec2& value) {
      return Form::pair_control(value, {0, max_coordinate, 1, "%.1f"});
    };
    if (form_.optional("size", "Size", sprite.size, layer ? layer->size : Vec2(), size))
      sprite.fit = Fit::none;
    form_.flag("flipX", "Flip X", sprite.flip_x);
    form_.flag("flipY", "Flip Y", sprite.flip_y);
    form_.optional(
        "filter", "Filter", sprite.filter, layer ? layer->filter : Filter::linear,
        [](Filter& filter) { return Form::choice_control(filter, {"Linear", "Nearest"}); });
    const std::vector<std::string> blends{"normal", "add", "multiply", "screen"};
    if (std::string blend = blends[static_cast<int>(sprite.blend)];
        form_.name("blend", "Blend", blend, blends))
      sprite.blend = static_cast<Blend>(std::ranges::find(blends, blend) - blends.begin());
    if (std::string preset = sprite.fx ? sprite.fx->preset : "";
        form_.name("fx", "FX", preset, bench_.catalog.presets, "None")) {
      sprite.fx = preset.empty() ? std::nullopt : std::optional(SpriteFx{preset});
    } else if (sprite.fx && layer && layer->effect.preset) {
      param_rows("fx.params.", *layer->effect.preset, sprite.fx->params);
    }
  }

  void rows(TextTrack& text) {
    if (text.captions.empty()) {
      std::string words = text.text.value_or("");
      if (form_.row(
              {"text", "Text", [&] { return ui::text_field("", words, ui::Typed::as_lines); }}))
        text.text = words;
      translation_note(words);
      if (form_.name("lid", "String id", text.lid, bench_.catalog.lids, "None") && !text.text)
        text.text = "";
    }
    if (form_.name("captions", "Captions of", text.captions,
                   editing::clip_track_ids(bench_.scene()), "None")) {
      text.text = text.captions.empty() ? std::optional("Your text") : std::nullopt;
      text.lid.clear();
    }
    window_rows(text);
    if (Form::section("Transform")) motion_rows(text);
    if (Form::section("Style")) style_rows(text.style);
    keyframe_list(text.keyframes);
  }

  // Or typing here would seem to do nothing.
  void translation_note(const std::string& authored) const {
    const auto* layer = bench_.resolved()->layer_as<TextLayer>(index_);
    const auto* shown = layer ? std::get_if<std::string>(&layer->content) : nullptr;
    if (shown && *shown != authored && form_.changed.empty())
      ui::paragraph(
          fmt::format("The preview shows its string in \"{}\" instead.", bench_.language()),
          ui::hue::faint, ui::context().small);
  }

  void style_rows(TextStyle& style) {
    form_.name("style.font", "Font", style.font, bench_.catalog.fonts, "DejaVu Sans");
    form_.number("style.size", "Size", style.size, {1, 4096, 0.5, "%.1f px"});
    form_.color("style.color", "Colour", style.color);
    // As they lie, which is not the order of Align.
    const auto swapped = [](int side) { return side < 2 ? 1 - side : side; };
    if (int side = swapped(static_cast<int>(style.align));
        form_.choice("style.align", "Align", side, {"Left", "Centre", "Right"}))
      style.align = static_cast<Align>(swapped(side));
    form_.flag("style.bold", "Bold", style.bold);
    form_.optional("style.weight", "Weight", style.weight, style.wanted_weight(),
                   [](double& weight) { return ui::number("", weight, {1, 1000, 2, "%.0f"}); });
    form_.flag("style.italic", "Italic", style.italic);
    form_.flag("style.underline", "Underline", style.underline);
    form_.flag("style.strike", "Strike", style.strike);
    form_.number("style.lineHeight", "Line height", style.line_height, {0.1, 10, 0.005, "%.3f×"});
    form_.number("style.letterSpacing", "Spacing", style.letter_spacing,
                 {-1000, 1000, 0.1, "%.2f px"});
    form_.optional(
        "style.maxWidth", "Wrap at", style.max_width, 0.9 * bench_.timeline().stage.width,
        [](double& width) { return ui::number("", width, {1, max_coordinate, 1, "%.1f px"}); });
    form_.number("style.outlineWidth", "Outline", style.outline_width, {0, 250, 0.1, "%.2f px"});
    form_.color("style.outlineColor", "  Colour", style.outline_color);
    if (bool has_shadow = style.shadow.has_value();
        form_.flag("style.shadow", "Shadow", has_shadow))
      style.shadow = has_shadow ? std::optional(TextShadow()) : std::nullopt;
    if (!style.shadow) return;
    form_.number("style.shadow.x", "  X", style.shadow->x, {-1000, 1000, 0.1, "%.2f px"});
    form_.number("style.shadow.y", "  Y", style.shadow->y, {-1000, 1000, 0.1, "%.2f px"});
    form_.number("style.shadow.blur", "  Blur", style.shadow->blur, {0, 250, 0.1, "%.2f px"});
    form_.color("style.shadow.color", "  Colour", style.shadow->color);
  }

  void rows(FxTrack& fx) {
    const bool is_new_preset = form_.name("preset", "Preset", fx.preset, bench_.catalog.presets);
    if (is_new_preset) editing::clear_params(fx);
    window_rows(fx);
    form_.optional("z", "Z", fx.z, 0.0, [&](double& z) {
      return ui::number("", z,
                        {-max_coordinate, max_coordinate, 0.05, fx.z ? "%.2f" : "above all"});
    });
    if (Form::section("Effect")) {
      if (double opacity = fx.opacity;
          channel_row({"opacity", "Opacity"}, "opacity", opacity, shares))
        fx.opacity = opacity;
      const auto* layer = bench_.resolved()->layer_as<FxLayer>(index_);
      if (layer && layer->effect.preset && !is_new_preset)
        param_rows("params.", *layer->effect.preset, fx.params);
    }
    keyframe_list(fx.keyframes);
  }

  void param_rows(const std::string& prefix, const Preset& preset, Named<ParamValue>& params) {
    for (const PresetParam& param : preset.params) {
      const auto is_it = [&](const auto& named) { return named.first == param.name; };
      const auto given = std::ranges::find_if(params, is_it);
      ParamValue value = usual_value(param);
      if (given != params.end() && given->second.index() == value.index()) value = given->second;
      const std::string field = prefix + param.name;
      bool removed = false;
      Form::Row row{.field = field, .label = param.name, .help = param.doc};
      if (given != params.end()) row.reset = [&] { removed = true; };
      row.control = [&] {
        if (auto* color = std::get_if<Color>(&value)) return ui::color("", *color);
        if (auto* point = std::get_if<Vec2>(&value))
          return Form::pair_control(*point, param_range(param));
        return ui::number("", std::get<double>(value), param_range(param));
      };
      const bool can_animate =
          std::holds_alternative<FxTrack>(track_) && std::holds_alternative<double>(value);
      const bool edited =
          can_animate ? channel_row(row, param.name, std::get<double>(value), param_range(param))
                      : form_.row(row);
      if (removed) {
        params.erase(given);
      } else if (edited) {
        (given == params.end() ? params.emplace_back(param.name, value) : *given).second = value;
      }
    }
    // One that the preset lacks can only be taken out.
    std::erase_if(params, [&](const auto& named) {
      if (std::ranges::count(preset.params, named.first, &PresetParam::name) > 0) return false;
      return form_.row({prefix + named.first, named.first, [] { return ui::button("Remove"); }});
    });
  }

  void rows(AudioTrack& audio) {
    form_.name("src", "Sound", audio.src, bench_.catalog.sounds);
    form_.time("at", "At", audio.at);
    form_.length("trimStart", "Trim start", audio.trim_start);
    form_.optional("trimEnd", "Trim end", audio.trim_end, bench_.timing().sound_length(audio),
                   Form::length_control);
    form_.flag("loop", "Loop", audio.loop);
    if (Form::section("Mix")) {
      form_.number("vol", "Volume", audio.vol, {0, max_volume, 0.005});
      form_.length("fadeIn", "Fade in", audio.fade_in);
      form_.length("fadeOut", "Fade out", audio.fade_out);
      form_.optional("bus", "Bus", audio.bus, Bus::music, [](Bus& bus) {
        return Form::choice_control(bus, {"Music", "Effects", "Voice"});
      });
      form_.flag("muted", "Muted", audio.muted);
    }
    const std::vector<editing::Overlap> overlaps =
        editing::overlaps(bench_.scene(), index_, bench_.timing());
    if (overlaps.empty() || !Form::section("Overlaps")) return;
    for (const editing::Overlap& overlap : overlaps) crossfade_row(overlap);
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
    if (!Form::section("Cues")) return;
    item_list([&](std::size_t i) { return cues.cues[i].token; }, Icon::bolt, {});
    if (ui::button("Add cue", {.icon = Icon::add, .tip = "At the playhead (K)"}))
      add_item(bench_, index_, now_);
  }

  template <class Kind>
  void window_rows(Kind& kind) {
    form_.time("in", "In", kind.in);
    form_.optional("out", "Out", kind.out, TimePoint{"end"},
                   [&](TimePoint& point) { return form_.time_control(point); });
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
  bool channel_row(Form::Row row, std::string_view channel, double& constant,
                   const ui::Range& range) {
    const bool animated = editing::is_animated(track_, channel);
    double value =
        std::clamp(editing::curve_of(track_, channel, constant, bench_.timing()).at(now_),
                   range.min, range.max);
    const auto set_key = [&] {
      editing::set_key(track_, channel, now_, editing::rounded(value), bench_.timing());
    };
    bool edited = false;
    row.control = [&] { return edited = ui::number("", value, range); };
    row.aside = [&] { return key_button(channel, set_key); };
    form_.row(row);
    if (edited && animated) set_key();
    if (edited && !animated) constant = value;
    return edited && !animated;
  }

  void motion_rows(VisualTrack& visual) {
    const TimelineLayer* layer = bench_.resolved()->layer(index_);
    const Motion* motion = layer ? motion_of(*layer) : nullptr;
    const auto place_row = [&](const Channel& channel, std::optional<double>& given) {
      double value = given.value_or(motion ? (motion->*channel.curve).at(now_) : 0);
      Form::Row row{channel.name, channel.label};
      if (given) row.reset = [&] { given.reset(); };
      if (channel_row(row, channel.name, value, channel.range)) given = value;
    };
    const auto& [x, y, scale, rot, alpha] = motion_channels;
    place_row(x, visual.x);
    place_row(y, visual.y);
    for (const auto& [channel, value] :
         {std::pair(&scale, &visual.scale), {&rot, &visual.rot}, {&alpha, &visual.alpha}})
      channel_row({channel->name, channel->label}, channel->name, *value, channel->range);

    Vec2 anchor = motion ? Vec2{motion->anchor_u.at(now_), motion->anchor_v.at(now_)}
                         : visual.anchor.value_or(Vec2{0.5, 0.5});
    const auto set_key = [&] { editing::set_anchor_key(track_, now_, anchor, bench_.timing()); };
    const auto edit_anchor = [&] {
      if (!Form::anchor_control(anchor)) return false;
      editing::is_animated(track_, "anchor") ? set_key() : void(visual.anchor = anchor);
      return true;
    };
    form_.row(
        {"anchor", "Anchor", edit_anchor, nullptr, [&] { return key_button("anchor", set_key); }});
    form_.number("z", "Z", visual.z, {-max_coordinate, max_coordinate, 0.05, "%.2f"});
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
    if (keys.empty() || !Form::section("Keyframes")) return;
    const auto name = [&](std::size_t i) {
      std::string names;
      for (const std::string& channel : editing::channels_of(track_, i))
        names += (names.empty() ? "" : ", ") + channel;
      return names;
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
