#include "tools/translation/text_catalog.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <span>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/clip.hpp"
#include "formats/markup.hpp"
#include "formats/script/cutscene.hpp"
#include "formats/script/triggers.hpp"
#include "formats/strings.hpp"

namespace flipbook::core {
namespace {

class CatalogReader {
 public:
  CatalogReader(const FileSource& files, const LinkTest& is_link)
      : files_(files), is_link_(is_link) {}

  TextCatalog run() && {
    Diagnostics found;
    catalog_.project = read_project(files_, found).value_or(Project());
    catalog_.faults = found.errors;
    for (const auto& [key, character] : catalog_.project.cast) cast_[key].character = &character;
    read_clips();
    read_documents("scenes");
    read_documents("cutscenes");
    read_stand_ins();
    for (const std::string& start : starts()) tell(start);
    for (const auto& member : catalog_.project.cast) introduce(member.first);
    catalog_.texts.push_back({.kind = AuthoredText::Kind::hint,
                              .lid = skip_hint_lid,
                              .note = "the hint that holding a button skips what is playing"});
    gather_entries();
    return std::move(catalog_);
  }

 private:
  struct Part {
    std::vector<StoryBeat> beats;
    bool told = false;
  };
  struct Member {
    const Character* character = nullptr;
    bool introduced = false;
  };

  void note_minor(const std::vector<Error>& errors) {
    for (const Error& error : errors) catalog_.faults.emplace_back(error).minor = true;
  }

  void read_clips() {
    for (const std::string& id : list_stems(files_, "clips", "")) {
      const std::string folder = clip_folder(id), file = join_path(folder, "clip.json");
      if (const auto size = files_.size(file); !size && size.error().code == ErrorCode::not_found)
        continue;
      Diagnostics found;
      const auto clip = read_clip(files_, folder, found);
      note_minor(found.errors);
      if (clip && clip->source) clip_starts_[id] = to_ms(clip->source->from);
      if (clip && !clip->captions.empty()) read_captions(*clip, id, file);
    }
  }

  void read_captions(const Clip& clip, const std::string& id, const std::string& file) {
    std::vector<std::string>& languages = caption_languages_[file];
    for (const auto& list : clip.captions) languages.push_back(list.first);
    const auto own = matching_languages(catalog_.project.language, languages);
    const auto& [language, captions] =
        clip.captions[own.empty() ? 0 : std::ranges::find(languages, own[0]) - languages.begin()];
    const std::vector<std::string> lids = caption_lids(id, captions);
    std::multimap<Time, std::size_t> by_time;
    for (std::size_t i = 0; i < captions.size(); ++i) by_time.emplace(captions[i].in, i);
    std::vector<StoryBeat>& beats = parts_[clips_.emplace_back(clip_folder(id))].beats;
    for (const auto& [in, i] : by_time) {
      beats.emplace_back(AuthoredText{
          .kind = AuthoredText::Kind::caption,
          .lid = lids[i],
          .text = captions[i].text,
          .file = file,
          .path = {"captions", language, i},
          .note = fmt::format("a caption that shows for {} ms", format_ms(captions[i].out - in)),
          // Any track may show it, so its tags are the only sign.
          .markup = parse_markup(captions[i].text).text != captions[i].text});
    }
  }

  std::vector<std::string> documents_under(const std::string& folder) const {
    std::vector<std::string> found;
    for (const std::string& id : list_stems(files_, folder, ".json"))
      found.push_back(fmt::format("{}/{}.json", folder, id));
    const auto below = search_sub_folders(files_, folder, is_link_);
    found.insert(found.end(), below->scripts.begin(), below->scripts.end());
    for (const Error& fault : below->unreadable) found.push_back(fault.file);  // it may have lids
    return found;
  }

  void read_documents(const char* folder) {
    const ClipStart clip_start = [&](const std::string& id) { return clip_starts_[id]; };
    for (const std::string& file : documents_under(folder)) {
      if (const auto json = read_json(files_, file)) {
        parts_[catalog_.documents.emplace_back(file)].beats = beats_of(*json, file, clip_start);
      } else {
        catalog_.faults.push_back(json.error());
      }
    }
  }

  // Their texts are in their language already. `check` reports one that cannot be read.
  void read_stand_ins() {
    for (const std::string& language : list_stems(files_, "locales", "")) {
      for (const char* folder : {"scenes", "cutscenes"}) {
        const std::string home = fmt::format("locales/{}/", language);
        for (const std::string& file : documents_under(home + folder)) {
          const auto json = read_json(files_, file);
          if (!json) continue;
          for (const AuthoredText& text : texts_of(*json, file.substr(home.size())))
            catalog_.stand_in_lids.insert(text.lid);
        }
      }
    }
  }

  std::vector<std::string> starts() {
    Diagnostics found;
    std::vector<std::string> all;
    for (const Trigger& trigger : read_triggers(files_, found).value_or(std::vector<Trigger>()))
      all.push_back(cutscene_file(trigger.cutscene));
    note_minor(found.errors);
    std::set<std::string_view> played;
    for (const auto& [file, part] : parts_) {
      for (const StoryBeat& beat : part.beats) {
        const auto* link = std::get_if<StoryLink>(&beat);
        if (link && link->target != file) played.insert(link->target);
      }
    }
    const std::vector<std::string>& documents = catalog_.documents;
    std::ranges::copy_if(documents, std::back_inserter(all),
                         [&](const std::string& file) { return !played.contains(file); });
    all.insert(all.end(), documents.begin(), documents.end());  // those that play each other
    all.insert(all.end(), clips_.begin(), clips_.end());
    return all;
  }

