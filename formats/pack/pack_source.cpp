#include "formats/pack/pack_source.hpp"

#include <functional>
#include <mutex>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "formats/base/edition.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/pack/game_archive.hpp"
#include "formats/pack/manifest.hpp"
#include "formats/pack/zip_source.hpp"

namespace flipbook::core {
namespace {

using SharedFiles = std::shared_ptr<const FileSource>;

// One folder of another source.
class Subfolder final : public FileSource {
 public:
  Subfolder(SharedFiles holder, std::string folder)
      : holder_(std::move(holder)), folder_(std::move(folder)) {}

  Result<std::uint64_t> size(const std::string& path) const override {
    const auto bytes = holder_->size(join_path(folder_, path));
    return bytes ? bytes : of_file(path, bytes.error());
  }
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    const Status read = holder_->read(join_path(folder_, path), offset, into);
    return read ? read : of_file(path, read.error());
  }
  std::vector<std::string> list(const std::string& folder) const override {
    return holder_->list(folder.empty() ? folder_ : join_path(folder_, folder));
  }

 private:
  const SharedFiles holder_;
  const std::string folder_;
};

// A pack's files. One that its manifest lists is never just absent, since a player does without
// many, and would then play something else.
class Listed final : public FileSource {
 public:
  Listed(SharedFiles files, const Manifest& manifest)
      : files_(std::move(files)), listed_(manifest.files.begin(), manifest.files.end()) {}

  Result<std::uint64_t> size(const std::string& path) const override {
    auto bytes = files_->size(path);
    if (bytes || bytes.error().code != ErrorCode::not_found || !listed_.contains(path))
      return bytes;
    return Error{ErrorCode::invalid, path, "", "the pack lists this file, but has lost it"};
  }
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    return files_->read(path, offset, into);
  }
  std::vector<std::string> list(const std::string& folder) const override {
    const std::vector<std::string> present = files_->list(folder);
    std::set<std::string> names(present.begin(), present.end());
    const std::string prefix = folder.empty() ? "" : folder + '/';
    for (auto path = listed_.lower_bound(prefix);
         path != listed_.end() && path->starts_with(prefix); ++path)
      names.insert(path->substr(0, path->find('/', prefix.size())).substr(prefix.size()));
    return {names.begin(), names.end()};
  }
  bool has_arrived(const std::string& path, FilePart part) const override {
    return files_->has_arrived(path, part);
  }

 private:
  const SharedFiles files_;
  const std::set<std::string> listed_;
};

struct OpenedRoot {
  SharedFiles files;
  const ZipDirectory* entries = nullptr;  // those of `files`, if they are one file
};

// Opens another source when it is first asked. A failure is not remembered, since it may pass.
class LazySource final : public FileSource {
 public:
  explicit LazySource(std::function<Result<OpenedRoot>()> open) : open_(std::move(open)) {}

  Result<std::uint64_t> size(const std::string& path) const override {
    const auto root = opened();
    return root ? root->files->size(path) : root.error();
  }
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    const auto root = opened();
    return root ? root->files->read(path, offset, into) : root.error();
  }
  std::vector<std::string> list(const std::string& folder) const override {
    const auto root = opened();
    return root ? root->files->list(folder) : std::vector<std::string>();
  }
  bool has_arrived(const std::string& path, FilePart part) const override {
    const auto root = opened();
    return root ? root->files->has_arrived(path, part) : root.error().code != ErrorCode::pending;
  }

  bool refresh() const override {
    std::unique_lock lock(mutex_);
    const OpenedRoot before = last_;
    is_open_ = false;
    lock.unlock();
    if (!before.entries) return false;  // only the caller knows which loose files have changed
    const auto now = opened();
    return !now || !now->entries || *now->entries != *before.entries;
  }

 private:
  Result<OpenedRoot> opened() const {
    const std::scoped_lock lock(mutex_);
    if (is_open_) return last_;
    auto root = open_();
    is_open_ = bool(root);
    if (root) last_ = *root;
    return root;
  }

  const std::function<Result<OpenedRoot>()> open_;
  mutable std::mutex mutex_;
  mutable OpenedRoot last_;  // that was opened
  mutable bool is_open_ = false;
};

