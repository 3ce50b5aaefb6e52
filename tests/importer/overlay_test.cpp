// Clips in a container's image, whose folders cannot be renamed.
#include "importer/store/draft.hpp"
#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

// A clip `v` of two frames, one of them painted, with a folder of notes.
struct Container : Studio {
  Container() {
    for (int i = 0; i < 3; ++i)
      save("v/" + std::to_string(i) + ".png", filled({2 + i, 2}, [](int, int) { return white; }));
    must("v --count 2");
    write("clips/v/000001.png", "painted");
    write("clips/v/notes/todo.txt", "keep me");
    old_clip = snapshot("clips/v");
  }

  Outcome inside(const std::string& line, int die_at = 0) const {
    Command preloaded = command(line);
    preloaded.env = {"LD_PRELOAD=" + (build_dir() / "tests/importer/liblower_layer.so").string(),
                     "ASAN_OPTIONS=verify_asan_link_order=0", "DIE_AT=" + std::to_string(die_at),
                     far_trash ? "FAR_TRASH=1" : "FAR_TRASH"};
    return run(preloaded);
  }

  // Kills `line` before each of its changes in turn, and calls `judge` once that is cleared up.
  void kill_at_each_step(const std::string& line, const std::function<void()>& judge) const {
    const TempDir start;
    fs::copy(path(), start.path(), fs::copy_options::recursive);
    int step = 0;
    for (Outcome outcome{killed_status}; outcome.status != 0;) {
      for (const char* folder : {"clips", ".trash"}) fs::remove_all(*this / folder);
      fs::copy(start.path(), path(), fs::copy_options::recursive | fs::copy_options::skip_existing);
      outcome = inside(line, ++step);
      INFO("step " << step << "\n" << outcome.err);
      REQUIRE((outcome.status == 0 || outcome.status == killed_status));
      importer::clear_abandoned_drafts(path());
      for (const auto& [name, content] : snapshot()) REQUIRE_THAT(name, !has_text(".import-"));
      judge();
    }
    CHECK(step > 8);  // at least one for each file that is taken away
  }

  bool holds_old_clip(const std::string& folder) const {
    return fs::exists(*this / folder) && snapshot(folder) == old_clip;
  }

  Snapshot old_clip;
  bool far_trash = false;
};

}  // namespace

TEST_CASE_METHOD(Container, "a lower clip is replaced and a kill leaves the old one or the new") {
  SKIP_ON_WINDOWS("it needs LD_PRELOAD to act out an overlay, which Windows does not have");
  kill_at_each_step("v --force", [&] {
    if (holds_old_clip("clips/v")) return;
    CHECK(clip("v").frames.size() == 3);
    CHECK(snapshot("clips/v").size() == 7);  // with clip.json, checksums.txt, notes and todo.txt
    CHECK(frame("v", 1).size() == Size{2, 2});
    CHECK(read_text(*this / ".trash/v.replaced-1/000001.png") == "painted");
  });
  CHECK_FALSE(holds_old_clip("clips/v"));
}

TEST_CASE_METHOD(Container, "a lower clip is swept and restored and a kill leaves it whole") {
  SKIP_ON_WINDOWS("it needs LD_PRELOAD to act out an overlay, which Windows does not have");
  const auto whole_in_one_place = [&] {
    CHECK(fs::exists(*this / "clips/v") != fs::exists(*this / ".trash/v"));
    CHECK((holds_old_clip("clips/v") || holds_old_clip(".trash/v")));
  };
  kill_at_each_step("gc", whole_in_one_place);
  CHECK(holds_old_clip(".trash/v"));
  kill_at_each_step("gc --restore", whole_in_one_place);
  CHECK(holds_old_clip("clips/v"));
}

TEST_CASE_METHOD(Container, "the trash may be on another drive") {
  SKIP_ON_WINDOWS("it needs LD_PRELOAD to act out an overlay, which Windows does not have");
  far_trash = true;
  kill_at_each_step("gc", [&] {
    CHECK((fs::exists(*this / "clips/v") || fs::exists(*this / ".trash/v")));
    for (const char* folder : {"clips/v", ".trash/v"})
      CHECK(holds_old_clip(folder) == fs::exists(*this / folder));
  });
  CHECK_FALSE(fs::exists(*this / "clips/v"));
  CHECK(inside("gc --restore").status == 0);
  CHECK(inside("v --force").status == 0);
  CHECK(read_text(*this / ".trash/v.replaced-1/000001.png") == "painted");
}

TEST_CASE_METHOD(Container, "a lower clip in the trash is set aside for a newer one") {
  SKIP_ON_WINDOWS("it needs LD_PRELOAD to act out an overlay, which Windows does not have");
  must("gc");
  must("v");
  CHECK(inside("gc").status == 0);
  CHECK(holds_old_clip(".trash/.older/v.1"));
  CHECK(fs::exists(*this / ".trash/v/000002.png"));
}

TEST_CASE_METHOD(Container, "a clip that was taken out is not mixed with one that took its place") {
  fs::create_directories(*this / "clips/.import-dead/new");
  fs::create_directories(*this / "clips/.import-dead/old");
  fs::rename(*this / "clips/v", *this / "clips/.import-dead/old/v");
  write("clips/v/1.png", "hand-made");
  importer::clear_abandoned_drafts(path());
  CHECK(snapshot("clips").size() == 2);
  CHECK(holds_old_clip(".trash/v.replaced-1"));
}

}  // namespace flipbook::test
