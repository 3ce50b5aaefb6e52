// Part of a pack as a pack of its own.
#include <algorithm>
#include <map>

#include "formats/base/limits.hpp"
#include "formats/base/paths.hpp"
#include "formats/pack/manifest.hpp"
#include "formats/shape.hpp"
#include "formats/write/documents.hpp"
#include "importer/pack/pack_output.hpp"
#include "importer/pack/packer.hpp"
#include "importer/pack/reach.hpp"
#include "importer/pack/scratch_folder.hpp"
#include "importer/store/catalog.hpp"

namespace flipbook::core::importer {
namespace {

Result<Content> unpack_entry(const FileSource& files, const std::string& path, const fs::path& to,
                             const std::string& output, const Observer& observer) {
  const auto size = files.size(path);
  if (!size) return size.error();
  auto file = NewFile::create(to, output);
  if (!file) return file.error();
  Bytes block;
  for (std::uint64_t offset = 0; offset < *size; offset += block.size()) {
    if (observer.cancelled()) return cancellation();
    block.resize(std::min(mebibyte, *size - offset));
    if (const Status read = files.read(path, offset, block); !read) return read.error();
    if (const Status written = file->write(block); !written) return written.error();
  }
  if (const Status closed = file->close(); !closed) return closed.error();
  return Content{.file = to, .bytes = *size};
}

// By path. Those with no text are copied.
std::map<std::string, std::optional<std::string>> entries_of(const Reach& reach) {
  std::map<std::string, std::optional<std::string>> entries;
  for (const auto& [path, file] : reach.files) entries[path] = file.text;
  for (const auto& [folder, reached] : reach.clips) {
    entries.try_emplace(join_path(folder, clip_file));
    if (reached.clip.packed) entries.try_emplace(join_path(folder, reached.clip.packed->file));
  }
  return entries;
}

}  // namespace

Status copy_from_pack(const PackRequest& request, std::shared_ptr<const FileSource> files,
                      const Observer& observer) {
  const auto output = PackOutput::at(request.output, request.root);
  if (!output) return output.error();
  const ProjectTree tree(request.root, std::move(files));
  const auto whole = read_manifest(tree.files);
  if (!whole) return whole.error();
  const auto reach = find_reach(tree, request.target, request.languages, observer);
  if (!reach) return reach.error();
  const auto scratch = ScratchFolder::make_in(real_path(request.output).parent_path());
  if (!scratch) return scratch.error();

  Manifest manifest{.quality = whole->quality, .clips = whole->clips};
  std::erase_if(manifest.clips,
                [&](const auto& clip) { return !reach->clips.contains(clip.first); });
  std::vector<NamedContent> contents{{manifest_file}};
  for (const auto& [path, text] : entries_of(*reach)) {
    const fs::path copy = scratch->path() / std::to_string(contents.size());
    auto content = text ? Content::of_text(*text)
                        : unpack_entry(tree.files, path, copy, request.output.string(), observer);
    if (!content) return content.error();
    contents.push_back({path, std::move(*content)});
    manifest.files.push_back(path);
  }
  contents[0].content =
      Content::of_text(format_json_line(codec::write({codec::manifest_shape(), &manifest})));
  return output->write(contents, observer);
}

}  // namespace flipbook::core::importer
