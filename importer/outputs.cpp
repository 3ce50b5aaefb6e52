#include "importer/outputs.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/pack/manifest.hpp"
#include "importer/input.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/checksums.hpp"
#include "importer/store/system.hpp"
#include "importer/store/trash.hpp"
#include "importer/store/uses.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

// The outputs are few, so they are held, and each original is compared as it is met.
class OutputWatch {
 public:
  explicit OutputWatch(std::span<const fs::path> outputs) {
    for (const fs::path& output : outputs) {
      const fs::path real = real_path(output);
      if (const auto identity = identity_of(real)) {
        present_.emplace(*identity, output);
        continue;
      }
      absent_.emplace(real, output);
      const auto folder = identity_of(real.parent_path());
      if (folder && is_image_name(real.string())) new_pictures_.emplace(*folder, output);
    }
  }

  // `role` follows "this is".
  void file(const fs::path& path, const std::string& role) {
    const auto identity = identity_of(path);
    const auto output = identity ? present_.find(*identity) : present_.end();
    if (output == present_.end()) return;
    const fs::path shown = tidy(path);
    refuse(output->second, shown == tidy(output->second) ? role : shown.string() + ", " + role);
  }

  // Whatever is written under its name would be taken for it.
  void file_or_place(const fs::path& path, const std::string& role) {
    if (identity_of(path)) return file(path, role);
    const auto output = absent_.find(real_path(path));
    if (output != absent_.end()) refuse(output->second, "the place of " + role);
  }

  // One whose pictures all count, whatever their names.
  void folder(const fs::path& path, const std::string& role) {
    const auto identity = identity_of(path);
    const auto output = identity ? new_pictures_.find(*identity) : new_pictures_.end();
    if (output != new_pictures_.end()) refuse(output->second, "in the folder that is " + role);
  }

  Status verdict;

 private:
  static fs::path tidy(const fs::path& path) {
    std::error_code ignored;
    return fs::absolute(path, ignored)
        .lexically_normal()
        .lexically_proximate(fs::current_path(ignored));
  }

  void refuse(const fs::path& output, const std::string& what) {
    if (!verdict) return;
    verdict = Error{.file = tidy(output).string(),
                    .message = fmt::format("this is {}; write the output somewhere else", what)};
  }

  std::map<FileIdentity, fs::path> present_;
  std::map<fs::path, fs::path> absent_;
  std::map<FileIdentity, fs::path> new_pictures_;  // by their folder
};

// A file with a slip in it still names its pictures and footage, somewhere between its quotes.
Json loosely_read(const FileSource& files, const std::string& path) {
  Bytes bytes;
  if (!read_file(files, path, max_json_bytes, bytes)) return {};
  const std::string text(bytes.begin(), bytes.end());
  if (auto json = parse_json(text, path)) return std::move(*json);
  const std::vector<std::string_view> pieces = split_fields(text, '"');
  return Json::Array(pieces.begin(), pieces.end());
}

class Survey {
 public:
  Survey(const Originals& originals, OutputWatch& watch)
      : originals_(originals), root_(originals.root), disk_(root_), watch_(watch) {}

  void run() {
    if (!is_folder("")) watch_.file(root_, "the pack that is being played");
    if (disk_.size(manifest_file))
      each_file("", "", [&](auto& file) { watch_.file(root_ / file, "an entry of the pack"); });
    for (const fs::path& input : originals_.footage) source(input, "an input of this import");
    for (const std::string& id : list_clips(root_)) clip(folder_of_clip(id), id);
    for (const std::string& id : list_swept(root_)) clip(place_in_trash(id), id);
    for (const char* file : {project_file, "triggers.json"}) script(file);
    for (const char* folder : {"scenes", "cutscenes", "tests"})
      each_file(folder, ".json", [&](const std::string& file) { script(file); });
    const auto plain = [&](const std::string& file) { watch_.file(root_ / file, own_role); };
    each_file("strings", ".json", plain);
    each_file("fx", ".frag", plain);
    each_file(locales_folder, "", [&](const std::string& file) {
      const std::string_view own = without_locale(file);
      const bool is_script = own.starts_with("scenes/") || own.starts_with("cutscenes/");
      is_script ? script(file) : plain(file);
    });
    if (originals_.goldens) each_file("tests/golden", "", plain);
    if (!originals_.target.empty()) target(originals_.target);
    uses(originals_.target, originals_.unsaved);
  }

