// What many scenes share is worked out once, so that the work grows with the project alone.
#include <mutex>

#include <fmt/core.h>

#include "tests/support/made_fonts.hpp"
#include "tests/tools/check/checked.hpp"
#include "tools/check/frozen_files.hpp"

namespace flipbook::test {
namespace {

using namespace core;

// Counts the reads of each file and the listings of each folder.
class CountingFiles final : public FileSource {
 public:
  explicit CountingFiles(std::shared_ptr<const FileSource> files) : files_(std::move(files)) {}

  Result<std::uint64_t> size(const std::string& path) const override { return files_->size(path); }
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    note(path);
    return files_->read(path, offset, into);
  }
  std::vector<std::string> list(const std::string& folder) const override {
    note(folder);
    return files_->list(folder);
  }

  mutable std::map<std::string, int> counts;

 private:
  void note(const std::string& path) const {
    const std::scoped_lock lock(mutex_);
    ++counts[path];
  }

  std::shared_ptr<const FileSource> files_;
  mutable std::mutex mutex_;
};

// Each of `shared` is used, but no more often with 8 of what `add` makes than with 2.
void check_shared(Checked& project, const std::vector<std::string>& shared,
                  std::size_t findings_each, const std::function<void(const std::string& n)>& add) {
  int added = 0;
  const auto counts_with = [&](int count) {
    while (added < count) add(std::to_string(added++));
    const auto counting = std::make_shared<CountingFiles>(project.files);
    project.options.files = counting;
    const auto findings = project.findings();
    CAPTURE(findings);
    CHECK(findings.size() == findings_each * count);
    return counting->counts;
  };
  auto few = counts_with(2), many = counts_with(8);
  for (const std::string& path : shared) {
    CAPTURE(path);
    CHECK(few[path] > 0);
    CHECK(many[path] == few[path]);
  }
}

TEST_CASE("check reads strings, fonts and presets no more often for more scenes and cutscenes") {
  Checked project;
  project.options.language = GENERATE("", "de");
  project.put("flipbook.json", R"({"fonts": ["own.ttf"]})");
  project.put("own.ttf", font_file(truetype_font(U"l", {{font_rectangle(0, 0, 500, 700)}})));
  project.put("strings/en.json", R"({"hi": "Hello"})");
  project.put("strings/de.json", R"({"hi": "Hallo"})");
  check_shared(project, {"strings", "strings/de.json", "own.ttf", "fx"}, 0, [&](const auto& n) {
    project.put("scenes/s" + n + ".json", R"({"duration": 500, "tracks": [
      {"kind": "text", "lid": "hi"}, {"kind": "fx", "preset": "shake"}]})");
    project.put("cutscenes/c" + n + ".json", R"({"steps": [
      {"type": "say", "lid": "hi"}, {"type": "playScene", "scene": "s0"}]})");
  });
}

TEST_CASE("check reads a scene and a sound no more often for more cutscenes that play them") {
  Checked project;
  project.put("hum.wav", steady_wav(100, 3000));
  project.put("scenes/s.json", R"({"tracks": [{"kind": "audio", "src": "hum.wav"}]})");
  check_shared(project, {"scenes/s.json", "hum.wav"}, 0, [&](const auto& n) {
    project.put("cutscenes/c" + n + ".json", R"({"steps": [
      {"type": "say", "text": "Hi", "voice": "hum.wav"}, {"type": "playScene", "scene": "s"}]})");
  });
}

TEST_CASE("check lists a folder no more often for more names that are missing from it") {
  Checked project;
  check_shared(project, {"images", "audio", "clips", "scenes"}, 5, [&](const auto& n) {
    project.put("scenes/s" + n + ".json",
                fmt::format(R"({{"duration": 500, "onEnd": ["PLAYSCENE:z{0}"], "tracks": [
                  {{"image": "images/dot{0}.png"}}, {{"clip": "c{0}"}},
                  {{"kind": "audio", "src": "audio/half{0}.wav"}}]}})",
                            n));
    project.put("tests/t" + n + ".json", fmt::format(R"({{"target": "z{}"}})", n));
  });
}

TEST_CASE("check lists a clip no more often for more tests of it") {
  Checked project;
  check_shared(project, {"clips/c"}, 0,
               [&](const auto& n) { project.put("tests/t" + n + ".json", R"({"target": "c"})"); });
}

TEST_CASE("a broken strings file keeps every scene from being playable, not only the first") {
  const Checked project;
  project.put("strings/en.json", R"({"hi": 1})");
  for (const char* file : {"scenes/a.json", "scenes/b.json"}) project.put(file, "{}");
  const CheckReport report = check_project(project.options);
  CHECK(report.findings.errors.size() == 1);
  REQUIRE(report.playable.size() == 1);
  CHECK(report.playable[0].target.path == "clips/c");
}

TEST_CASE("a loop is endless when its flags come back to what they were, not when two swap") {
  const Checked project;
  const auto put_loop = [&](const std::string& last) {
    project.put("cutscenes/a.json", R"({"steps": [
      {"type": "token", "token": "SETFLAG:a|1"}, {"type": "token", "token": "SETFLAG:b|2"},
      {"type": "if", "flag": "a", "equals": 1, "goto": "back"}, {"type": "label", "name": "top"},
      {"type": "if", "flag": "b", "equals": 1, "goto": "out"},
      {"type": "token", "token": "SETFLAG:a|2"}, {"type": "token", "token": "SETFLAG:b|1"},
      {"type": "token", "token": ")" + last +
                                        R"("},
      {"type": "label", "name": "back"}, {"type": "goto", "label": "top"},
      {"type": "label", "name": "out"}]})");
  };
  put_loop("CLEARFLAG:c");
  project.finds_nothing();
  put_loop("SETFLAG:b|2");
  project.finds_only("error: cutscenes/a.json: steps[9]", "takes no time and no input");
}

TEST_CASE("only frozen files remember, and they tell apart both keys and callers") {
  const auto files = std::make_shared<MemoryFiles>();
  const FrozenFiles frozen(files);
  int made = 0;
  const auto next = [&] { return ++made; };
  CHECK(*files->once("a", next) == 1);
  CHECK(*files->once("a", next) == 2);
  CHECK(*frozen.once("a", next) == 3);
  CHECK(*frozen.once("a", next) == 3);
  CHECK(*frozen.once("b", next) == 4);
  CHECK(*frozen.once("a", [&] { return -*frozen.once("b", next); }) == -4);
}

}  // namespace
}  // namespace flipbook::test
