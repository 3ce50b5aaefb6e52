// What the fuzzer feeds. Each takes any bytes, and throws when a promise of the code is broken.
#pragma once

#include <array>
#include <stdexcept>
#include <string_view>

namespace flipbook::test {

void fuzz_png(std::string_view input);
void fuzz_still(std::string_view input);
void fuzz_token(std::string_view input);
void fuzz_markup(std::string_view input);
void fuzz_expression(std::string_view input);
void fuzz_time(std::string_view input);
void fuzz_scene(std::string_view input);
void fuzz_clip(std::string_view input);
void fuzz_sheet(std::string_view input);
void fuzz_subtitles(std::string_view input);
void fuzz_sound_length(std::string_view input);
void fuzz_cutscene(std::string_view input);
void fuzz_triggers(std::string_view input);
void fuzz_snapshot(std::string_view input);
void fuzz_zip(std::string_view input);
void fuzz_packed_clip(std::string_view input);
void fuzz_shader(std::string_view input);
void fuzz_csv(std::string_view input);

bool restores_and_plays(std::string_view snapshot);  // fuzz_snapshot, which is false when refused

struct FuzzTarget {
  std::string_view name;  // also its folder in tests/fuzz/corpus
  void (*run)(std::string_view input);
};

inline constexpr auto fuzz_targets = std::to_array<FuzzTarget>({
    {"png", fuzz_png},
    {"still", fuzz_still},
    {"token", fuzz_token},
    {"markup", fuzz_markup},
    {"expression", fuzz_expression},
    {"time", fuzz_time},
    {"scene", fuzz_scene},
    {"clip", fuzz_clip},
    {"sheet", fuzz_sheet},
    {"subtitles", fuzz_subtitles},
    {"sound_length", fuzz_sound_length},
    {"cutscene", fuzz_cutscene},
    {"triggers", fuzz_triggers},
    {"snapshot", fuzz_snapshot},
    {"zip", fuzz_zip},
    {"packed_clip", fuzz_packed_clip},
    {"shader", fuzz_shader},
    {"csv", fuzz_csv},
});

inline void expect(bool kept, const char* promise) {
  if (!kept) throw std::logic_error(promise);
}

}  // namespace flipbook::test
