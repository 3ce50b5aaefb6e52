// Each struct lists its fields once, for the writer and the reader alike.
#include "player/director/snapshot.hpp"

#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "formats/base/limits.hpp"

namespace flipbook::core {
namespace {

constexpr const char* snapshot_name = "snapshot";
constexpr double largest_whole = 9'007'199'254'740'992;  // that JSON holds exactly: 147 days
constexpr double largest_real = 1e15;
constexpr double largest_id = 1.8e19;  // 0.1.0 doubled its ids at each restore
constexpr PlaybackId largest_likely_id = 1ULL << 32;

// Snapshots hold their numbers, so enumerators are only ever added at the end.
constexpr std::tuple last_enumerators{Facing::right,
                                      Bus::voice,
                                      EventKind::ready,
                                      EndReason::failed,
                                      ErrorCode::cancelled,
                                      Target::Kind::cutscene_text,
                                      RunningStep::Phase::done,
                                      Ease::Curve::bounce,
                                      Ease::Side::in_out};

bool is_project_path(const std::string& path) {
  const auto clean = project_path("", path);
  return clean && *clean == path;
}

void fields(auto& io, Vec2& v) {
  io("x", v.x)("y", v.y);
}
void fields(auto& io, Vec3& v) {
  io("x", v.x)("y", v.y)("z", v.z);
}
void fields(auto& io, Color& v) {
  io("r", v.r)("g", v.g)("b", v.b)("a", v.a);
}

void fields(auto& io, Veil& v) {
  io("color", v.color)("amount", v.amount);
  io.require(v.amount >= 0 && v.amount <= 1);
}

void fields(auto& io, CameraState& v) {
  io("at", v.at)("zoom", v.zoom);
  io.require(v.zoom >= min_zoom && v.zoom <= max_zoom);
}

void fields(auto& io, ActorState& v) {
  io("at", v.at)("facing", v.facing)("animation", v.animation)("since", v.animation_start);
  io("emote", v.emote)("emoteSince", v.emote_start)("opacity", v.opacity)("visible", v.visible);
  io("prefab", v.prefab);
  io.require(v.opacity >= 0 && v.opacity <= 1);
}

void fields(auto& io, StageState& v) {
  io("actors", v.actors)("marks", v.marks)("camera", v.camera)("shake", v.shake);
  io("fade", v.fade)("flash", v.flash)("letterbox", v.letterbox);
}

void fields(auto& io, GameWorld& v) {
  io("actors", v.actors)("marks", v.marks)("camera", v.camera);
}

void fields(auto& io, RunningStep& v) {
  io("id", v.id)("step", v.index)("parent", v.parent)("phase", v.phase)("elapsed", v.elapsed);
  io("length", v.length)("cursor", v.cursor)("points", v.points)("from", v.from)("to", v.to);
  io("pans", v.pans)("zooms", v.zooms)("speed", v.speed)("read", v.read)("offered", v.offered);
  io("announced", v.announced)("saved", v.saved)("overdue", v.overdue)("named", v.named);
  io("type", v.sketch.type)("subject", v.sketch.subject)("words", v.sketch.words);
  io("unheard", v.unheard)("lingered", v.lingered);
}

void fields(auto& io, StepTrace& v) {
  io("turn", v.turn)("outcome", v.outcome)("jumped", v.jumped)("settled", v.settled);
  io("pending", v.pending)("allowed", v.allowed);
}

void fields(auto& io, SavedRun& saved) {
  RunState& v = saved.state;
  io("stage", v.stage)("home", v.home)("following", v.following)("clock", v.clock)("next", v.next);
  io("running", v.running)("lastId", v.last_id)("awaited", v.awaited)("syncing", v.syncing);
  io("skipping", v.skipping)("skippedSteps", v.skipped_steps)("failed", v.failed);
  io("closed", v.closed)("reached", v.reached)("trail", v.trail)("turns", v.turns);
  io("outline", saved.outline)("tokensFired", saved.tokens_fired)("lentMarks", v.lent_marks);
}

void fields(auto& io, TriggerState::Played& v) {
  io("times", v.times)("ended", v.ended);
}

void fields(auto& io, OnceOption& v) {
  io("lid", v.lid)("text", v.text)("prompt", v.prompt)("among", v.among)("under", v.under);
  io("goto", v.go_to)("taken", v.taken);
}

void fields(auto& io, TriggerState& v) {
  io("journal", v.journal)("clock", v.clock)("room", v.room)("position", v.position);
  io("due", v.due)("spent", v.spent)("once", v.once);
}

void fields(auto& io, Prelude& v) {
  io("flags", v.flags)("triggers", v.triggers);
}

void fields(auto& io, Curve::Key& v) {
  auto& [x1, y1, x2, y2] = v.ease.bezier;
  io("t", v.time)("vol", v.value)("ease", v.ease.curve)("side", v.ease.side);
  io("x1", x1)("y1", y1)("x2", x2)("y2", y2);
  io.require(v.value >= 0 && v.value <= max_volume && x1 >= 0 && x1 <= 1 && x2 >= 0 && x2 <= 1);
}

void fields(auto& io, OngoingSound& v) {
  SoundSpec& sound = v.sound;
  io("src", sound.src)("trimStart", sound.trim_start)("length", sound.length)("vol", sound.volume);
  io("fadeIn", sound.fade_in)("fadeOut", sound.fade_out)("loop", sound.loop)("bus", sound.bus);
  io("played", v.played)("owner", v.owner)("music", v.is_music);
  io("speed", sound.speed)("from", sound.from)("until", sound.until)("duck", sound.duck);
  io("keyframes", v.keys)("keyed", v.keyed);
  io.require(sound.speed >= min_sound_speed && sound.speed <= max_sound_speed && sound.duck >= 0 &&
             sound.duck <= 1);
  io.require(is_project_path(sound.src) && sound.volume >= 0 && sound.volume <= max_volume);
}

void fields(auto& io, Error& v) {
  io("code", v.code)("file", v.file)("place", v.place)("message", v.message);
}

void fields(auto& io, FinalStage& v) {
  io("id", v.id)("stage", v.stage);
}

void fields(auto& io, Event& v) {
  auto left = v.stage ? std::optional(*v.stage) : std::nullopt;
  io("left", left);
  if (left) v.stage = std::make_shared<const FinalStage>(std::move(*left));
  std::string token = v.command ? v.command->text : "";
  io("kind", v.kind)("playback", v.playback)("time", v.time)("late", v.late)("id", v.id);
  io("token", token)("skipped", v.skipped)("reason", v.reason)("error", v.error);
  io("speaker", v.speaker)("text", v.text)("voice", v.voice)("options", v.options);
  io("option", v.option)("actor", v.actor)("prefab", v.prefab);
  io("cast", v.role.cast)("mood", v.role.mood)("portrait", v.role.portrait)("color", v.role.color);
  if (v.command || v.kind != EventKind::token) return;
  auto command = make_command(token, Project());
  io.require(bool(command));
  if (command) v.command = std::make_shared<const Command>(std::move(*command));
}

void fields(auto& io, SavedItem& v) {
  Target& target = v.request.target;
  io("id", v.id)("kind", target.kind)("path", target.path)("json", target.json);
  io("rewind", v.request.rewind_speed)("from", v.request.from)("announced", v.announced);
  io("skipAsked", v.skip_asked)("fingerprint", v.fingerprint)("faults", v.faults);
  io("advanceAsked", v.advance_asked);
  const double speed = v.request.rewind_speed.value_or(1);
  io.require(v.id > 0 && speed >= min_rewind_speed && speed <= max_rewind_speed &&
             (target.is_text() || target.path.empty() || is_project_path(target.path)));
}

void fields(auto& io, Playback::TokenTrace& v) {
  io("key", v.key)("time", v.time)("fired", v.fired)("when", v.when);
}

void fields(auto& io, Playback::Progress& v) {
  io("elapsed", v.elapsed)("nextCue", v.next_cue)("holding", v.holding);
  io("duration", v.duration)("tokens", v.tokens);
  io("seam", v.seam)("laps", v.laps)("leaving", v.leaving)("answers", v.answers);
}

void fields(auto& io, SaidLine& v) {
  io("cutscene", v.cutscene)("speaker", v.speaker)("speakerLid", v.speaker_lid)("mood", v.mood);
  io("portrait", v.portrait)("voice", v.voice)("text", v.text)("lid", v.lid)("markup", v.markup);
  io("chosen", v.chosen)("chosenLid", v.chosen_lid)("named", v.named);
  for (const std::string* path : {&v.portrait, &v.voice})
    io.require(path->empty() || is_project_path(*path));
}

void fields(auto& io, Snapshot& v) {
  io("backlog", v.backlog.lines)("saidInCutscene", v.backlog.current);
  io("flags", v.flags)("triggers", v.triggers)("sounds", v.sounds)("events", v.events);
  io("queue", v.queue)("cutscene", v.cutscene)("inner", v.inner)("scene", v.scene);
  io("lastId", v.last_id)("duckedBy", v.ducking.by)("duckerEnded", v.ducking.ended_at);
  io("touched", v.touched)("world", v.world)("prelude", v.prelude);
}

template <class T>
concept Optional = requires(T& value) { value.has_value(); };
template <class T>
concept Keyed = requires { typename T::mapped_type; };
template <class T>
concept Listed = std::same_as<T, std::vector<typename T::value_type>>;

// A field that is left out reads as the value that the struct starts with, so each is compared
// with a fresh one.
class SnapshotWriter {
 public:
  template <class T>
  static Json write(T& value) {
    if constexpr (std::is_same_v<T, Time>) {
      return std::clamp(static_cast<double>(value.count()), 0.0, largest_whole);
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<int>(value);
    } else if constexpr (std::is_same_v<T, FlagValue>) {
      return std::visit([](const auto& plain) { return Json(plain); }, value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      return value;
    } else if constexpr (Optional<T>) {
      return value ? write(*value) : Json();
    } else if constexpr (Keyed<T>) {
      Json::Object entries;
      for (auto& [name, item] : value) entries.emplace_back(name, write(item));
      return entries;
    } else if constexpr (Listed<T>) {
      Json::Array items;
      for (auto& item : value) items.push_back(write(item));
      return items;
    } else {
      SnapshotWriter given, usual;
      T fresh;
      fields(given, value);
      fields(usual, fresh);
      Json::Object kept;
      for (std::size_t i = 0; i < given.fields_.size(); ++i) {
        if (given.fields_[i] != usual.fields_[i]) kept.push_back(std::move(given.fields_[i]));
      }
      return kept;
    }
  }

  template <class T>
  SnapshotWriter& operator()(const char* name, T& value) {
    fields_.emplace_back(name, write(value));
    return *this;
  }
  void require(bool /*holds*/) {}

 private:
  Json::Object fields_;
};

class SnapshotReader {
 public:
  template <class T>
  void read(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, Time>) {
      value = Time(static_cast<Time::rep>(whole(json, largest_whole)));
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(whole(json, static_cast<int>(std::get<T>(last_enumerators))));
    } else if constexpr (std::is_same_v<T, FlagValue>) {
      require(json.boolean() || json.number() || json.string());
      if (json.boolean()) value = *json.boolean();
      if (json.number()) value = *json.number();
      if (json.string()) value = *json.string();
    } else if constexpr (std::is_same_v<T, bool>) {
      if (require(json.boolean())) value = *json.boolean();
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(
          whole(json, std::min(static_cast<double>(std::numeric_limits<T>::max()), largest_id)));
    } else if constexpr (std::is_same_v<T, double>) {
      if (require(json.number() && std::abs(*json.number()) <= largest_real))
        value = *json.number();
    } else if constexpr (std::is_same_v<T, std::string>) {
      if (require(json.string())) value = *json.string();
    } else if constexpr (Optional<T>) {
      read(json, value.emplace(typename T::value_type()));
    } else if constexpr (Keyed<T>) {
      if (!require(json.object())) return;
      for (const auto& [name, item] : *json.object()) read_at('.' + name, item, value[name]);
    } else if constexpr (Listed<T>) {
      for (std::size_t i = 0; require(json.array()) && i < json.array()->size(); ++i)
        read_at(fmt::format("[{}]", i), (*json.array())[i], value.emplace_back());
    } else if (require(json.object())) {
      const Json* outer = std::exchange(object_, &json);
      fields(*this, value);
      object_ = outer;
    }
  }

