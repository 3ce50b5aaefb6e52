#include "formats/scene_test.hpp"

#include "formats/record.hpp"
#include "formats/scene_codecs.hpp"

namespace flipbook::core {

const codec::Shape& codec::scene_test_shape() {
  static const auto tolerance = record<Tolerance>({
      {"channel", &Tolerance::channel, number(0, 255), "A difference that does not count."},
      {"pixels", &Tolerance::pixels, number(0, 1e9), "How many pixels may differ by more."},
      {"loudness", &Tolerance::loudness, number(0, 100), "By how many dB the mix may differ."},
  });
  const auto is_size = [](const std::vector<int>& size, Reader& reader) {
    if (size.size() != 2) reader.error("expected [width, height]");
  };
  static const auto instance = record<SceneTest>({
      version(),
      {"target", &SceneTest::target, text(), "A scene, a cutscene or a clip.", Presence::required},
      {"at", &SceneTest::at, list(time_point()),
       "Elapsed times, or markers, whose pictures are compared."},
      {"input", &SceneTest::input, text(), "As for --input."},
      {"flags", &SceneTest::flags, named(flag_value()), "Set before it starts."},
      {"lang", &SceneTest::lang, id(), "Else the project's language."},
      {"rewind", &SceneTest::rewind, optional(number(min_rewind_speed, max_rewind_speed)),
       "Rewinds the target at this speed."},
      {"autoAdvance", &SceneTest::auto_advance, optional(milliseconds()),
       "Lines close by themselves, this long after their text and voice."},
      {"size", &SceneTest::size, checked(list(image_side()), is_size),
       "Of the pictures; else the stage's."},
      {"tolerance", &SceneTest::tolerance, tolerance, "How far pictures and sound may stray."},
  });
  return instance;
}

std::optional<SceneTest> read_scene_test(const FileSource& files, const std::string& path,
                                         Diagnostics& diagnostics) {
  return codec::read_document<SceneTest>(read_json(files, path), path, codec::scene_test_shape(),
                                         diagnostics);
}

}  // namespace flipbook::core
