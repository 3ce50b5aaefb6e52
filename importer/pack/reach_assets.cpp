#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "importer/pack/bare_text.hpp"
#include "importer/pack/reacher.hpp"
#include "importer/store/catalog.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/text/fonts.hpp"
#include "player/timeline/captions.hpp"

namespace flipbook::core::importer {
namespace {

// A ZIP's names are UTF-8, and a reader takes `\` for a separator.
bool can_name_entry(const std::string& path) {
  const auto again = parse_json(format_json_line(path), "");
  const auto clean = project_path("", path);
  return again && again->text() == path && clean && *clean == path;
}

bool is_strings_file(std::string_view path) {
  return parent_path(path) == "strings" && path.ends_with(".json");
}

}  // namespace

bool has_extension(std::string_view path, std::string_view extensions) {
  const std::string extension = to_lower(file_name(path).substr(file_stem(path).size()));
  return std::ranges::count(split_fields(extensions, ' '), extension) > 0;
}

FileKind kind_by_name(const std::string& path) {
  if (is_image_name(path)) return FileKind::image;
  if (has_extension(path, ".wav .flac .ogg .oga .opus .mp3")) return FileKind::sound;
  if (has_extension(path, ".ttf .otf .ttc")) return FileKind::font;
  if (parent_path(without_locale(path)) == "fx" && path.ends_with(".frag")) return FileKind::effect;
  return FileKind::data;
}

void Reacher::fail(Error error, const Use& use) {
  found_.errors.push_back(use.blame(std::move(error)));
}

void Reacher::warn(const Use& use, std::string message) {
  found_.warnings.push_back({ErrorCode::invalid, use.file, use.place, std::move(message)});
}

bool Reacher::may_ship(const std::string& path, const Use& use) {
  if (!can_name_entry(path)) {
    fail({.file = path, .message = "a name in a pack must be UTF-8 with no \\; rename it"}, use);
    return false;
  }
  // What a scene draws or plays ships, even if it is hidden or was also baked into a clip.
  const Barred why = tree_.barred(path);
  if (why == Barred::no || why == Barred::hidden || why == Barred::footage) return true;
  fail({.file = path,
        .message = fmt::format("a pack never holds this ({}); move it among the project's assets",
                               barred_name(why))},
       use);
  return false;
}

void Reacher::text(const std::string& path, FileKind kind, std::string content, const Use& use) {
  if (can_name_entry(path) || may_ship(path, use))
    reach_.files[path] = {kind, use, std::move(content)};
}

// Whether only other languages have this file or clip.
bool Reacher::is_for_others(const std::string& path) const {
  const auto is_in = [&](const std::string& locale) {
    const std::string place = path_in_locale(locale, path);
    return tree_.is_file(place) || holds_clip(files_, place);
  };
  return !is_in("") && std::ranges::none_of(walk_.locale.folders(), is_in) &&
         std::ranges::any_of(list_locales(tree_.files), is_in);
}

std::string Reacher::advice_for(const std::string& missing) const {
  return is_for_others(missing) ? "; locales/ has it, but not for every language that uses it"
                                : suggest_file(files_, missing);
}

bool Reacher::is_there(const std::string& path, const Use& use) {
  const auto size = files_.size(path);
  if (size) return true;
  Error error = size.error();
  if (error.code == ErrorCode::not_found) error.message += advice_for(path);
  fail(error, use);
  return false;
}

// In a whole project every scene and cutscene ships, so one that is played only has to exist.
void Reacher::played(const std::string& named, const Use& use) {
  const std::string path = walk_.locale.file(named);
  if (!is_there(path, use) || !may_ship(path, use)) return;
  if (target_ && walk_.seen.insert(path).second) walk_.unread_scripts.push_back(path);
}

void Reacher::file(const std::string& named, FileKind kind, const Use& use) {
  if (named.empty() || observer_.cancelled()) return;
  const std::string path = walk_.locale.file(named);
  // These two ship by their own rules, once every walk is over.
  if (kind == FileKind::data && (path == project_file || is_strings_file(path))) return;
  const auto [entry, is_new] = reach_.files.try_emplace(path, ReachedFile{kind, use});
  ReachedFile& reached = entry->second;
  if (kind == FileKind::data && reached.kind == kind && has_extension(path, ".json .jsonc") &&
      walk_.seen.insert("data " + path).second)
    walk_.unread_data.push_back(path);
  if (!is_new) {
    // A use that tells what the file is outranks one that does not.
    if (kind == FileKind::data || kind == reached.kind) return;
    if (reached.kind != FileKind::data) {
      return fail({.file = path,
                   .message = fmt::format("it is used both as {} and as {}",
                                          kind_name(reached.kind), kind_name(kind))},
                  use);
    }
    reached = {kind, use};
  }
  if (!is_there(path, use) || !may_ship(path, use)) return;
  if (kind == FileKind::font) {
    if (const auto font = load_fonts(files_, {&path, 1}, {}); !font) fail(font.error(), use);
  } else if (kind == FileKind::effect) {
    const auto effect = load_preset(files_, file_stem(path),
                                    Locale(files_, locale_in(path), reach_.project.language));
    if (!effect) return fail(effect.error(), use);
    reached.text = bare_shader(**effect);
  }
}

void Reacher::preset(const std::string& name, const Use& use) {
  const auto loaded = load_preset(files_, name, walk_.locale);
  if (!loaded) {
    Error error = loaded.error();
    if (error.file.empty()) error.file = fmt::format("fx/{}.frag", name);
    return fail(std::move(error), use);
  }
  if (without_locale((*loaded)->file).starts_with("fx/"))
    file((*loaded)->file, FileKind::effect, use);
}

// One under clips/ counts even when it is broken; elsewhere, a clip.json may be the game's own.
bool Reacher::is_clip(const std::string& folder) {
  const auto [known, is_new] = is_clip_folder_.try_emplace(folder);
  if (!is_new || folder.empty()) return known->second;
  Diagnostics ignored;
  const bool is_described = tree_.is_file(join_path(folder, clip_file));
  const bool is_among_clips = parent_path(without_locale(folder)) == "clips";
  known->second = (is_described && is_among_clips) ||
                  ((is_described || is_among_clips) && read_clip(files_, folder, ignored));
  return known->second;
}

void Reacher::clip(const std::string& named, const Use& use) {
  if (observer_.cancelled()) return;
  const std::string folder = walk_.locale.clip(named);
  if (seen_clips_.insert(folder).second) open_new_clip(folder, use);
  const auto reached = reach_.clips.find(folder);
  if (reached == reach_.clips.end()) return;
  if (const auto& audio = reached->second.sequence.audio)
    file(*audio, FileKind::sound, {join_path(folder, clip_file), "audio"});
}

void Reacher::open_new_clip(const std::string& folder, const Use& use) {
  Diagnostics reading;
  auto read = read_clip(files_, folder, reading);
  found_.warnings.insert(found_.warnings.end(), reading.warnings.begin(), reading.warnings.end());
  if (read && read->packed && !tree_.is_pack()) {
    return fail({.file = folder, .message = "this clip is from a pack; bake it again"}, use);
  }
  auto sequence = read ? open_clip(tree_.files, folder, reading) : std::nullopt;
  if (!sequence) {
    Error error = reading.errors.front();
    if (error.file == folder && error.code == ErrorCode::not_found)
      error.message += advice_for(folder);
    return fail(error, use);
  }
  if (!may_ship(folder, use)) return;
  for (std::size_t i = 0; i < sequence->reader->count; ++i) {
    if (const Status found = sequence->reader->find(i); !found) return fail(found.error(), use);
  }
  files_.sift(read->captions);
  sequence->captions = read->captions;
  for (std::string& lid : lids_of_captions(*sequence)) lids_.insert(std::move(lid));
  reach_.clips[folder] = {use, std::move(*read), std::move(*sequence)};
}

std::vector<std::string> Reacher::lids_of_captions(const core::Sequence& clip) const {
  const auto* source = choose_captions(clip, reach_.project.language, reach_.project.language);
  return source ? caption_lids(file_name(clip.path), source->second) : std::vector<std::string>();
}

}  // namespace flipbook::core::importer
