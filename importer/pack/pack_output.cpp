#include "importer/pack/pack_output.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/pack/manifest.hpp"
#include "formats/script/triggers.hpp"
#include "formats/write/save.hpp"
#include "importer/outputs.hpp"
#include "importer/pack/project_tree.hpp"
#include "importer/pack/scratch_folder.hpp"
#include "importer/pack/zip_writer.hpp"

namespace flipbook::core::importer {
namespace {

bool lies_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

// What a file manager leaves in any folder that it shows.
bool is_desktop_litter(std::string_view path) {
  const std::string name = to_lower(file_name(path));
  return name == ".ds_store" || name == "thumbs.db" || name == "desktop.ini";
}

// Writes to `file`, and counts it in `done`.
ByteSink with_progress(NewFile& file, std::uint64_t& done, std::uint64_t total,
                       const Observer& observer) {
  return [&, total](ByteView piece) {
    done += piece.size();
    observer.progress("writing", static_cast<std::int64_t>(done), static_cast<std::int64_t>(total));
    return file.write(piece);
  };
}

}  // namespace

PackOutput::PackOutput(const fs::path& path)
    : name_(path.string()), path_(real_path(path.has_filename() ? path : path.parent_path())) {
  std::error_code ignored;
  if (!path_.has_filename()) path_ = path_.parent_path();
  loose_ = !path.has_filename() || fs::is_directory(path_, ignored);
}

Result<PackOutput> PackOutput::at(const fs::path& path, const fs::path& root) {
  if (path.empty()) return usage_error("name the pack, as in -o game.fbpack");
  PackOutput output(path);
  if (const Status named = check_new_name(output.path_.filename().string()); !named)
    return of_file(output.name_, named.error());
  if (const Status free = output.check_place(root); !free) return free.error();

  // Better now than after the encoding.
  fs::path parent = output.path_.parent_path();
  while (!is_present(parent) && parent.has_relative_path()) parent = parent.parent_path();
  if (const auto trial = ScratchFolder::make_in(parent); !trial)
    return of_file(output.name_, trial.error());
  return output;
}

Error PackOutput::refusal(std::string_view why) const {
  return {.file = name_, .message = fmt::format("{}; write the pack somewhere else", why)};
}

Status PackOutput::check_place(const fs::path& root) const {
  const fs::path project = real_path(root);
  if (lies_within(project, path_)) {
    return refusal(project == path_ ? "this is the project itself" : "the project is in here");
  }
  if (Status free = loose_ ? Status() : check_output({.root = root}, name_); !free) return free;
  for (const char* own : {"clips", "scenes", "cutscenes", "strings", "fx", "locales", project_file,
                          triggers_file, manifest_file}) {
    if (lies_within(path_, real_path(root / own)))
      return refusal(fmt::format("it would be taken for the project's own {}", own));
  }
  std::error_code ignored;
  const fs::file_status old = fs::status(path_, ignored);
  if (!fs::exists(old)) return {};
  if (fs::is_directory(old)) {
    const FolderLock turn = FolderLock::wait_for(path_.parent_path());
    return check_old_folder();
  }
  if (loose_) return refusal("this is a file, not a folder");
  if (!fs::is_regular_file(old)) return refusal("this is a pipe or a device");
  const bool is_spare = is_pack_file(path_) || fs::is_empty(path_, ignored);
  return lies_within(path_, project) && !is_spare
             ? refusal("this is a file of the project, and no pack")
             : Status();
}

Status PackOutput::check_old_folder() const {
  if (lies_within(real_path("."), path_)) {
    return Error{.file = name_,
                 .message = "a pack replaces its folder whole, so run this from outside it"};
  }
  const auto manifest = read_manifest(DiskSource(path_));
  if (!manifest && manifest.error().code != ErrorCode::not_found) {
    return Error{.file = name_,
                 .message = fmt::format("cannot tell which of its files are a pack's ({}); remove "
                                        "the folder, or write the pack somewhere else",
                                        describe(manifest.error()))};
  }
  std::set<std::string> own;
  if (manifest) own = {manifest->files.begin(), manifest->files.end()};
  std::error_code failure;
  for (const std::string& name : files_under(path_, failure)) {
    if (own.contains(name) || name == manifest_file || is_desktop_litter(name)) continue;
    return refusal(fmt::format("a pack replaces its folder whole, and {} is not a pack's", name));
  }
  return failure ? system_error(name_, "read it", failure) : Status();
}

std::uint64_t PackOutput::bytes_of(std::span<const NamedContent> entries) const {
  if (!loose_) return zip_bytes(entries);
  std::uint64_t bytes = 0;
  for (const NamedContent& entry : entries) bytes += entry.content.bytes;
  return bytes;
}

Status PackOutput::write(std::span<const NamedContent> entries, const Observer& observer) const {
  if (loose_) return write_folder(entries, observer);
  return replace_file(path_, [&](const fs::path& draft) -> Status {
    auto file = NewFile::create(draft, name_);
    if (!file) return file.error();
    std::uint64_t done = 0;
    const ByteSink sink = with_progress(*file, done, bytes_of(entries), observer);
    if (Status written = write_zip(entries, observer, sink); !written) return written;
    return file->close_flushed();
  });
}

Status PackOutput::write_folder(std::span<const NamedContent> entries,
                                const Observer& observer) const {
  const auto scratch = ScratchFolder::make_in(path_.parent_path());
  if (!scratch) return of_file(name_, scratch.error());
  const fs::path fresh = scratch->fresh();
  const std::uint64_t total = bytes_of(entries);
  std::uint64_t done = 0;
  for (const auto& [path, content] : entries) {
    auto file = NewFile::create(fresh / path, (fs::path(name_) / path).string());
    if (!file) return file.error();
    const auto poured = pour(content, observer, with_progress(*file, done, total, observer));
    if (!poured) return poured.error();
    if (Status closed = file->close_flushed(); !closed) return closed;
  }

  const FolderLock turn = FolderLock::wait_for(path_.parent_path());
  // Again, since encoding may have taken long.
  if (Status free = is_present(path_) ? check_old_folder() : Status(); !free) return free;
  const std::error_code failure = scratch->put_in_place(path_);
  return failure ? system_error(name_, "replace it", failure) : Status();
}

}  // namespace flipbook::core::importer
