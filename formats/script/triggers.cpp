#include "formats/script/triggers.hpp"

#include "formats/base/limits.hpp"
#include "formats/script/codecs.hpp"

namespace flipbook::core {
namespace {

struct TriggerFile {
  std::vector<Trigger> triggers;
  Origin origin;
};

Codec<std::vector<double>> zone_codec() {
  auto zone = codec::checked(
      codec::list(codec::number(-max_coordinate, max_coordinate)),
      [](const std::vector<double>& box, Reader& reader) {
        if (box.size() == 4 && box[2] > 0 && box[3] > 0) return;
        reader.error("expected [x, y, width, height], with a width and a height above 0");
      });
  zone.schema.set("minItems", 4);
  zone.schema.set("maxItems", 4);
  return zone;
}

Codec<Trigger> trigger_codec() {
  using namespace codec;
  using T = Trigger;
  constexpr Presence needed = Presence::required;
  const Field<T> room{"room", &T::room, label_text(), "Only in this room; else in any."};
  std::vector<std::string> names;
  std::vector<Codec<T>> tables;
  const auto add = [&](const char* name, const char* doc, const std::vector<Field<T>>& own) {
    std::vector<Field<T>> fields{
        {"cutscene", &T::cutscene, id(), "What it plays.", needed},
        {tag_info("on", names.emplace_back(name), doc), name},
        {"repeat", &T::repeat, boolean(), "It plays again on a new entry, or after its cooldown."},
        {"cooldown", &T::cooldown, milliseconds(), "The least time from its end to a repeat."}};
    fields.insert(fields.end(), own.begin(), own.end());
    tables.push_back(record<T>(std::move(fields)));
  };
  add("zoneEnter", "The reported position is in a rectangle.",
      {{"zone", &T::zone, zone_codec(), "[x, y, width, height].", needed}, room});
  add("firstVisit", "The game reports a room.",
      {{"room", &T::room, label_text(), "Its name.", needed}});
  add("flagSet", "A flag is set.", {{"flag", &T::flag, label_text(), "Its name.", needed}, room});
  add("event", "The game reports an event.",
      {{"name", &T::name, label_text(), "Of the event.", needed}, room});
  return checked(tagged("on", "trigger", &T::on, names, tables), [](const T& one, Reader& reader) {
    if (one.repeat || one.cooldown == Time::zero()) return;
    const Reader::Step step(reader, "cooldown");
    reader.warning(R"(cooldown has no effect without "repeat": true)");
  });
}

const Codec<TriggerFile>& trigger_file_codec() {
  static const auto instance = []() -> Codec<TriggerFile> {
    const auto bare = codec::list(trigger_codec());
    const auto wrapped = codec::record<TriggerFile>({
        {codec::version_info(codec::Presence::optional), format_version},
        {"triggers", &TriggerFile::triggers, bare, "When several are due at once, in this order.",
         codec::Presence::required},
    });
    return {[=](const Json& json, TriggerFile& file, Reader& reader) {
              if (json.object()) return wrapped.read(json, file, reader);
              bare.read(json, file.triggers, reader);
            },
            wrapped.write, codec::any_of({bare.schema, wrapped.schema})};
  }();
  return instance;
}

}  // namespace

std::optional<std::vector<Trigger>> read_triggers(const FileSource& files,
                                                  Diagnostics& diagnostics) {
  auto json = read_json(files, triggers_file);
  if (!json && json.error().code == ErrorCode::not_found) return std::vector<Trigger>();
  auto file = codec::read_document(std::move(json), triggers_file, trigger_file_codec(),
                                   diagnostics, [](const TriggerFile&, Reader&) {});
  return file ? std::optional(std::move(file->triggers)) : std::nullopt;
}

Json triggers_schema() {
  return codec::document_schema("Flipbook triggers", trigger_file_codec().schema);
}

}  // namespace flipbook::core