 private:
  static constexpr const char* own_role = "a file that the project reads";

  void each_file(const std::string& folder, std::string_view ending,
                 const std::function<void(const std::string&)>& visit) const {
    for (const std::string& name : disk_.list(folder)) {
      const std::string path = join_path(folder, name);
      if (!is_folder(path)) {
        if (to_lower(name).ends_with(ending)) visit(path);
      } else if (!leads_back(folder, path)) {
        each_file(path, ending, visit);
      }
    }
  }

  bool is_folder(const std::string& path) const {
    std::error_code ignored;
    return fs::is_directory(root_ / path, ignored);
  }

  // Whether `path` is a link to `folder`, or to a folder on the way there.
  bool leads_back(std::string_view folder, const std::string& path) const {
    if (identity_of(root_ / folder) == identity_of(root_ / path)) return true;
    return !folder.empty() && leads_back(parent_path(folder), path);
  }

  void target(const std::string& path) {
    if (file_name(path) == clip_file) return clip(std::string(parent_path(path)));
    is_folder(path) ? clip(path) : script(path);
  }

  void script(const std::string& file) {
    if (!read_.insert(file).second) return;
    watch_.file(root_ / file, own_role);
    uses(file, loosely_read(disk_, file));
  }

  // It errs towards use, as a sweep does: any word that is a file's path counts.
  void uses(const std::string& file, const Json& content) {
    const std::string role = fmt::format("a file that {} uses", file);
    for (const std::string& word : words_in(content)) {
      const auto path = project_path("", word);
      if (!path) continue;
      watch_.file(root_ / *path, role);
      const bool is_tested_folder =
          file.starts_with("tests/") && word.find('/') != std::string::npos && is_folder(*path);
      if (is_tested_folder || to_lower(*path).ends_with(".json")) target(*path);
    }
  }

  void clip(const std::string& folder) { clip(folder, std::string(file_name(folder))); }

  void clip(const std::string& folder, const std::string& id) {
    if (!read_.insert(folder).second) return;
    const std::string role = "a file of " + folder;
    const auto recorded_source = [&](const std::string& file) {
      source(recorded_path(root_, id, file), "a source of " + folder);
    };
    for (const char* name : {clip_file, checksums_file}) watch_.file(root_ / folder / name, role);
    Diagnostics ignored;
    const auto read = read_clip(disk_, folder, ignored);
    if (!read) {
      for (const std::string& word : words_in(loosely_read(disk_, join_path(folder, clip_file)))) {
        if (!word.empty() && identity_of(recorded_path(root_, id, word))) recorded_source(word);
      }
      return;
    }
    for (const std::string& file : files_of(*read))
      watch_.file_or_place(root_ / *project_path(folder, file), role);
    if (!read->origin.json) watch_.folder(root_ / folder, "the clip " + id);
    if (!read->source) return;
    recorded_source(read->source->file);
    for (const Json& subtitles : read->source->options["subtitles"].items()) {
      if (const std::string* file = subtitles["file"].string()) recorded_source(*file);
    }
  }

  void source(const fs::path& input, const std::string& role) {
    if (!sources_.insert(input).second) return;
    watch_.file_or_place(input, role);
    for (const fs::path& file : files_of_input(input)) watch_.file(file, role);
    watch_.folder(input, role);
  }

  const Originals& originals_;
  const fs::path& root_;
  const DiskSource disk_;
  OutputWatch& watch_;
  std::set<std::string> read_;
  std::set<fs::path> sources_;
};

}  // namespace

Status check_outputs(const Originals& originals, std::span<const fs::path> outputs) {
  if (outputs.empty()) return {};
  OutputWatch watch(outputs);
  Survey(originals, watch).run();
  return watch.verdict;
}

}  // namespace flipbook::core::importer
