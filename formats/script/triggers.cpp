#include "formats/script/triggers.hpp"

#include "formats/base/limits.hpp"
#include "formats/scene_codecs.hpp"
#include "formats/script/codecs.hpp"

namespace flipbook::core {
namespace codec {
namespace {

struct TriggerFile {
  std::vector<Trigger> triggers;
  Origin origin;

  bool operator==(const TriggerFile&) const = default;
};

Codec<std::vector<double>> zone_codec() {
  auto zone =
      checked(list(number(-max_coordinate, max_coordinate)),
              [](const std::vector<double>& box, Reader& reader) {
                if (box.size() == 4 && box[2] > 0 && box[3] > 0) return;
                reader.error("expected [x, y, width, height], with a width and a height above 0");
              });
  zone.min = zone.max = 4;
  return zone;
}

Codec<Trigger> trigger_codec() {
  using T = Trigger;
  constexpr Presence needed = Presence::required;
  const Field<T> room{"room", &T::room, label_text(), "Only in this room; else in any."};
  std::vector<Codec<T>> tables;
  const auto add = [&](const char* name, const char* doc, const Fields<T>& own) {
    const Fields<T> fields{
        {"cutscene", &T::cutscene, id(), "What it plays.", needed},
        tag("on", name, doc),
        {"when", &T::when, expression(), "It is due only while this holds too."},
        {"repeat", &T::repeat, boolean(), "It plays again on a new entry, or after its cooldown."},
        {"cooldown", &T::cooldown, milliseconds(), "The least time from its end to a repeat."}};
    tables.push_back(record(fields + own));
  };
  add("zoneEnter", "The reported position is in a rectangle.",
      {{"zone", &T::zone, zone_codec(), "[x, y, width, height].", needed}, room});
  add("firstVisit", "The game reports a room.",
      {{"room", &T::room, label_text(), "Its name.", needed}});
  add("flagSet", "A flag is set.", {{"flag", &T::flag, label_text(), "Its name.", needed}, room});
  add("event", "The game reports an event.",
      {{"name", &T::name, label_text(), "Of the event.", needed}, room});
  return checked(tagged<&T::on>("trigger", tables), [](const T& one, Reader& reader) {
    if (one.repeat || one.cooldown == Time::zero()) return;
    const Reader::Step step(reader, "cooldown");
    reader.warning(R"(cooldown has no effect without "repeat": true)");
  });
}

}  // namespace

const Shape& triggers_shape() {
  static const auto instance = shorthand<TriggerFile>({
      version(),
      {"triggers", &TriggerFile::triggers, list(trigger_codec()),
       "When several are due at once, in this order.", Presence::required},
  });
  return instance;
}

}  // namespace codec

std::optional<std::vector<Trigger>> read_triggers(const FileSource& files,
                                                  Diagnostics& diagnostics) {
  auto json = read_json(files, triggers_file);
  if (!json && json.error().code == ErrorCode::not_found) return std::vector<Trigger>();
  auto file = codec::read_document<codec::TriggerFile>(std::move(json), triggers_file,
                                                       codec::triggers_shape(), diagnostics);
  return file ? std::optional(std::move(file->triggers)) : std::nullopt;
}

}  // namespace flipbook::core
