// A small project in memory with nothing wrong in it, for a test to break.
#pragma once

#include "tests/support/assets.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"
#include "tools/check/check.hpp"

namespace flipbook::test {

struct Checked {
  std::shared_ptr<MemoryFiles> files = std::make_shared<MemoryFiles>();
  core::CheckOptions options{.files = files};

  // A 640x360 stage, a 16x8 clip "c" of 10 frames and 1 s, an image, and 1 s of sound at half
  // scale.
  Checked() {
    put("flipbook.json", R"({"width": 640, "height": 360})");
    put_clip("c", R"("fps": 10)");
    put("images/dot.png", numbered_png(0, {8, 8}));
    put("audio/half.wav", steady_wav(1000, 16384));
  }

  void put(const std::string& path, std::string_view content) const { files->put(path, content); }

  void put_clip(const std::string& id, const std::string& fields) const {
    put_numbered_clip([&](auto& path, auto content) { put(path, content); }, id, 10, {16, 8},
                      fields);
  }

  // scenes/a.json, 2 s long. `fields` each end in a comma.
  void put_tracks(const std::string& tracks, const std::string& fields = "") const {
    put("scenes/a.json", R"({"duration": 2000, )" + fields + R"("tracks": [)" + tracks + "]}");
  }

  void put_token(const std::string& token) const {
    put_tracks(R"({"kind": "cue", "cues": [{"t": 0, "token": ")" + token + R"("}]})");
  }

  // Each as "error: file: place: message".
  std::vector<std::string> findings() const {
    const core::Diagnostics found = check_project(options).findings;
    std::vector<std::string> lines;
    lines.reserve(found.errors.size() + found.warnings.size());
    for (const core::Error& each : found.errors) lines.push_back("error: " + describe(each));
    for (const core::Error& each : found.warnings) lines.push_back("warning: " + describe(each));
    return lines;
  }

  void finds_nothing() const {
    const auto lines = findings();
    CAPTURE(lines);
    CHECK(lines.empty());
  }

  void finds_only(const std::string& start, const std::string& words) const {
    const auto lines = findings();
    CAPTURE(lines, start, words);
    REQUIRE(lines.size() == 1);
    CHECK(lines[0].starts_with(start));
    CHECK_THAT(lines[0], has_text(words));
  }
};

}  // namespace flipbook::test
