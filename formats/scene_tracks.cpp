// The fields of the five kinds of track.
#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/record.hpp"
#include "formats/scene_codecs.hpp"

namespace flipbook::core::codec {
namespace {

// In the order of Track's alternatives.
const std::vector<std::string>& kind_names() {
  static const std::vector<std::string> names{"sprite", "text", "fx", "audio", "cue"};
  return names;
}

// A track's table starts with the two fields that every kind has.
template <class T>
Codec<T> track_record(const std::string& kind,
                      std::initializer_list<std::vector<Field<T>>> groups) {
  const Presence presence = kind == "sprite" ? Presence::optional : Presence::required;
  std::vector<Field<T>> fields{
      {FieldInfo{"kind", presence, names_schema({&kind, 1})}, kind},
      {"id", &T::id, text(), "A name for markers, captions and messages to use."},
  };
  for (const auto& group : groups) fields.insert(fields.end(), group.begin(), group.end());
  return record<T>(std::move(fields));
}

Codec<double> coordinate() {
  return number(-max_coordinate, max_coordinate);
}

Codec<double> scale_factor() {
  return number(-10'000, 10'000);
}

template <class T>
std::vector<Field<T>> window_fields() {
  return {
      {"in", &T::in, time_point(), "When it appears."},
      {"out", &T::out, optional(time_point()), "The last moment it shows; else the scene's end."},
  };
}

template <class T>
std::vector<Field<T>> placement_fields() {
  const auto keyframe = record<Keyframe>({
      {"t", &Keyframe::t, time_point(), "In the scene's time.", Presence::required},
      {"x", &Keyframe::x, optional(coordinate()), "Stage pixels from the left."},
      {"y", &Keyframe::y, optional(coordinate()), "Stage pixels from the top."},
      {"scale", &Keyframe::scale, optional(scale_factor()), "1 is the track's own size."},
      {"rot", &Keyframe::rot, optional(coordinate()), "Degrees clockwise."},
      {"alpha", &Keyframe::alpha, optional(number(0, 1)), "0 is invisible."},
      {"anchor", &Keyframe::anchor, optional(anchor()), "The point that sits at x, y."},
      {"ease", &Keyframe::ease, ease(), "Shapes the segments that leave this keyframe."},
  });
  return {
      {"z", &T::z, coordinate(), "Higher is on top; among equals, the later track."},
      {"x", &T::x, optional(coordinate()), "Stage pixels from the left; else the centre."},
      {"y", &T::y, optional(coordinate()), "Stage pixels from the top; else the centre."},
      {"scale", &T::scale, scale_factor(), "1 is its own size."},
      {"rot", &T::rot, coordinate(), "Degrees clockwise."},
      {"alpha", &T::alpha, number(0, 1), "0 is invisible."},
      {"anchor", &T::anchor, optional(anchor()),
       "The point that sits at x, y, and about which it turns and scales; else the centre."},
      {"keyframes", &T::keyframes, list(keyframe), "In any order."},
  };
}

Codec<Loop> loop_mode() {
  const std::vector<std::string> names{"pingpong"};
  return {
      [](const Json& json, Loop& value, Reader& reader) {
        if (json.boolean()) {
          value = *json.boolean() ? Loop::repeat : Loop::none;
        } else if (json.string() && equal_ignoring_case(*json.string(), "pingpong")) {
          value = Loop::pingpong;
        } else {
          reader.expected(R"(true, false or "pingpong")", json);
        }
      },
      [](Loop value) { return value == Loop::pingpong ? "pingpong" : Json(value == Loop::repeat); },
      any_of({boolean().schema, names_schema(names)})};
}

// "sepia", or { "preset": "blur", "params": { "radius": 4 } }.
Codec<SpriteFx> sprite_fx() {
  const auto name = id();
  const auto full = record<SpriteFx>({
      {"preset", &SpriteFx::preset, name, "A preset's name.", Presence::required},
      {"params", &SpriteFx::params, named(param_value()), "Values for the preset's params."},
  });
  return {[=](const Json& json, SpriteFx& fx, Reader& reader) {
            if (json.object()) return full.read(json, fx, reader);
            name.read(json, fx.preset, reader);
          },
          [=](const SpriteFx& fx) {
            return fx.params.empty() && !fx.origin.json ? Json(fx.preset) : full.write(fx);
          },
          any_of({name.schema, full.schema})};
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
  const std::vector<Field<T>> source{
      {"clip", &T::clip, id(), "The id of a clip."},
      {"image", &T::image, path(), "An image file, in place of a clip."},
      {"loop", &T::loop, loop_mode(), "false holds the last frame."},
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
      {"fx", &T::fx, optional(sprite_fx()), "An effect on this sprite alone."},
  };
  return checked(track_record<T>("sprite", {source, window_fields<T>(), placement_fields<T>()}),
                 check_sprite);
}

Codec<TextTrack> text_track() {
  using T = TextTrack;
  const std::vector<Field<T>> source{
      {"text", &T::text, optional(text()), "Plain text, never markup."},
      {"lid", &T::lid, text(), "Its key in strings/<lang>.json."},
      {"captions", &T::captions, text(),
       "The id of a sprite track whose clip's captions it shows."},
      {"style", &T::style, text_style(), "How it looks."},
  };
  return checked(
      track_record<T>("text", {source, window_fields<T>(), placement_fields<T>()}),
      [](const T& track, Reader& reader) {
        if ((track.text || !track.lid.empty()) == track.captions.empty()) return;
        reader.error(R"(a text track needs either "text" (with or without "lid") or "captions")");
      });
}

// A number param may sit under "params", as on the track, or beside "t", as opacity does.
Codec<FxKeyframe> fx_keyframe() {
  using T = FxKeyframe;
  const auto claim = [](const std::string& name, const Json& json, T& keyframe) {
    const bool in_range = json.number() && std::abs(*json.number()) <= max_coordinate;
    if (in_range) keyframe.loose_params.emplace_back(name, *json.number());
    return in_range;
  };
  auto keyframe = record<T>(
      {
          {"t", &T::t, time_point(), "In the scene's time.", Presence::required},
          {"opacity", &T::opacity, optional(number(0, 1)), "0 is the input, 1 the result."},
          {"params", &T::params, named(coordinate()), "Values for the preset's number params."},
          {"ease", &T::ease, ease(), "Shapes the segments that leave this keyframe."},
      },
      claim);
  keyframe.write = [plain = keyframe](const T& value) {
    Json json = plain.write(value);
    T written;
    Diagnostics ignored;
    Reader reader(nullptr, "", ignored);
    plain.read(json, written, reader);
    for (const auto& [name, old] : written.loose_params) {
      const auto kept =
          std::ranges::count(value.loose_params, name, &Named<double>::value_type::first);
      if (kept == 0) json.erase(name);
    }
    for (const auto& [name, current] : value.loose_params) json.set(name, current);
    return json;
  };
  return keyframe;
}

Codec<FxTrack> fx_track() {
  using T = FxTrack;
  const std::vector<Field<T>> look{
      {"preset", &T::preset, id(), "A built-in preset, or the name of fx/<name>.frag.",
       Presence::required},
      {"params", &T::params, named(param_value()), "Values for the preset's params."},
      {"opacity", &T::opacity, number(0, 1), "0 is the input, 1 the result."},
      {"z", &T::z, optional(coordinate()),
       "It filters what is painted before it; else everything."},
      {"keyframes", &T::keyframes, list(fx_keyframe()), "Of opacity and number params."},
  };
  return track_record<T>("fx", {look, window_fields<T>()});
}

Codec<AudioTrack> audio_track() {
  using T = AudioTrack;
  const std::vector<Field<T>> fields{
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
  return checked(track_record<T>("audio", {fields}), [](const T& track, Reader& reader) {
    if (!track.trim_end || *track.trim_end > track.trim_start) return;
    const Reader::Step step(reader, "trimEnd");
    reader.error("trimEnd must come after trimStart; both are positions in the file");
  });
}

Codec<CueTrack> cue_track() {
  const auto cue = record<Cue>({
      {"t", &Cue::t, time_point(), "When it fires.", Presence::required},
      {"token", &Cue::token, scene_token(), "VERB or VERB:arg|arg|name=value.", Presence::required},
  });
  const std::vector<Field<CueTrack>> fields{{"cues", &CueTrack::cues, list(cue), "In any order."}};
  return track_record<CueTrack>("cue", {fields});
}

template <class T>
Codec<Track> as_track(const Codec<T>& inner) {
  return {[read = inner.read](const Json& json, Track& value, Reader& reader) {
            read(json, value.emplace<T>(), reader);
          },
          [write = inner.write](const Track& value) { return write(std::get<T>(value)); },
          inner.schema};
}

}  // namespace

Codec<Track> track() {
  const std::vector kinds{as_track(sprite_track()), as_track(text_track()), as_track(fx_track()),
                          as_track(audio_track()), as_track(cue_track())};
  Json::Array schemas(kinds.size());
  std::ranges::transform(kinds, schemas.begin(), &Codec<Track>::schema);
  return {[=](const Json& json, Track& value, Reader& reader) {
            std::optional<std::size_t> kind = 0;
            if (const Json* name = json.find("kind")) {
              const Reader::Step step(reader, "kind");
              kind = read_name(*name, "kind", kind_names(), reader);
            }
            if (kind) kinds[*kind].read(json, value, reader);
          },
          [=](const Track& value) { return kinds[value.index()].write(value); },
          any_of(std::move(schemas))};
}

}  // namespace flipbook::core::codec
