// The fields of the five kinds of track.
#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/record.hpp"
#include "formats/scene_codecs.hpp"

namespace flipbook::core::codec {
namespace {

// A track's table starts with the two fields that every kind has.
template <class T>
Codec<T> track_record(const char* kind, const Fields<T>& own) {
  const Presence presence =
      std::is_same_v<T, SpriteTrack> ? Presence::optional : Presence::required;
  const Fields<T> shared{
      tag("kind", kind, nullptr, presence),
      {"id", &T::id, text(), "A name for markers, captions and messages to use."},
  };
  return record(shared + own);
}

Codec<double> coordinate() {
  return number(-max_coordinate, max_coordinate);
}

Codec<Named<ParamValue>> params() {
  return named(either(coordinate(), color(), point(-max_coordinate, max_coordinate)));
}

template <class T>
Fields<T> window_fields() {
  return {
      {"in", &T::in, time_point(), "When it appears."},
      {"out", &T::out, optional(time_point()), "The last moment it shows; else the scene's end."},
  };
}

Codec<Keyframe> keyframe() {
  using T = Keyframe;
  Fields<T> fields{{"t", &T::t, time_point(), "In the scene's time.", Presence::required}};
  for (const KeyedNumber& keyed : keyed_numbers) {
    fields.emplace_back(keyed.name, keyed.in_keyframe, optional(number(keyed.min, keyed.max)),
                        keyed.keyframe_doc);
  }
  return record(
      fields +
      Fields<T>{{"anchor", &T::anchor, optional(anchor()), "The point that sits at x, y."},
                {"ease", &T::ease, ease(), "Shapes the segments that leave this keyframe."}});
}

template <class T>
Fields<T> placement_fields() {
  Fields<T> fields{{"z", &T::z, coordinate(), "Higher is on top; among equals, the later track."}};
  for (const KeyedNumber& keyed : keyed_numbers) {
    const auto range = number(keyed.min, keyed.max);
    if (const auto* plain = std::get_if<0>(&keyed.in_track)) {
      fields.emplace_back(keyed.name, *plain, range, keyed.track_doc);
    } else {
      fields.emplace_back(keyed.name, std::get<1>(keyed.in_track), optional(range),
                          keyed.track_doc);
    }
  }
  const Fields<T> rest{
      {"anchor", &T::anchor, optional(anchor()),
       "The point that sits at x, y, and about which it turns and scales; else the centre."},
      {"keyframes", &T::keyframes, list(keyframe()), "In any order."},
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

void check_sprite(const SpriteTrack& sprite, Reader& reader) {
  if (!sprite.clip.empty() && !sprite.image.empty()) {
    reader.error(R"(a sprite track takes "clip" or "image", not both)");
  } else if (sprite.clip.empty() && sprite.image.empty()) {
    const auto has = [&](const char* field) { return sprite.origin.json->find(field) != nullptr; };
    const char* meant = has("text")     ? "text"
                        : has("preset") ? "fx"
                        : has("src")    ? "audio"
                        : has("cues")   ? "cue"
                                        : nullptr;
    reader.error(R"(a sprite track needs "clip" or "image")" +
                 (meant ? fmt::format(R"(; did you mean to add "kind": "{}"?)", meant) : ""));
  }
  if (sprite.size && sprite.fit != Fit::none) {
    reader.error(R"(a sprite track takes "fit" or "size", not both)");
  }
}

Codec<SpriteTrack> sprite_track() {
  using T = SpriteTrack;
  const auto fx = shorthand<SpriteFx>({
      {"preset", &SpriteFx::preset, id(), "A preset's name.", Presence::required},
      {"params", &SpriteFx::params, params(), "Values for the preset's params."},
  });
  const Fields<T> source{
      {"clip", &T::clip, id(), "The id of a clip."},
      {"image", &T::image, path(), "An image file, in place of a clip."},
      {"loop", &T::loop, loop(), "false holds the last frame."},
      {"speed", &T::speed, number(-1000, 1000), "How fast the clip's own clock runs."},
      {"offset", &T::offset, milliseconds(), "Where in the clip it starts."},
      {"fit", &T::fit, choice<Fit>("fit", {"none", "contain", "cover"}),
       "Its size at scale 1, against the stage."},
      {"size", &T::size, optional(point(0, max_coordinate)),
       "Its size at scale 1, in place of fit."},
      {"flipX", &T::flip_x, boolean(), "Mirrors it left to right."},
      {"flipY", &T::flip_y, boolean(), "Mirrors it top to bottom."},
      {"filter", &T::filter, optional(choice<Filter>("filter", {"linear", "nearest"})),
       "linear, or nearest in a pixel-art project."},
      {"blend", &T::blend, choice<Blend>("blend mode", {"normal", "add", "multiply", "screen"}),
       "How it combines with what is under it."},
      {"fx", &T::fx, optional(fx), "An effect on this sprite alone."},
  };
  return checked(track_record("sprite", source + window_fields<T>() + placement_fields<T>()),
                 check_sprite);
}

Codec<TextTrack> text_track() {
  using T = TextTrack;
  const Fields<T> source{
      {"text", &T::text, optional(text()), "Plain text, never markup."},
      {"lid", &T::lid, text(), "Its key in strings/<lang>.json."},
      {"captions", &T::captions, text(),
       "The id of a sprite track whose clip's captions it shows."},
      {"style", &T::style, text_style(), "How it looks."},
  };
  return checked(
      track_record("text", source + window_fields<T>() + placement_fields<T>()),
      [](const T& track, Reader& reader) {
        if ((track.text || !track.lid.empty()) == track.captions.empty()) return;
        reader.error(R"(a text track needs either "text" (with or without "lid") or "captions")");
      });
}

// A number param may sit under "params", as on the track, or beside "t", as opacity does.
Codec<FxKeyframe> fx_keyframe() {
  using T = FxKeyframe;
  auto keyframe = record<T>({
      {"t", &T::t, time_point(), "In the scene's time.", Presence::required},
      {"opacity", &T::opacity, optional(number(0, 1)), "0 is the input, 1 the result."},
      {"params", &T::params, named(coordinate()), "Values for the preset's number params."},
      {"ease", &T::ease, ease(), "Shapes the segments that leave this keyframe."},
  });
  keyframe.loose = [](void* at) -> Named<double>& { return as<T>(at).loose_params; };
  return keyframe;
}

Codec<FxTrack> fx_track() {
  using T = FxTrack;
  const Fields<T> look{
      {"preset", &T::preset, id(), "A built-in preset, or the name of fx/<name>.frag.",
       Presence::required},
      {"params", &T::params, params(), "Values for the preset's params."},
      {"opacity", &T::opacity, number(0, 1), "0 is the input, 1 the result."},
      {"z", &T::z, optional(coordinate()),
       "It filters what is painted before it; else everything."},
      {"keyframes", &T::keyframes, list(fx_keyframe()), "Of opacity and number params."},
  };
  return track_record("fx", look + window_fields<T>());
}

Codec<AudioTrack> audio_track() {
  using T = AudioTrack;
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
  });
  return track_record<CueTrack>("cue", {{"cues", &CueTrack::cues, list(cue), "In any order."}});
}

}  // namespace

const Codec<Track>& track() {
  static const auto instance = [] {
    auto kinds = either(sprite_track(), text_track(), fx_track(), audio_track(), cue_track());
    choose_by_tag(kinds, "kind");
    return kinds;
  }();
  return instance;
}

const Shape& track_shape() {
  return track();
}

}  // namespace flipbook::core::codec
