// SRT, WebVTT and ASS files, once they are UTF-8.
#include <algorithm>

#include "importer/footage/text_encoding.hpp"
#include "importer/video/cue_files.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace flipbook::test {

void fuzz_subtitles(std::string_view input) {
  using namespace core::importer;
  const auto text = to_utf8(input, "UTF-8");
  if (!text) return;
  const auto captions = read_cue_file(*text, false);
  if (!captions || !*captions) return;
  expect(std::ranges::is_sorted(**captions, {}, &core::Caption::in), "captions are in order");
  for (const core::Caption& caption : **captions) {
    expect(caption.in < caption.out && !caption.text.empty(), "a caption shows something");
    expect(bool(to_utf8(caption.text, "UTF-8")), "a caption is whole characters");
  }
}

}  // namespace flipbook::test
