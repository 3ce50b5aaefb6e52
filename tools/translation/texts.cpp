#include "tools/translation/texts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/script/cutscene.hpp"
#include "formats/token.hpp"

namespace flipbook::core {
namespace {

double number_or(const Json& json, double otherwise) {
  return json.number() ? *json.number() : otherwise;
}

// Tags and types are read in any letter case.
bool is_named(const Json& json, std::string_view name) {
  return json.string() && equal_ignoring_case(*json.string(), name);
}

// A scene's times in milliseconds, as nearly as putting its texts in order needs. Resolving the
// scene would be exact, but needs it to be valid and all its clips to be baked.
class RoughClock {
 public:
  RoughClock(const Json& scene, const ClipStart& clip_start)
      : end_(number_or(scene["duration"], to_ms(max_scene_duration))), clip_start_(clip_start) {
    for (const auto& [name, marker] : scene["markers"].fields()) markers_[name] = &marker;
    note_tracks(scene);
  }

  double time_of(const Json& point, int hops = 0) const {
    if (hops > max_hops) return 0;
    if (point.object()) return time_in_source(point, hops);
    if (!point.string()) return number_or(point, 0);
    const std::string_view text = *point.string();
    const std::size_t sign = std::min(text.find_first_of("+-"), text.size());
    const double offset =
        sign < text.size() ? parse_number(trim(text.substr(sign + 1))).value_or(0) : 0;
    const std::string_view name = trim(text.substr(0, sign));
    const auto marker = markers_.find(name);
    const double base = marker != markers_.end() ? time_of(*marker->second, hops + 1)
                        : name == "end"          ? end_
                                                 : 0;
    return text.substr(sign).starts_with('-') ? base - offset : base + offset;
  }

  // Its `in`, or the later time at which its keyframes start to fade it in.
  double start_of(const Json& track) const {
    std::map<double, double> alphas;
    for (const Json& key : track["keyframes"].items()) {
      if (const double* alpha = key["alpha"].number()) alphas[time_of(key["t"])] = *alpha;
    }
    double start = time_of(track["in"]);
    for (auto key = alphas.begin(); key != alphas.end() && key->second <= 0; ++key)
      start = std::max(start, key->first);
    return start;
  }

 private:
  static constexpr int max_hops = 64;  // from marker to marker; there may be a cycle

  void note_tracks(const Json& group) {
    if (const std::string* id = group["id"].string()) tracks_[*id] = &group;
    for (const Json& track : group["tracks"].items()) note_tracks(track);
  }

  double time_in_source(const Json& marker, int hops) const {
    const auto found = tracks_.find(marker["track"].text());
    if (found == tracks_.end()) return 0;
    const Json& track = *found->second;
    const double in_clip = number_or(marker["source"], 0) - number_or(track["offset"], 0) -
                           (clip_start_ ? clip_start_(track["clip"].text()) : 0);
    const double wait = in_clip / number_or(track["speed"], 1);
    return time_of(track["in"], hops + 1) + (std::isfinite(wait) ? wait : 0);
  }

  const double end_;
  const ClipStart& clip_start_;
  std::map<std::string_view, const Json*> markers_, tracks_;
};

// Walks all of a document, since a lid counts wherever it is: a game's own steps may have them.
class BeatFinder {
 public:
  BeatFinder(const Json& document, const std::string& file, const ClipStart& clip_start)
      : document_(document), file_(file), clock_(document, clip_start) {}

  std::vector<StoryBeat> run() && {
    visit(document_, {Role::document, &document_});
    if (!document_.find("steps")) sort_from(0);
    for (const Json& token : document_["onEnd"].items()) follow(token, 0);
    std::vector<StoryBeat> beats;
    beats.reserve(found_.size());
    for (auto& [time, beat] : found_) beats.push_back(std::move(beat));
    return beats;
  }

 private:
  enum class Role { other, document, track, timed_line, value, cue, step, step_track, option };

  struct Setting {
    Role role = Role::other;
    const Json* owner = nullptr;  // the object that it is in
    double time = 0;
  };

  static Role role_within(Role role, const Json& object, std::string_view field) {
    const bool has_tracks = role == Role::document || role == Role::track;
    if (has_tracks && (field == "tracks" || field == "mask")) return Role::track;
    if (role == Role::track && field == "lines") return Role::timed_line;
    if (role == Role::track && field == "cues") return Role::cue;
    if (role == Role::document && field == "steps") return Role::step;
    if (role == Role::step_track && field == "actions") return Role::step;
    if (role != Role::step) return Role::other;
    if (field == "options" && is_named(object["type"], "choice")) return Role::option;
    if (field == "tracks" && is_named(object["type"], "timeline")) return Role::step_track;
    return Role::other;
  }

  void visit(const Json& json, Setting at) {
    for (std::size_t i = 0; i < json.items().size(); ++i) visit_part(i, json.items()[i], at);
    if (!json.object()) return;
    if (at.role == Role::track || at.role == Role::timed_line)
      at.time = std::max(at.time, clock_.start_of(json));
    if (at.role == Role::step) at.time += number_or(json["start"], 0);
    const std::size_t first = found_.size();
    note_words(json, at);
    note_links(json, at);
    for (const auto& [name, value] : json.fields()) {
      if (name.starts_with("x-") || name == "markers") continue;
      if (name == "values" && is_named(json["kind"], "scene")) {
        // Their names are the author's, and may be "lid" or "markers".
        path_.emplace_back(name);
        for (const auto& [placeholder, given] : value.fields())
          visit_part(placeholder, given, {Role::value, &json, at.time});
        path_.pop_back();
      } else if (value.object() || value.array()) {
        visit_part(name, value, {role_within(at.role, json, name), &json, at.time});
      }
    }
    if (at.role == Role::step) sort_from(first);
  }