  template <class T>
  SnapshotReader& operator()(const char* name, T& value) {
    if (const Json* json = object_->find(name)) read_at(std::string(".") + name, *json, value);
    return *this;
  }

  // False from the first fault on, so that nothing more is read.
  bool require(bool holds) {
    if (!holds && !fault) fault = place_.empty() ? "" : place_.substr(1);
    return !fault;
  }

  std::optional<std::string> fault;  // its place

 private:
  template <class T>
  void read_at(const std::string& step, const Json& json, T& value) {
    place_ += step;
    read(json, value);
    place_.resize(place_.size() - step.size());
  }

  std::uint64_t whole(const Json& json, double most) {
    const double number = json.number() ? *json.number() : -1;
    const bool fits = require(number >= 0 && number <= most && number == std::floor(number));
    return fits ? static_cast<std::uint64_t>(number) : 0;
  }

  const Json* object_ = nullptr;
  std::string place_;
};

}  // namespace

std::string write_snapshot(Snapshot snapshot) {
  Json::Object all{{"flipbook", snapshot_name}, {"version", format_version}};
  const Json rest = SnapshotWriter::write(snapshot);
  all.insert(all.end(), rest.object()->begin(), rest.object()->end());
  return format_json_line(std::move(all));
}

void renumber(Snapshot& snapshot, PlaybackId last_used) {
  if (last_used == 0 && snapshot.last_id <= largest_likely_id) return;
  std::map<PlaybackId, PlaybackId> ids{{0, 0}};
  // Each item gets its own, even where inflated ids were rounded to the same.
  const auto name = [&](SavedItem& item) {
    ids.try_emplace(std::exchange(item.id, last_used + 1), last_used + 1);
    ++last_used;
  };
  const auto refer = [&](PlaybackId& id) {
    const auto [entry, is_new] = ids.try_emplace(id, last_used + 1);
    last_used += is_new ? 1 : 0;
    id = entry->second;
  };
  for (SavedItem& item : snapshot.queue) name(item);
  if (snapshot.inner) name(*snapshot.inner);
  for (OngoingSound& sound : snapshot.sounds) refer(sound.owner);
  for (Event& event : snapshot.events) refer(event.playback);
  refer(snapshot.ducking.by);
  snapshot.last_id = last_used;
}

Result<Snapshot> read_snapshot(std::string_view text) {
  const auto json = parse_json(text, snapshot_name);
  if (!json) return json.error();
  const Json* kind = json->find("flipbook");
  const Json* version = json->find("version");
  if (!kind || *kind != Json(snapshot_name) || !version || !version->number())
    return Error{ErrorCode::invalid, "", "", "this is not a snapshot"};
  if (*version != Json(format_version)) {
    return Error{ErrorCode::unsupported, snapshot_name, "version",
                 fmt::format("it is of version {}, and this Flipbook reads version {}",
                             *version->number(), format_version)};
  }
  Snapshot snapshot;
  SnapshotReader reader;
  reader.read(*json, snapshot);
  if (reader.fault)
    return Error{ErrorCode::invalid, snapshot_name, *reader.fault, "this value is damaged"};
  return snapshot;
}

}  // namespace flipbook::core
