#include "tools/translation/texts.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/paths.hpp"
#include "formats/project.hpp"

namespace flipbook::core {
namespace {

void collect_texts(const Json& json, const std::string& file, const std::string& place,
                   std::vector<AuthoredText>& texts) {
  for (int i = 0; const Json& item : json.items())
    collect_texts(item, file, fmt::format("{}[{}]", place, i++), texts);
  for (const auto& [key, value] : json.fields()) {
    if (key.starts_with("x-") || key == "markers" || value.number()) continue;
    const std::string inner = place.empty() ? key : fmt::format("{}.{}", place, key);
    if (key == "values" && json["kind"] == Json("scene")) {
      // Their names are the author's, and may be "lid" or "markers".
      for (const auto& [name, given] : value.fields())
        collect_texts(given, file, fmt::format("{}.{}", inner, name), texts);
    } else if (!value.string()) {
      collect_texts(value, file, inner, texts);
    } else if ((key == "lid" || key == "speakerLid") && !value.string()->empty()) {
      const std::string* text = json[key == "lid" ? "text" : "speaker"].string();
      texts.push_back({*value.string(), text ? std::optional(*text) : std::nullopt, file, inner});
    }
  }
}

// Where the last two marks of a JSON object are that are neither space nor comment: the one before
// its closing brace, and the brace. The text has been parsed.
std::pair<std::size_t, std::size_t> closing_marks(std::string_view text) {
  std::size_t before = 0, last = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '/') {
      i = text[i + 1] == '*' ? text.find("*/", i + 2) + 1
                             : std::min(text.find_first_of("\r\n", i), text.size());
      continue;
    }
    if (text[i] == '"') {
      for (++i; text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    }
    if (static_cast<unsigned char>(text[i]) > ' ') before = std::exchange(last, i);
  }
  return {before, last};
}

std::string with_entries(std::string text, const Json::Object& entries) {
  if (entries.empty()) return text;
  const std::string_view newline = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const auto [before, brace] = closing_marks(text);
  std::string lines(text[brace - 1] == '\n' ? "" : newline);
  for (const auto& [lid, value] : entries) {
    lines += fmt::format("  {}: {}{}{}", format_json_line(lid), format_json_line(value),
                         &lid == &entries.back().first ? "" : ",", newline);
  }
  text.insert(brace, lines);
  if (text[before] != '{' && text[before] != ',') text.insert(before + 1, ",");
  return text;
}

// The first text of each lid, in the project's order.
std::vector<AuthoredText> distinct_texts(const std::vector<AuthoredText>& texts,
                                         std::vector<Error>& warnings) {
  std::vector<AuthoredText> distinct;
  std::map<std::string_view, std::size_t> index;
  for (const AuthoredText& each : texts) {
    const auto [entry, is_new] = index.try_emplace(each.lid, distinct.size());
    if (is_new) distinct.push_back(each);
    AuthoredText& first = distinct[entry->second];
    if (!first.text) first = each;
    if (!each.text || each.text == first.text) continue;
    warnings.push_back(
        {ErrorCode::invalid, each.file, each.place,
         fmt::format(R"("{}" has another text in {}, and one translation will serve both)",
                     each.lid, first.file)});
  }
  return distinct;
}

}  // namespace

std::vector<AuthoredText> texts_of(const Json& document, const std::string& file) {
  std::vector<AuthoredText> texts;
  collect_texts(document, file, "", texts);
  return texts;
}

Result<std::vector<AuthoredText>> texts_of_project(const FileSource& files) {
  std::vector<AuthoredText> texts;
  for (const char* folder : {"scenes", "cutscenes"}) {
    for (const std::string& id : list_stems(files, folder, ".json")) {
      const std::string file = join_path(folder, id) + ".json";
      const auto json = read_json(files, file);
      if (!json) return json.error();
      collect_texts(*json, file, "", texts);
    }
  }
  return texts;
}

std::vector<std::string> unused_strings(const Json& strings,
                                        const std::vector<AuthoredText>& texts) {
  std::set<std::string_view> known{"version", "$schema"};
  for (const AuthoredText& text : texts) known.insert(text.lid);
  std::vector<std::string> unused;
  for (const auto& [key, value] : strings.fields()) {
    if (!known.contains(key) && !key.starts_with("x-") && !key.starts_with("flipbook."))
      unused.push_back(key);
  }
  return unused;
}

std::optional<Error> stale_copy(const Strings& strings, const AuthoredText& text) {
  const auto copy = strings.copies.find(text.lid);
  if (!text.text || copy == strings.copies.end() || copy->second == *text.text) return std::nullopt;
  return Error{
      ErrorCode::invalid, strings.copies_file, text.lid,
      fmt::format("this copy differs from the text in {}, which is the one that shows", text.file)};
}

Result<StringsUpdate> update_strings(const FileSource& files, const std::string& spelling) {
  const std::string language = language_tag(spelling);
  if (const Status valid = check_id(language); !valid) return usage_error(valid.error().message);
  Diagnostics found;
  const auto project = read_project(files, found);
  if (!project) return found.errors[0];
  const Strings served = read_strings(files, language, project->language, found);
  if (!found.errors.empty()) return found.errors[0];
  const auto texts = texts_of_project(files);
  if (!texts) return texts.error();

  // "pt_br" is the file that is spelt "pt-BR", but not the one for "pt".
  const auto present = matching_languages(language, list_stems(files, "strings", ".json"));
  const bool exists = !present.empty() && is_same_language(present[0], language);
  StringsUpdate update{strings_file(exists ? present[0] : language), "{\n}\n"};
  if (Bytes bytes; exists) {
    if (Status read = read_file(files, update.file, max_json_bytes, bytes); !read)
      return read.error();
    update.content.assign(bytes.begin(), bytes.end());
  }
  const auto json = parse_json(update.content, update.file);
  if (!json) return json.error();
  for (const std::string& key : unused_strings(*json, *texts))
    update.warnings.push_back(
        {ErrorCode::invalid, update.file, key, "nothing uses this string; it was kept"});

  std::set<std::string_view> listed;
  for (const auto& entry : *json->object()) listed.insert(entry.first);
  const bool authored = is_same_language(language, project->language);
  Json::Object entries;
  for (const AuthoredText& each : distinct_texts(*texts, update.warnings)) {
    const std::string text = authored ? each.text.value_or("") : "";
    if (!listed.contains(each.lid)) entries.emplace_back(each.lid, text);
    if (auto stale = authored ? stale_copy(served, each) : std::nullopt)
      update.warnings.push_back(std::move(*stale));
    const bool reads_as_authored = each.text && serves(project->language, language);
    update.untranslated += reads_as_authored || served.find(each.lid) ? 0 : 1;
  }
  update.added = static_cast<int>(entries.size());
  update.content = with_entries(std::move(update.content), entries);
  return update;
}

}  // namespace flipbook::core
