#include "importer/pack/bare_text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/codec.hpp"
#include "formats/write/documents.hpp"
#include "player/cutscene/file_fingerprint.hpp"

namespace flipbook::core::importer {
namespace {

// A name alone does not tell: "x-wing" may be an actor. So this follows the format's own table.
void find_unread(codec::Value value, std::set<const Json*>& unread) {
  using codec::Kind;
  const codec::Shape& shape = value.shape;
  if (shape.kind == Kind::reference) return find_unread({shape.target(), value.address}, unread);
  if (shape.kind == Kind::either || shape.kind == Kind::tagged)
    return find_unread(value.part(), unread);
  if (shape.kind == Kind::optional || shape.kind == Kind::list || shape.kind == Kind::named) {
    for (std::size_t i = 0; i < value.state(); ++i) find_unread(value.part(i), unread);
  }
  if (shape.kind != Kind::record && shape.kind != Kind::shorthand) return;
  for (const codec::FieldInfo& field : shape.fields) find_unread(value.field(field), unread);
  const Json* written = shape.origin(value.address).json.get();
  if (written == nullptr || shape.open) return;
  const Json loose = shape.loose ? codec::write(value.field(*shape.loose)) : Json();
  for (const auto& [name, item] : written->fields()) {
    const bool is_read =
        std::ranges::count(shape.fields, std::string_view(name), &codec::FieldInfo::name) > 0 ||
        loose.find(name) != nullptr;
    if (!is_read) unread.insert(&item);
  }
}

Json copy_without(const Json& json, const std::set<const Json*>& unread) {
  if (json.array()) {
    Json::Array items(json.items().size());
    std::ranges::transform(json.items(), items.begin(),
                           [&](const Json& item) { return copy_without(item, unread); });
    return items;
  }
  if (!json.object()) return json;
  Json::Object fields;
  for (const auto& [name, value] : json.fields()) {
    if (!unread.contains(&value)) fields.emplace_back(name, copy_without(value, unread));
  }
  return fields;
}

// Of the string, the comment or else the one character that `text` starts with.
std::size_t json_token_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*")) return text.find("*/", 2) + 2;
  if (!text.starts_with('"')) return 1;
  std::size_t end = 1;
  while (text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

// Takes the field "$schema" out of the outermost object, with one of the commas beside it.
void erase_schema(std::string& text) {
  constexpr const char* spaces = " \t\r\n";
  const auto token_end = [&](std::size_t at) {
    return at + json_token_length(std::string_view(text).substr(at));
  };
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); at = token_end(at)) {
    depth += (text[at] == '{' || text[at] == '[') - (text[at] == '}' || text[at] == ']');
    if (depth != 1 || text.compare(at, token_end(at) - at, R"("$schema")") != 0) continue;
    const std::size_t colon = text.find_first_not_of(spaces, token_end(at));
    if (text[colon] != ':') continue;
    const std::size_t value = text.find_first_not_of(spaces, colon + 1);
    if (text[value] != '"') continue;
    std::size_t end = text.find_first_not_of(spaces, token_end(value));
    if (text[end] == ',') {
      end = text.find_first_not_of(spaces, end + 1);
    } else if (const std::size_t before = text.find_last_of(",{", at); text[before] == ',') {
      at = before;
    }
    text.erase(at, end - at);
    return;
  }
}

}  // namespace

Json read_fields(const Json& json, const codec::Shape& shape,
                 const std::vector<std::string>& own_tags) {
  const auto root = std::make_shared<const Json>(json);
  const std::shared_ptr<void> model = shape.make();
  const codec::Value value{shape, model.get()};
  Diagnostics ignored;
  Reader reader(root, "", ignored);
  reader.own_tags = own_tags;
  value.read(*root, reader);
  std::set<const Json*> unread;
  find_unread(value, unread);
  return copy_without(*root, unread);
}

std::string bare_script(const Json& json, const codec::Shape& shape,
                        const std::vector<std::string>& own_tags) {
  Json bare = read_fields(json, shape, own_tags);
  if (const std::uint64_t changed = fingerprint_of_file(json) ^ fingerprint_of_file(bare))
    bare.set(dropped_fields_mark, fmt::format("{:016x}", changed));
  return format_json_line(bare);
}

std::string bare_strings(const Json& json) {
  Json::Object strings = *json.object();
  std::erase_if(strings, [](const auto& field) {
    return field.first == "$schema" || field.first.starts_with("x-");
  });
  return format_json_line(strings);
}

std::string bare_shader(const Preset& preset) {
  std::string text;
  for (const std::string_view line : split_fields(preset.source, '\n'))
    text.append(line.substr(0, line.find_last_not_of(" \t") + 1)).push_back('\n');
  text.erase(text.find_last_not_of('\n') + 1);
  return text + '\n';
}

std::string bare_data(std::string_view text) {
  text = text.substr(0, text.find('\0'));  // where the parser stopped
  std::string bare;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, json_token_length(text));
    if (!token.starts_with('/')) bare += token;
    text.remove_prefix(token.size());
  }
  erase_schema(bare);
  return bare;
}

}  // namespace flipbook::core::importer