Result<std::shared_ptr<const ZipSource>> open_zip(SharedFiles holder, const std::string& path) {
  auto directory = read_zip_directory(*holder, path);
  if (directory)
    return std::make_shared<const ZipSource>(std::move(holder), path, std::move(*directory));
  // Readers take not_found to be about the file that they asked for, and many do without theirs.
  if (directory.error().code != ErrorCode::not_found) return directory.error();
  return Error{ErrorCode::io, path, "", "cannot open the pack: " + directory.error().message};
}

Result<OpenedRoot> open_pack_file(const SharedFiles& holder, const std::string& path) {
  const auto zip = open_zip(holder, path);
  if (!zip) return zip.error();
  const auto manifest = read_manifest(**zip);
  if (manifest) return OpenedRoot{std::make_shared<Listed>(*zip, *manifest), &(*zip)->entries};
  if (manifest.error().code != ErrorCode::not_found) return manifest.error();
  return Error{ErrorCode::invalid, path, "",
               fmt::format("this ZIP is not a pack: it has no {} at its top", manifest_file)};
}

Result<OpenedRoot> open_folder(SharedFiles files) {
  if (!files->size(manifest_file)) return OpenedRoot{std::move(files)};
  const auto manifest = read_manifest(*files);
  if (!manifest) return manifest.error();
  return OpenedRoot{std::make_shared<Listed>(std::move(files), *manifest)};
}

Result<OpenedRoot> open_named(const SharedFiles& holder, const std::string& root,
                              const SharedFiles& otherwise) {
  if (holder->size(join_path(root, manifest_file)))
    return open_folder(std::make_shared<Subfolder>(holder, root));
  // Some archives give a size for a folder too.
  const bool is_pack = (to_lower(root).ends_with(pack_extension) || holder->size(root)) &&
                       holder->list(root).empty();
  return is_pack ? open_pack_file(holder, root) : open_folder(otherwise);
}

// The file that `root` leads through as if it were a folder.
std::optional<std::string> file_on_the_way(const FileSource& holder, std::string root) {
  if (holder.size(root) || !holder.list(root).empty()) return std::nullopt;
  for (std::size_t end = root.find_last_of("/\\"); end != std::string::npos && end > 0;
       end = root.find_last_of("/\\")) {
    root.resize(end);
    if (holder.size(root) && holder.list(root).empty()) return root;
  }
  return std::nullopt;
}

}  // namespace

SharedFiles open_pack(SharedFiles holder, std::string path) {
  return std::make_shared<LazySource>([holder = std::move(holder), path = std::move(path)] {
    return open_pack_file(holder, path);
  });
}

SharedFiles open_root(SharedFiles holder, std::string root, SharedFiles otherwise) {
  return std::make_shared<LazySource>(
      [holder = std::move(holder), root = std::move(root), otherwise = std::move(otherwise)] {
        if (root.empty()) return open_folder(otherwise);
        const auto zip = file_on_the_way(*holder, root);
        if (plays_only_packs || !zip) return open_named(holder, root, otherwise);
        const auto archive = open_game_archive(holder, *zip, root);
        if (!archive) return Result<OpenedRoot>(archive.error());
        return open_named(*archive, root, std::make_shared<Subfolder>(*archive, root));
      });
}

std::vector<Error> find_pack_damage(SharedFiles holder, const std::string& path) {
  const auto zip = open_zip(std::move(holder), path);
  if (!zip) return {zip.error()};
  std::vector<Error> damage;
  for (const auto& [name, entry] : (*zip)->entries) {
    if (const Status whole = (*zip)->verify(name); !whole) damage.push_back(whole.error());
  }
  return damage;
}

}  // namespace flipbook::core
