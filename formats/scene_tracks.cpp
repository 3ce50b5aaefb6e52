// The fields of each kind of track.
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/record.hpp"
#include "formats/scene_codecs.hpp"

namespace flipbook::core::codec {
namespace {

// A track's table starts with the fields that every kind has.
template <class T>
Codec<T> track_record(const char* kind, const Fields<T>& own) {
  const Presence presence =
      std::is_same_v<T, SpriteTrack> ? Presence::optional : Presence::required;
  const Fields<T> shared{
      tag("kind", kind, nullptr, presence),
      {"id", &T::id, text(), "A name for markers, captions and messages to use."},
      {"when", &T::when, expression(), "It is left out unless this holds as the scene starts."},
  };
  return record(shared + own);
}

Codec<Named<ParamValue>> params() {
  return named(either(coordinate(), color(), point(-max_coordinate, max_coordinate)));
}

// A param may sit under "params", as on the track, or beside "t", as opacity does.
Codec<FxKeyframe> fx_keyframe() {
  using T = FxKeyframe;
  auto keyframe = record<T>({
      {"t", &T::t, time_point(), "In the scene's time.", Presence::required},
      {"opacity", &T::opacity, optional(number(0, 1)), "0 is the input, 1 the result."},
      {"params", &T::params, params(), "Values for the preset's params."},
      {"ease", &T::ease, ease(), "Shapes the segments that leave this keyframe."},
  });
  keyframe.loose = std::make_shared<FieldInfo>(Field<T>("", &T::loose_params, params(), ""));
  return keyframe;
}

Fields<Fx> fx_fields() {
  return {
      {"preset", &Fx::preset, id(), "A built-in preset, or the name of fx/<name>.frag.",
       Presence::required},
      {"params", &Fx::params, params(), "Values for the preset's params."},
      {"opacity", &Fx::opacity, number(0, 1), "0 is the input, 1 the result."},
      {"keyframes", &Fx::keyframes, list(fx_keyframe()), "Of opacity and params."},
  };
}

Fields<Appearance> appearance_fields() {
  using T = Appearance;
  const auto passage = optional(reference<Transition>("transition", transition_shape));
  return {
      {"in", &T::in, time_point(), "When it appears."},
      {"out", &T::out, optional(time_point()), "The last moment it shows; else the scene's end."},
      {"transitionIn", &T::transition_in, passage, "How it comes."},
      {"transitionOut", &T::transition_out, passage, "How it goes."},
  };
}

Codec<Keyframe> keyframe(const Fields<Keyframe>& own) {
  using T = Keyframe;
  Fields<T> fields{{"t", &T::t, time_point(), "In the scene's time.", Presence::required}};
  for (const KeyedNumber& keyed : keyed_numbers) {
    fields.push_back(Field<T>(keyed.name, keyed.in_keyframe, optional(number(keyed.min, keyed.max)),
                              keyed.keyframe_doc));
  }
  const Fields<T> rest{
      {"anchor", &T::anchor, optional(anchor()), "The point that sits at x, y."},
      {"tint", &T::tint, optional(color()), "Multiplies its colours."},
      {"crop", &T::crop, optional(crop()), "The shares hidden at left, top, right and bottom."},
      {"ease", &T::ease, ease(), "Shapes the segments that leave this keyframe."},
  };
  return record(fields + own + rest);
}

// `keyed` is what this kind's keyframes may change, besides what all kinds' do.
Fields<VisualTrack> visual_fields(const Fields<Keyframe>& keyed = {}) {
  using T = VisualTrack;
  Fields<T> fields = inherited<T>(appearance_fields());
  fields.push_back(
      Field<T>("z", &T::z, coordinate(), "Higher is on top; among equals, the later track."));
  for (const KeyedNumber& value : keyed_numbers) {
    const auto range = number(value.min, value.max);
    if (const auto* plain = std::get_if<0>(&value.in_track)) {
      fields.push_back(Field<T>(value.name, *plain, range, value.track_doc));
    } else {
      fields.push_back(
          Field<T>(value.name, std::get<1>(value.in_track), optional(range), value.track_doc));
    }
  }
  const Fields<T> rest{
      {"anchor", &T::anchor, optional(anchor()),
       "The point that sits at x, y, and about which it turns and scales; else the centre."},
      {"parallax", &T::parallax, optional(number(-100, 100)),
       "How far it follows the camera; 0 pins it. Else its group's, or 1, or for captions 0."},
      {"tint", &T::tint, color(), "Multiplies its colours."},
      {"crop", &T::crop, crop(), "The shares hidden at left, top, right and bottom."},
      {"blend", &T::blend, choice<Blend>("blend mode", {"normal", "add", "multiply", "screen"}),
       "How it combines with what is under it."},
      {"fx", &T::fx, one_or_list(reference<Fx>("effect", fx_shape)),
       "Effects on it alone, in order."},
      {"keyframes", &T::keyframes, list(keyframe(keyed)), "In any order."},
  };
  return fields + rest;
}

Codec<Loop> loop() {
  const Shape shape{.kind = Kind::loop, .names = {"pingpong"}};
  return {shape, [=](const Json& json, Loop& value, Reader& reader) {
            if (json.boolean()) {
              value = *json.boolean() ? Loop::repeat : Loop::none;
            } else if (find_name(json, shape.names) == 0) {
              value = Loop::pingpong;
            } else {
              reader.expected(R"(true, false or "pingpong")", json);
            }
          }};
}

Fields<MediaTrack> media_fields() {
  using T = MediaTrack;
  const Fields<T> fields{
      {"loop", &T::loop, loop(), "false holds the last picture."},
      {"speed", &T::speed, number(-1000, 1000), "How fast its own clock runs."},
      {"offset", &T::offset, milliseconds(), "Where on that clock it starts."},
      {"fit", &T::fit, choice<Fit>("fit", {"none", "contain", "cover"}),
       "Its size at scale 1, against the stage."},
      {"size", &T::size, optional(point(0, max_coordinate)),
       "Its size at scale 1, in place of fit."},
  };
  return fields + inherited<T>(visual_fields());
}

void check_size(const MediaTrack& track, const char* kind, Reader& reader) {
  if (track.size && track.fit != Fit::none)
    reader.error(fmt::format(R"(a {} track takes "fit" or "size", not both)", kind));
}

// A field that only one kind has, and that kind.
constexpr std::pair<const char*, const char*> telltales[] = {
    {"text", "text"},   {"lines", "text"}, {"preset", "fx"},
    {"src", "audio"},   {"cues", "cue"},   {"tracks", "group"},
    {"scene", "scene"}, {"color", "rect"}, {"gradient", "rect"}};

void check_sprite(const SpriteTrack& sprite, Reader& reader) {
  if (!sprite.clip.empty() && !sprite.image.empty()) {
    reader.error(R"(a sprite track takes "clip" or "image", not both)");
  } else if (sprite.clip.empty() && sprite.image.empty()) {
    const auto* meant = std::ranges::find_if(
        telltales, [&](const auto& sign) { return sprite.origin.json->find(sign.first); });
    reader.error(R"(a sprite track needs "clip" or "image")" +
                 (meant == std::end(telltales)
                      ? ""
                      : fmt::format(R"(; did you mean to add "kind": "{}"?)", meant->second)));
  }
  check_size(sprite, "sprite", reader);
}

Codec<SpriteTrack> sprite_track() {
  using T = SpriteTrack;
  const Fields<T> source{
      {"clip", &T::clip, id(), "The id of a clip."},
      {"image", &T::image, path(), "An image file, in place of a clip."},
      {"sound", &T::sound, boolean(), "Plays the clip's sound in step with it."},
      {"flipX", &T::flip_x, boolean(), "Mirrors it left to right."},
      {"flipY", &T::flip_y, boolean(), "Mirrors it top to bottom."},
      {"filter", &T::filter, optional(choice<Filter>("filter", {"linear", "nearest"})),
       "linear, or nearest in a pixel-art project."},
  };
  return checked(track_record("sprite", source + inherited<T>(media_fields())), check_sprite);
}

Fields<Translatable> wording_fields() {
  return {
      {"text", &Translatable::text, optional(text()), "In the project's language."},
      {"lid", &Translatable::lid, text(), "Its key in strings/<lang>.json."},
  };
}

void check_wording(const Translatable& words, Reader& reader) {
  if (!words.text && words.lid.empty()) reader.error(R"(it needs "text", "lid" or both)");
}

Codec<SceneTrack> scene_track() {
  using T = SceneTrack;
  const auto value = either(text(), number(-HUGE_VAL, HUGE_VAL), boolean(),
                            checked(record(wording_fields()), check_wording));
  const Fields<T> source{
      {"scene", &T::scene, id(), "The id of the scene that it plays.", Presence::required},
      {"values", &T::values, named(value), "What fills the {name} placeholders in its texts."},
  };
  return checked(track_record("scene", source + inherited<T>(media_fields())),
                 [](const T& track, Reader& reader) { check_size(track, "scene", reader); });
}

Codec<TextTrack> text_track() {
  using T = TextTrack;
  const Fields<TimedLine> times{
      {"in", &TimedLine::in, time_point(), "When it appears."},
      {"out", &TimedLine::out, optional(time_point()), "When it goes; else as the next appears."},
  };
  const auto line = checked(record(times + inherited<TimedLine>(wording_fields())), check_wording);
  const char* const reveal = "The share of its letters that shows, in reading order.";
  const Fields<T> source{
      {"text", &T::text, optional(text()), "In the project's language."},
      {"lid", &T::lid, text(), "Its key in strings/<lang>.json."},
      {"lines", &T::lines, list(line), "Texts that show in turn, in place of one."},
      {"captions", &T::captions, text(),
       "The id of a sprite track whose clip's captions it shows."},
      {"markup", &T::markup, boolean(), "Reads [b], [color=#f80], {name} and the like."},
      {"reveal", &T::reveal, number(0, 1), reveal},
      {"style", &T::style, text_style(), "How it looks."},
  };
  const auto visual =
      visual_fields({{"reveal", &Keyframe::reveal, optional(number(0, 1)), reveal}});
  return checked(track_record("text", source + inherited<T>(visual)), [](const T& track,
                                                                         Reader& reader) {
    const bool has_lines = track.origin.json->find("lines") != nullptr;
    const std::array sources{track.text || !track.lid.empty(), has_lines, !track.captions.empty()};
    if (std::ranges::count(sources, true) == 1) return;
    reader.error(R"(a text track needs either "text" (with or without "lid"), )"
                 R"("lines" or "captions")");
  });
}

Codec<RectTrack> rect_track() {
  using T = RectTrack;
  const auto size = optional(point(0, max_coordinate));
  const auto radius = number(0, max_coordinate);
  const Fields<T> shape{
      {"size", &T::size, size, "Its size at scale 1; else the stage's."},
      {"color", &T::color, color(), "What fills it."},
      {"gradient", &T::gradient, optional(gradient()), "What fills it, in place of a colour."},
      {"radius", &T::radius, radius, "Of its corners, up to half of its shorter side."},
  };
  const auto visual = visual_fields({
      {"size", &Keyframe::size, size, "Its size at scale 1."},
      {"color", &Keyframe::color, optional(color()), "What fills it."},
      {"radius", &Keyframe::radius, optional(radius), "Of its corners."},
  });
  return checked(track_record("rect", shape + inherited<T>(visual)),
                 [](const T& track, Reader& reader) {
                   if (track.gradient && track.origin.json->find("color"))
                     reader.error(R"(a rect track takes "color" or "gradient", not both)");
                 });
}

Codec<GroupTrack> group_track() {
  using T = GroupTrack;
  auto mask = one_or_list(track());
  mask.parse = [](const Json& json, Value value, Reader& reader) {
    if (!json.string()) return read_list(json, value, reader);
    reader.expected(R"(a track written in place, as in {"kind": "rect"})", json);
  };
  const Fields<T> parts{
      {"tracks", &T::tracks, list(track()), "What it holds, on the scene's clock.",
       Presence::stated},
      {"mask", &T::mask, mask, "A track whose alpha cuts it."},
  };
  return checked(track_record("group", parts + inherited<T>(visual_fields())),
                 [](const T& group, Reader& reader) {
                   if (group.mask.empty() || std::ranges::any_of(group.mask, as_visual)) return;
                   const Reader::Step step(reader, "mask");
                   reader.error("a mask must be a track that has a picture");
                 });
}

Codec<FxTrack> fx_track() {
  using T = FxTrack;
  const Fields<T> depth{
      {"z", &T::z, optional(coordinate()),
       "It filters what is painted before it; else everything."},
  };
  const auto fields = inherited<T>(fx_fields()) + depth + inherited<T>(appearance_fields());
  return checked(track_record("fx", fields), [](const T& track, Reader& reader) {
    for (const auto& passage : {track.transition_in, track.transition_out}) {
      if (passage && passage->type != Transition::Type::fade)
        return reader.error("an FX track has no picture of its own, so it can only fade");
    }
  });
}

Codec<AudioTrack> audio_track() {
  using T = AudioTrack;
  using K = VolumeKeyframe;
  const auto volume = record<K>({
      {"t", &K::t, time_point(), "In the scene's time.", Presence::required},
      {"vol", &K::vol, number(0, max_volume), "Linear gain.", Presence::required},
      {"ease", &K::ease, ease(), "Shapes the segment that leaves this keyframe."},
  });
  const Fields<T> fields{
      {"src", &T::src, path(), "A WAV, FLAC, Ogg Vorbis, Opus or MP3 file.", Presence::required},
      {"at", &T::at, time_point(), "When it starts."},
      {"trimStart", &T::trim_start, milliseconds(), "Where in the file it starts."},
      {"trimEnd", &T::trim_end, optional(milliseconds()),
       "Where in the file it ends; else its end."},
      {"vol", &T::vol, number(0, max_volume), "Linear gain."},
      {"fadeIn", &T::fade_in, milliseconds(), "A linear fade from its start."},
      {"fadeOut", &T::fade_out, milliseconds(), "A linear fade to its end, or when it is stopped."},
      {"muted", &T::muted, boolean(), "A muted track fires nothing."},
      {"loop", &T::loop, boolean(), "Repeats the trimmed stretch."},
      {"bus", &T::bus, optional(choice<Bus>("bus", {bus_names.begin(), bus_names.end()})),
       "Whose volume applies; else music."},
      {"duckUnderVoice", &T::duck_under_voice, number(0, 1),
       "Its linear gain while a voice plays."},
      {"keyframes", &T::keyframes, list(volume), "Of vol, in any order."},
  };
  return checked(track_record("audio", fields), [](const T& track, Reader& reader) {
    if (!track.trim_end || *track.trim_end > track.trim_start) return;
    const Reader::Step step(reader, "trimEnd");
    reader.error("trimEnd must come after trimStart; both are positions in the file");
  });
}

Codec<CueTrack> cue_track() {
  const auto cue = record<Cue>({
      {"t", &Cue::t, time_point(), "When it fires.", Presence::required},
      {"token", &Cue::token, token_text(true), "VERB or VERB:arg|arg|name=value.",
       Presence::required},
      {"when", &Cue::when, expression(), "It is passed over unless this holds at its time."},
  });
  return track_record<CueTrack>("cue", {{"cues", &CueTrack::cues, list(cue), "In any order."}});
}

}  // namespace

const Shape& fx_shape() {
  static const auto instance = shorthand(fx_fields());
  return instance;
}

Codec<Track> track() {
  return reference<Track>("track", track_shape);
}

const Shape& track_shape() {
  static const auto instance = [] {
    auto kinds = either(sprite_track(), text_track(), fx_track(), audio_track(), cue_track(),
                        rect_track(), group_track(), scene_track());
    choose_by_tag(kinds, "kind");
    return kinds;
  }();
  return instance;
}

}  // namespace flipbook::core::codec
