#include "formats/strings.hpp"

#include "formats/names.hpp"
#include "formats/record.hpp"

namespace flipbook::core {
namespace {

std::string canonical_language(std::string_view language) {
  std::string tag = to_lower(language);
  std::ranges::replace(tag, '_', '-');
  return tag;
}

void read_translations(const Json& json, Strings& strings, Reader& reader) {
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

std::vector<std::string> matching_languages(std::string_view language,
                                            const std::vector<std::string>& available) {
  std::vector<std::string> matches;
  for (std::string tag = canonical_language(language); !tag.empty();) {
    const auto found = std::ranges::find(available, tag, canonical_language);
    if (found != available.end()) matches.push_back(*found);
    const std::size_t dash = tag.rfind('-');
    tag.resize(dash == std::string::npos ? 0 : dash);
  }
  return matches;
}

std::optional<Strings> read_strings(const FileSource& files, std::string_view language,
                                    Diagnostics& diagnostics) {
  Strings merged;
  for (const std::string& name :
       matching_languages(language, list_stems(files, "strings", ".json"))) {
    const std::string path = "strings/" + name + ".json";
    auto strings =
        codec::read_document(read_json(files, path), path, Codec<Strings>{read_translations},
                             diagnostics, [](const Strings&, Reader&) {});
    if (!strings) return std::nullopt;
    merged.merge(*strings);
  }
  return merged;
}

Json strings_schema() {
  Json body = codec::fields_schema(std::array{codec::version_info(codec::Presence::optional)});
  body.set("patternProperties", Json::Object{{"^x-", true}});
  body.set("additionalProperties", codec::text().schema);
  return codec::document_schema("Flipbook strings", body);
}

}  // namespace flipbook::core
