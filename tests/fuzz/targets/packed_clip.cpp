// A packed clip. Checksums would turn nearly every input away, so it is also tried as one layer.
#include "formats/pack/packed_clip.hpp"

#include <algorithm>

#include "importer/pack/pictures/clip_file.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/memory_files.hpp"

namespace flipbook::test {
namespace {

void read_packed_clip(core::Bytes file) {
  MemoryFiles files;
  files.put("clip", std::move(file));
  const auto clip = core::packed::PackedClip::open(files, "clip");
  expect(clip || clip.error().code != core::ErrorCode::io, "nothing past the end is asked for");
  if (!clip || clip->size().width * clip->size().height > 1 << 20) return;
  for (std::uint32_t i = 0; i < std::min(clip->pictures(), 4U); ++i) {
    core::Image dark(clip->size()), light(clip->size());
    std::ranges::fill(dark.bytes(), 0);
    std::ranges::fill(light.bytes(), 255);
    const core::Status decoded = clip->decode(i, dark);
    expect(decoded || decoded.error().file == "clip", "an error names the file");
    expect(!decoded || (clip->decode(i, light) && std::ranges::equal(dark.bytes(), light.bytes())),
           "every pixel is set");
  }
}

}  // namespace

void fuzz_packed_clip(std::string_view input) {
  const core::Bytes bytes(input.begin(), input.end());
  read_packed_clip(bytes);

  core::Bytes wrapped;
  const core::importer::ByteSink keep = [&](core::ByteView piece) {
    wrapped.insert(wrapped.end(), piece.begin(), piece.end());
    return core::Status();
  };
  core::importer::ClipFile file(keep);
  expect(file.begin({40, 24}, 1) && file.add_layer(0, 1, bytes) && file.finish(), "it is wrapped");
  read_packed_clip(std::move(wrapped));
}

}  // namespace flipbook::test
