#include "tools/translation/assign_lids.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/markup.hpp"
#include "formats/scene.hpp"
#include "formats/script/cutscene.hpp"
#include "tools/translation/translation_table.hpp"

namespace flipbook::core {
namespace {

constexpr std::size_t most_lid_words = 4;
constexpr std::size_t most_lid_letters = 28;  // of each half

// Lower-case ASCII words joined by '_', which outlast any spreadsheet and encoding. Letters of
// other scripts are left out.
std::string slug_of(std::string_view text, std::size_t most_words) {
  // U+00C0 to U+00DF without their accents; the next 32 are their lower case.
  constexpr std::string_view latin = "aaaaaaaceeeeiiiidnooooo ouuuuyts";
  std::string slug;
  std::size_t words = 0;
  bool in_word = false;
  for (std::size_t i = 0; i < text.size() && slug.size() < most_lid_letters; ++i) {
    char c = text[i];
    if (c == '\xC3' && i + 1 < text.size()) c = latin[text[++i] & 0x1F];
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c | 0x20);
    if ((c & 0x80) != 0 || c == '\'') continue;
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (is_letter && !in_word && words++ == most_words) break;
    if (is_letter && !in_word && !slug.empty()) slug += '_';
    if (is_letter) slug += c;
    in_word = is_letter;
  }
  return slug;
}

// Digits alone would be read as a number or a date, so they follow a `noun`.
std::string name_in_lid(std::string_view text, std::size_t most_words, std::string_view noun) {
  std::string slug = slug_of(text, most_words);
  if (has_letter(slug)) return slug;
  if (slug.empty()) {
    std::uint32_t sum = 0;
    for (const char c : text) sum = sum * 31 + static_cast<unsigned char>(c);
    slug = fmt::format("{:04x}", sum % 65'521);
  }
  return fmt::format("{}_{}", noun, slug);
}

class LidMaker {
 public:
  // In any letter case, so that no two differ only by that.
  void reserve(std::string_view lid) { taken_.insert(to_lower(lid)); }

  std::string make(const AuthoredText& text) {
    const std::string base = base_of(text);
    std::string lid = base;
    for (int& count = counts_.try_emplace(base, 1).first->second; !taken_.insert(lid).second;)
      lid = fmt::format("{}_{}", base, ++count);
    return lid;
  }

 private:
  static std::string base_of(const AuthoredText& text) {
    if (text.kind != AuthoredText::Kind::words) {
      return (text.kind == AuthoredText::Kind::cast ? "cast." : "speaker.") +
             name_in_lid(text.speaker, most_lid_words, "name");
    }
    const std::string_view id = std::string_view(text.file).substr(text.file.find('/') + 1);
    std::string file = name_in_lid(id.substr(0, id.rfind('.')), SIZE_MAX, "scene");
    if (file == "flipbook" || file == "captions") file.insert(0, "scene_");  // the player's own
    std::string words = text.markup ? parse_markup(*text.text).text : *text.text;
    words.resize(std::min(words.find(", plural,"), words.size()));
    return fmt::format("{}.{}", file, name_in_lid(words, most_lid_words, "text"));
  }

  std::set<std::string> taken_;
  std::map<std::string, int> counts_;  // the last that was tried after each base
};

Status reserve_known_lids(const FileSource& files, const TextCatalog& catalog, LidMaker& maker) {
  for (const CatalogEntry& entry : catalog.entries) maker.reserve(entry.lid);
  for (const std::string& lid : catalog.stand_in_lids) maker.reserve(lid);
  for (const char* folder : {"strings", sources_folder}) {
    for (const std::string& name : list_stems(files, folder, ".json")) {
      const auto json =
          read_json(files, fmt::format("{}/{}.json", folder, name), RepeatedFields::keep);
      if (!json) return json.error();
      for (const auto& field : json->fields()) maker.reserve(field.first);
    }
  }
  return {};
}

// The first lid that translates each speaker's name, and no other text.
std::map<std::string, std::string> lids_of_speakers(const TextCatalog& catalog) {
  std::map<std::string, std::string> lids;
  for (const AuthoredText& text : catalog.texts) {
    if (text.kind != AuthoredText::Kind::speaker || text.lid.empty()) continue;
    if (catalog.entries[catalog.entry_of.at(text.lid)].text == text.text)
      lids.try_emplace(text.speaker, text.lid);
  }
  return lids;
}

void note_step_types(const Json& json, std::set<std::string>& types) {
  if (const std::string* type = json["type"].string()) types.insert(*type);
  for (const char* list : {"steps", "tracks", "actions"}) {
    for (const Json& item : json[list].items()) note_step_types(item, types);
  }
}

// In a file that breaks its format, a text might be missed or taken for something else.
Status check_documents(const FileSource& files, const TextCatalog& catalog) {
  Diagnostics found;
  for (const std::string& file : catalog.documents) {
    if (file.starts_with("scenes/")) {
      read_scene(files, file, found);
      continue;
    }
    auto json = read_json(files, file);
    if (!json) return json.error();
    std::set<std::string> types;  // any may be one that the game registers
    note_step_types(*json, types);
    read_cutscene(std::move(*json), file, found,
                  std::vector<std::string>(types.begin(), types.end()));
  }
  return found.errors.empty() ? Status() : found.errors[0];
}

using NewLids = std::vector<std::pair<const AuthoredText*, std::string>>;

Result<FileChange> with_lids(const FileSource& files, const std::string& file,
                             const NewLids& lids) {
  Bytes bytes;
  if (const Status read = read_file(files, file, max_json_bytes, bytes); !read) return read.error();
  auto editor = JsonEditor::open(std::string(as_letters(bytes)), file);
  if (!editor) return editor.error();
  for (const auto& [text, lid] : lids) {
    if (const Status set = editor->set(text->path, text->lid_field(), lid, text->text_field());
        !set) {
      return set.error();
    }
  }
  return json_change(file, editor->text());
}

}  // namespace

Result<std::vector<AssignedFile>> assign_lids(const FileSource& files, const TextCatalog& catalog) {
  LidMaker maker;
  Status ready = catalog.all_lids_known();
  if (ready) ready = check_documents(files, catalog);
  if (ready) ready = reserve_known_lids(files, catalog, maker);
  if (!ready) return ready.error();

  std::map<std::string, std::string> speakers = lids_of_speakers(catalog);
  std::map<std::string, NewLids> by_file;
  for (const AuthoredText& text : catalog.texts) {
    if (!text.needs_lid()) continue;
    std::string own;
    std::string& lid = text.kind == AuthoredText::Kind::words ? own : speakers[text.speaker];
    if (lid.empty()) lid = maker.make(text);
    by_file[text.file].emplace_back(&text, lid);
  }
  std::vector<AssignedFile> assigned;
  assigned.reserve(by_file.size());
  for (const auto& [file, lids] : by_file) {
    auto change = with_lids(files, file, lids);
    if (!change) return change.error();
    assigned.push_back({std::move(*change), static_cast<int>(lids.size())});
  }
  return assigned;
}

}  // namespace flipbook::core
