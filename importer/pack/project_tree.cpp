#include "importer/pack/project_tree.hpp"

#include <algorithm>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/pack/manifest.hpp"
#include "importer/input.hpp"
#include "importer/pack/cache.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/checksums.hpp"
#include "importer/store/trash.hpp"
#include "system/wildcards.hpp"

namespace flipbook::core::importer {
namespace {

bool matches_any(std::string_view patterns, std::string_view path) {
  const std::string name = to_lower(file_name(path));
  return std::ranges::any_of(split_fields(patterns, ' '),
                             [&](std::string_view pattern) { return matches_name(pattern, name); });
}

// Its first bytes, padded with zeros.
std::string head_of(const fs::path& file) {
  constexpr std::size_t length = 512;
  const DiskSource disk({});
  const auto size = disk.size(file.string());
  Bytes head(size ? std::min<std::uint64_t>(*size, length) : 0);
  if (head.empty() || !disk.read(file.string(), 0, head)) head.clear();
  head.resize(length);
  return std::string(as_letters(head));
}

// A game's .ts may be TypeScript, and its .ogg sound, so content tells those.
bool is_video(std::string_view path, const std::string& head) {
  if (matches_any("*.mp4 *.m4v *.mov *.mkv *.webm *.avi *.ogv *.wmv *.flv *.mpg *.mpeg *.m2v *.mts "
                  "*.m2ts *.vob *.mxf *.3gp *.y4m *.ivf *.dv *.nut *.h264 *.h265 *.hevc",
                  path))
    return true;
  const std::string brand = head.substr(8, 4);
  if (head.substr(4, 4) == "ftyp") {
    return !matches_any("*.m4a *.m4b *.aac *.avif *.heic *.heif", path);
  }
  constexpr std::size_t packet = 188;  // of a transport stream
  return head.starts_with("\x1a\x45\xdf\xa3") || (head.starts_with("RIFF") && brand == "AVI ") ||
         (head.starts_with("OggS") && head.find("\x80theora") != std::string::npos) ||
         (head[0] == 'G' && head[packet] == 'G' && head[2 * packet] == 'G' &&
          head.find('\0') < packet);
}

bool starts_as_pack(std::string_view path, const std::string& head) {
  constexpr std::size_t first_name_at = 30;
  return matches_any("*.fbpack", path) ||
         (head.starts_with("PK\3\4") && head.substr(first_name_at).starts_with(manifest_file));
}

}  // namespace

const char* barred_name(Barred why) {
  constexpr const char* names[] = {"",       "footage",   "tests", "trash", "backup",
                                   "hidden", "checksums", "pack",  "cache", "sources"};
  return names[static_cast<int>(why)];
}

bool is_pack_file(const fs::path& file) {
  return starts_as_pack(file.generic_string(), head_of(file));
}

ProjectTree::ProjectTree(const fs::path& project_root)
    : root(project_root),
      files(std::make_shared<DiskSource>(project_root)),
      real_root_(real_path(project_root)) {
  for (const std::string& id : list_clips(root)) find_footage(id, folder_of_clip(id));
  for (const std::string& id : list_swept(root)) find_footage(id, place_in_trash(id));
}

void ProjectTree::find_footage(const std::string& id, const std::string& folder) {
  const auto clip = read_json(files, join_path(folder, clip_file));
  if (!clip) return;
  const Json& source = (*clip)["source"];
  if (source["options"].find("recolor")) return;  // its source is another clip
  const auto add = [&](const Json& recorded) {
    if (!recorded.string()) return;
    const fs::path input = recorded_path(root, id, recorded.text());
    for (const fs::path& file : files_of_input(input)) {
      if (const auto identity = identity_of(file)) footage_.insert(*identity);
    }
  };
  add(source["file"]);
  for (const Json& subtitles : source["options"]["subtitles"].items()) add(subtitles["file"]);
}

bool ProjectTree::is_file(const std::string& path) const {
  if (is_pack_) return static_cast<bool>(files.size(path));
  std::error_code ignored;
  return fs::is_regular_file(root / path, ignored) && !files.is_miscased(path);
}

bool ProjectTree::is_folder(const std::string& path) const {
  std::error_code ignored;
  return fs::is_directory(root / path, ignored) && !files.is_miscased(path);
}

std::vector<std::string> ProjectTree::children(const std::string& folder) const {
  const auto leads_back = [&](const std::string& path) {
    if (std::error_code ignored; !fs::is_symlink(root / path, ignored)) return false;
    const fs::path target = real_path(root / path);
    for (std::string_view above = folder;; above = parent_path(above)) {
      if (std::ranges::mismatch(target, real_path(root / above)).in1 == target.end()) return true;
      if (above.empty()) return false;
    }
  };
  std::vector<std::string> paths = files.list(folder);
  for (std::string& name : paths) name = join_path(folder, name);
  std::erase_if(paths, leads_back);
  std::ranges::sort(paths);
  return paths;
}

Barred ProjectTree::barred(const std::string& path) const {
  if (path.empty() || is_pack_) return Barred::no;
  const std::string folder(parent_path(path));
  auto above = barred_folders_.find(folder);
  if (above == barred_folders_.end()) above = barred_folders_.emplace(folder, barred(folder)).first;
  if (above->second != Barred::no) return above->second;
  if (const Barred why = barred_by_name(path); why != Barred::no) return why;

  const fs::path whole = root / path;
  if (std::error_code ignored; fs::is_symlink(whole, ignored)) {
    const std::string target = real_path(whole).lexically_relative(real_root_).generic_string();
    const bool stays_within = target != path && target != "." && !target.starts_with("..");
    // A link into a hidden folder is how some tools store a project's large files.
    const Barred why = stays_within && fs::exists(whole, ignored) ? barred(target) : Barred::no;
    if (why != Barred::no && why != Barred::hidden) return why;
  }
  if (!is_file(path)) return is_file(join_path(path, manifest_file)) ? Barred::pack : Barred::no;
  const std::string head = head_of(whole);
  if (starts_as_pack(path, head)) return Barred::pack;
  const auto identity = identity_of(whole);
  const bool is_source = identity && footage_.contains(*identity);
  return is_source || is_video(path, head) ? Barred::footage : Barred::no;
}

Barred ProjectTree::barred_by_name(const std::string& path) const {
  const std::string_view name = file_name(path);
  if (path == "tests") return Barred::tests;
  if (path == "strings/sources") return Barred::sources;
  if (name == trash_folder) return Barred::trash;
  if (name == default_cache_folder || PackCache::is_entry_name(name)) return Barred::cache;
  if (matches_any(".recovery *.bak *.bak.* *.backup *.old *~ #*# *.orig *.swp *.blend1", path))
    return Barred::backup;
  if (name.starts_with('.') || matches_any("thumbs.db desktop.ini __macosx", path))
    return Barred::hidden;
  if (name == checksums_file && is_file(join_path(parent_path(path), clip_file)))
    return Barred::checksums;
  return name.ends_with(".fbclip") ? Barred::pack : Barred::no;
}

void ProjectTree::expand(const Glob& glob, const std::function<void(const std::string&)>& visit,
                         const std::string& folder) const {
  for (const std::string& path : children(folder)) {
    const Glob rest = glob.after(file_name(path));
    if (!rest.may_match()) continue;
    if (is_folder(path) && barred(path) == Barred::no) {
      expand(rest, visit, path);
    } else if (is_folder(path) || (rest.matches() && is_file(path))) {
      visit(path);
    }
  }
}

}  // namespace flipbook::core::importer