  void visit_part(JsonPath::value_type step, const Json& part, const Setting& at) {
    path_.push_back(std::move(step));
    if (at.role == Role::value && has_letter(part.text()))
      add({AuthoredText::Kind::plain_value, "", part.text()}, at.time);
    visit(part, at);
    path_.pop_back();
  }

  void note_words(const Json& json, const Setting& at) {
    const bool is_line = at.role == Role::step &&
                         (is_named(json["type"], "say") || is_named(json["type"], "choice"));
    const bool is_part = at.role == Role::timed_line || at.role == Role::option;
    const bool shows = is_line || is_part || at.role == Role::value ||
                       (at.role == Role::track && is_named(json["kind"], "text"));
    const std::string speaker = json["speaker"].text();
    const auto text_in = [&](AuthoredText::Kind kind) {
      AuthoredText text{.kind = kind, .speaker = speaker};
      text.lid = json[text.lid_field()].text();
      if (const std::string* words = json[text.text_field()].string()) text.text = *words;
      return text;
    };
    if (AuthoredText name = text_in(AuthoredText::Kind::speaker);
        !name.lid.empty() || (is_line && name.text)) {
      name.note = "a speaker's name";
      add(std::move(name), at.time);
    }
    if (AuthoredText words = text_in(AuthoredText::Kind::words);
        !words.lid.empty() || (shows && words.text)) {
      words.markup = (is_part ? *at.owner : json)["markup"] == Json(true);
      words.note = note_for(json, at);
      add(std::move(words), at.time);
    }
  }

  std::string note_for(const Json& json, const Setting& at) const {
    if (const auto* name = std::get_if<std::string>(path_.empty() ? nullptr : &path_.back());
        name && at.role == Role::value) {
      return fmt::format("it fills {{{}}} in the scene {}", *name, (*at.owner)["scene"].text());
    }
    if (at.role == Role::option) {
      const std::string question = (*at.owner)["text"].text();
      return is_blank(question) ? "an option of a choice" : "an answer to " + in_quotes(question);
    }
    return json["mood"].string() ? "mood: " + json["mood"].text() : "";
  }

  void note_links(const Json& json, const Setting& at) {
    const auto link = [&](const char* field, std::string (*target)(std::string_view)) {
      if (const std::string* id = json[field].string())
        found_.emplace_back(at.time, StoryLink{target(*id)});
    };
    if (at.role == Role::cue) follow(json["token"], clock_.time_of(json["t"]));
    if (at.role != Role::track && at.role != Role::step) return;
    link("scene", scene_file);
    link("cutscene", cutscene_file);
    link("clip", clip_folder);
    follow(json["token"], at.time);
  }

  void follow(const Json& written, double time) {
    if (!written.string()) return;
    const auto token = parse_token(*written.string());
    const auto action = token ? interpret(*token) : token.error();
    if (!action) return;
    if (const auto* scene = std::get_if<PlayScene>(&*action))
      found_.emplace_back(time, StoryLink{scene_file(scene->id), true});
    if (const auto* cutscene = std::get_if<PlayCutscene>(&*action))
      found_.emplace_back(time, StoryLink{cutscene_file(cutscene->id), true});
  }

  void add(AuthoredText text, double time) {
    text.file = file_;
    text.path = path_;
    found_.emplace_back(time, std::move(text));
  }

  void sort_from(std::size_t first) {
    std::ranges::stable_sort(std::span(found_).subspan(first), {}, &TimedBeat::first);
  }

  using TimedBeat = std::pair<double, StoryBeat>;

  const Json& document_;
  const std::string& file_;
  const RoughClock clock_;
  JsonPath path_;
  std::vector<TimedBeat> found_;
};

}  // namespace

const char* AuthoredText::text_field() const {
  return kind == Kind::speaker ? "speaker" : kind == Kind::cast ? "name" : "text";
}

std::string AuthoredText::lid_place() const {
  JsonPath place = path;
  if (kind != Kind::caption && kind != Kind::hint) place.emplace_back(lid_field());
  return place_of(place);
}

bool AuthoredText::needs_lid() const {
  return lid.empty() && kind != Kind::plain_value && text && !is_blank(*text);
}

std::vector<StoryBeat> beats_of(const Json& document, const std::string& file,
                                const ClipStart& clip_start) {
  return BeatFinder(document, file, clip_start).run();
}

std::vector<AuthoredText> texts_of(const Json& document, const std::string& file) {
  std::vector<AuthoredText> texts;
  for (StoryBeat& beat : beats_of(document, file)) {
    auto* text = std::get_if<AuthoredText>(&beat);
    if (text && !text->lid.empty()) texts.push_back(std::move(*text));
  }
  return texts;
}

bool is_blank(std::string_view text) {
  // Then a no-break space, and an ideographic one.
  constexpr std::string_view spaces[] = {" ", "\t", "\r", "\n", "\xC2\xA0", "\xE3\x80\x80"};
  while (!text.empty()) {
    const auto* space =
        std::ranges::find_if(spaces, [&](std::string_view one) { return text.starts_with(one); });
    if (space == std::end(spaces)) return false;
    text.remove_prefix(space->size());
  }
  return true;
}

bool has_letter(std::string_view text) {
  return std::ranges::any_of(
      text, [](char c) { return (c & 0x80) != 0 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); });
}

std::string in_quotes(std::string_view text) {
  return format_json_line(text);
}

}  // namespace flipbook::core
