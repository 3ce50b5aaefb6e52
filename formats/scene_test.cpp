#include "formats/scene_test.hpp"

#include "formats/base/limits.hpp"
#include "formats/record.hpp"
#include "formats/scene_codecs.hpp"

namespace flipbook::core {
namespace {

Codec<Tolerance> tolerance_codec() {
  return codec::record<Tolerance>({
      {"channel", &Tolerance::channel, codec::number(0, 255), "A difference that does not count."},
      {"pixels", &Tolerance::pixels, codec::number(0, 1e9), "How many pixels may differ by more."},
      {"loudness", &Tolerance::loudness, codec::number(0, 100),
       "By how many dB the mix may differ."},
  });
}

Codec<std::vector<int>> picture_size_codec() {
  return codec::checked(codec::list(codec::image_side()),
                        [](const std::vector<int>& size, Reader& reader) {
                          if (size.size() != 2) reader.error("expected [width, height]");
                        });
}

const Codec<SceneTest>& scene_test_codec() {
  using codec::Presence;
  static const auto instance = codec::record<SceneTest>({
      {codec::version_info(Presence::optional), format_version},
      {"target", &SceneTest::target, codec::text(), "A scene, a cutscene or a clip.",
       Presence::required},
      {"at", &SceneTest::at, codec::list(codec::time_point()),
       "Elapsed times, or markers, whose pictures are compared."},
      {"input", &SceneTest::input, codec::text(), "As for --input."},
      {"flags", &SceneTest::flags, codec::named(codec::flag_value()), "Set before it starts."},
      {"lang", &SceneTest::lang, codec::id(), "Else the project's language."},
      {"rewind", &SceneTest::rewind,
       codec::optional(codec::number(min_rewind_speed, max_rewind_speed)),
       "Rewinds the target at this speed."},
      {"size", &SceneTest::size, picture_size_codec(), "Of the pictures; else the stage's."},
      {"tolerance", &SceneTest::tolerance, tolerance_codec(),
       "How far pictures and sound may stray."},
  });
  return instance;
}

}  // namespace

std::optional<SceneTest> read_scene_test(const FileSource& files, const std::string& path,
                                         Diagnostics& diagnostics) {
  return codec::read_document(read_json(files, path), path, scene_test_codec(), diagnostics,
                              [](const SceneTest&, Reader&) {});
}

Json scene_test_schema() {
  return codec::document_schema("Flipbook scene test", scene_test_codec().schema);
}

}  // namespace flipbook::core
