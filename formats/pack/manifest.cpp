#include "formats/pack/manifest.hpp"

#include "formats/record.hpp"

namespace flipbook::core {

const codec::Shape& codec::manifest_shape() {
  static const auto instance = record<Manifest>({
      version(Presence::stated),
      {"quality", &Manifest::quality, quality(), "Of the pack.", Presence::stated},
      {"clips", &Manifest::clips, named(quality()), "The quality of each clip, by its folder."},
      {"files", &Manifest::files, list(text()), "The path of every other entry."},
  });
  return instance;
}

Result<Manifest> read_manifest(const FileSource& files) {
  Diagnostics found;
  auto manifest = codec::read_document<Manifest>(read_json(files, manifest_file), manifest_file,
                                                 codec::manifest_shape(), found);
  if (!manifest) return found.errors.front();
  return std::move(*manifest);
}

}  // namespace flipbook::core
