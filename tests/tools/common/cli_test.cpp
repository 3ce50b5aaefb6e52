#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"
#include "tools/common/console.hpp"
#include "tools/common/project_root.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::test {

using namespace core;
using namespace std::chrono_literals;

TEST_CASE("every spelling of a time means the same") {
  const char* text = GENERATE("1.5s", "1500ms", "0:01.5", "0:00:01.5", "36f", "1.5", " 1.5 S");
  const auto time = parse_time(text);
  REQUIRE_OK(time);
  CHECK(time->at({24, 1}) == 1500ms);
  CHECK(parse_time("1:02:03")->time == 3723s);
}

TEST_CASE("what is not a time is wrong usage") {
  const char* text = GENERATE("", "-1", "1,5", "1.5f", "0:75", "1:2:3:4", "1.5:00", "1:30s", "nan",
                              "5m", "99999999999999", "999999999999f");
  const auto time = parse_time(text);
  REQUIRE_FALSE(time);
  CHECK(exit_status(time.error().code) == 2);
}

TEST_CASE("sizes are powers of 1024") {
  CHECK(*parse_size("512MiB") == 512 << 20);
  CHECK(*parse_size("2G") == 2ULL << 30);
  CHECK(*parse_size("1.5 kb") == 1536);
  CHECK(*parse_size("100") == 100);
  CHECK_FALSE(parse_size("-1G"));
  CHECK_FALSE(parse_size("lots"));
  CHECK(format_size(1023) == "1023 B");
  CHECK(format_size(1536 << 20) == "1.50 GiB");
  CHECK(format_size((1 << 20) - 1) == "1.00 MiB");
  CHECK(format_seconds(1500ms) == "1.5s");
}

TEST_CASE("the bar shows the time left and fits the terminal") {
  CHECK(format_progress("bunny", 0.25, 30s, 80) ==
        "bunny [#######-----------------------]  25%  1:30 left");
  CHECK(format_progress(std::string(200, 'x'), 0.5, 1s, 40).size() < 40);
}

TEST_CASE("a file gets no colour and no bar and --quiet keeps results and errors") {
  const TempDir dir;
  std::FILE* out = std::fopen((dir / "out").string().c_str(), "wb");
  std::FILE* err = std::fopen((dir / "err").string().c_str(), "wb");
  {
    Console console("tool", out, err);
    console.progress("work", 1, 2);
    console.warn({.file = "a.json", .message = "odd"});
    console.quiet = true;
    console.warn({.message = "hidden"});
    console.note("hidden");
    console.print("result");
    CHECK(console.fail({ErrorCode::limit, "b.mp4", "", "too large"}) == 3);
  }
  std::fclose(out);
  std::fclose(err);
  CHECK(read_text(dir / "out") == "result\n");
  CHECK(read_text(dir / "err") == "tool: warning: a.json: odd\ntool: error: b.mp4: too large\n");
}

TEST_CASE("the root is found from a named file") {
  const TempDir dir;
  CHECK(find_project_root(dir / "game/scenes/intro.json") == fs::path(dir / "game"));
  CHECK(find_project_root(dir / "game/clips/storm/") == fs::path(dir / "game"));
  CHECK(find_project_root(dir / "game/clips/storm/clip.json") == fs::path(dir / "game"));
  CHECK(find_project_root(dir / "game/loose/intro.json") == fs::path(dir / "game/loose"));
  dir.write("flipbook.json", "{}");
  CHECK(find_project_root(dir / "game/scenes/intro.json") == fs::path(dir.path()));
}

}  // namespace flipbook::test
