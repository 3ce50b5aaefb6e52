#include "formats/strings.hpp"

#include <algorithm>

#include "formats/pseudo.hpp"
#include "formats/record.hpp"

namespace flipbook::core {
namespace {

void read_translations(const Json& json, Strings::Table& strings, Reader& reader) {
  if (!json.object()) return reader.expected("an object", json);
  for (const auto& [lid, value] : *json.object()) {
    if (lid == "version" || lid == "$schema" || lid.starts_with("x-")) continue;
    const Reader::Step step(reader, lid);
    if (!value.string()) {
      reader.expected("a text in quotes", value);
    } else if (!value.string()->empty()) {
      strings.emplace(lid, *value.string());
    }
  }
}

}  // namespace

const std::string* Strings::find(std::string_view lid, bool has_authored_text) const {
  if (const auto found = translations.find(lid); found != translations.end()) return &found->second;
  const auto copy = copies.find(lid);
  return copy == copies.end() || has_authored_text ? nullptr : &copy->second;
}

Strings read_strings(const FileSource& files, std::string_view language,
                     const std::string& authored, Diagnostics& diagnostics) {
  // The authored texts take their turn among the files, and no later one outranks them.
  const std::vector<std::string> present =
      *files.once("", [&] { return list_stems(files, "strings", ".json"); });
  std::vector<std::string> offered = present;
  offered.push_back(authored);

  const Codec<Strings::Table> shape({codec::Kind::object}, &read_translations);
  Strings strings;
  strings.has_file = strings.is_pseudo = is_pseudo(language);
  std::vector<std::string> names = matching_languages(language, offered);
  if (strings.is_pseudo) {
    for (std::string& name : matching_languages(authored, offered))
      names.push_back(std::move(name));
  }
  bool is_copy = false;
  const std::size_t first_error = diagnostics.errors.size();
  for (const std::string& name : names) {
    is_copy |= is_same_language(name, authored);
    if (std::ranges::count(present, name) == 0) continue;
    const std::string path = strings_file(name);
    strings.has_file = true;
    if (is_copy && strings.copies.empty()) strings.copies_file = path;
    auto table =
        codec::read_document<Strings::Table>(read_json(files, path), path, shape, diagnostics);
    if (table) (is_copy ? strings.copies : strings.translations).merge(*table);
  }
  for (Error& error : std::span(diagnostics.errors).subspan(first_error)) error.minor = true;
  return strings;
}

}  // namespace flipbook::core