  // With no recursion, since a story may be a chain of thousands of files.
  void tell(const std::string& start) {
    std::vector<std::string> waiting{start};  // the last is next
    std::vector<std::span<StoryBeat>> playing;
    const auto open = [&](const std::string& target) {
      const auto part = parts_.find(target);
      if (part != parts_.end() && !std::exchange(part->second.told, true))
        playing.emplace_back(part->second.beats);
    };
    while (!waiting.empty()) {
      open(waiting.back());
      waiting.pop_back();
      std::vector<std::string> queued;
      while (!playing.empty()) {
        if (playing.back().empty()) {
          playing.pop_back();
          continue;
        }
        StoryBeat& beat = playing.back().front();
        playing.back() = playing.back().subspan(1);
        if (const auto* link = std::get_if<StoryLink>(&beat)) {
          link->queued ? queued.push_back(link->target) : open(link->target);
        } else {
          add(std::move(std::get<AuthoredText>(beat)));
        }
      }
      waiting.insert(waiting.end(), queued.rbegin(), queued.rend());
    }
  }

  void add(AuthoredText text) {
    if (text.kind == AuthoredText::Kind::speaker && cast_.contains(text.speaker)) {
      introduce(text.speaker);
      if (text.lid.empty()) return;
      text.text = name_of(text.speaker);
    }
    catalog_.texts.push_back(std::move(text));
  }

  void introduce(const std::string& key) {
    Member& member = cast_.at(key);
    if (std::exchange(member.introduced, true)) return;
    catalog_.texts.push_back({.kind = AuthoredText::Kind::cast,
                              .lid = member.character->lid,
                              .text = name_of(key),
                              .file = project_file,
                              .path = {"cast", key},
                              .speaker = key,
                              .note = "a speaker's name"});
  }

  std::string name_of(const std::string& speaker) const {
    const auto member = cast_.find(speaker);
    const bool is_renamed = member != cast_.end() && !member->second.character->name.empty();
    return is_renamed ? member->second.character->name : speaker;
  }

  void gather_entries() {
    std::vector<CatalogEntry>& entries = catalog_.entries;
    for (const AuthoredText& each : catalog_.texts) {
      if (each.lid.empty()) continue;
      const auto [known, is_new] = catalog_.entry_of.try_emplace(each.lid, entries.size());
      if (is_new) entries.push_back({each});
      CatalogEntry& first = entries[known->second];
      if (!first.text && each.text) first = {each};
      if (each.text && each.text != first.text) {
        catalog_.conflicts.push_back(
            {ErrorCode::invalid, each.file, each.lid_place(),
             fmt::format(R"("{}" has another text in {}, and one translation will serve both; )"
                         "to part them, delete one lid and run sceneplay strings --assign",
                         each.lid, first.file)});
      }
      first.markup |= each.markup;
    }
    Diagnostics found;
    const std::string& language = catalog_.project.language;
    const Strings own = read_strings(files_, language, language, found);
    note_minor(found.errors);
    for (CatalogEntry& entry : entries) {
      const std::string* copy = own.find(entry.lid);
      const char* otherwise = entry.kind == AuthoredText::Kind::hint ? default_skip_hint : "";
      entry.source = entry.text.value_or(copy ? *copy : otherwise);
      if (entry.kind == AuthoredText::Kind::words) entry.speaker_name = name_of(entry.speaker);
      if (entry.kind == AuthoredText::Kind::caption)
        entry.own_languages = caption_languages_[entry.file];
    }
  }

  const FileSource& files_;
  const LinkTest& is_link_;
  TextCatalog catalog_;
  std::map<std::string, Part> parts_;  // by file, or a clip's folder
  std::vector<std::string> clips_;     // their folders, in natural order
  std::map<std::string, double> clip_starts_;
  std::map<std::string, std::vector<std::string>> caption_languages_;  // by file
  std::map<std::string, Member> cast_;
};

}  // namespace

bool CatalogEntry::is_needed_in(std::string_view language) const {
  return kind != Kind::caption ||
         (!is_blank(source) && matching_languages(language, own_languages).empty());
}

std::string_view caption_stem(std::string_view lid) {
  constexpr std::string_view start = "captions.";
  if (!lid.starts_with(start)) return {};
  return lid.substr(0, lid.find('.', std::max(start.size(), lid.find_last_not_of("0123456789."))));
}

Status TextCatalog::all_lids_known() const {
  const auto fault = std::ranges::find(faults, false, &Error::minor);
  return fault == faults.end() ? Status() : *fault;
}

Status TextCatalog::complete() const {
  return faults.empty() ? Status() : faults[0];
}

std::vector<std::string> TextCatalog::unused_strings(const Json& strings) const {
  std::vector<std::string> unused;
  for (const auto& [key, value] : strings.fields()) {
    const bool is_reserved = key == "version" || key == "$schema" || key.starts_with("x-") ||
                             key.starts_with("flipbook.");
    const bool may_be_unread = !faults.empty() && key.starts_with("captions.");
    const bool is_used = entry_of.contains(key) || stand_in_lids.contains(key);
    if (!is_used && !is_reserved && !may_be_unread) unused.push_back(key);
  }
  return unused;
}

TextCatalog read_text_catalog(const FileSource& files, const LinkTest& is_link) {
  return CatalogReader(files, is_link).run();
}

std::optional<Error> stale_copy(const Strings& strings, const AuthoredText& text) {
  const auto copy = strings.copies.find(text.lid);
  if (!text.text || copy == strings.copies.end() || copy->second == *text.text) return std::nullopt;
  return Error{
      ErrorCode::invalid, strings.copies_file, text.lid,
      fmt::format("this copy differs from the text in {}, which is the one that shows", text.file)};
}

}  // namespace flipbook::core
