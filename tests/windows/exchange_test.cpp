// What is made on one system serves on the other.
#include "tests/windows/workplace.hpp"

namespace flipbook::test {
namespace {

using System = std::string (*)(std::string_view name);  // gives the path of a program

std::string linux_program(std::string_view name) {
  return (fs::absolute(FLIPBOOK_LINUX_BUILD) / "bin" / name).string();
}

// The project has a clip with sound and captions, music, flags, and a cutscene with a choice.
struct Exchange : TempDir {
  Exchange() {
    output_of({{"cp", "-r", source_dir() / "tests/releases/0.1.0/project/.", path()}});
    fs::remove_all(*this / "clips/film");
  }

  std::string on(System system, std::vector<std::string> args) const {
    args[0] = system(args[0]);
    return without_returns(output_of({args, path()}));
  }

  void pack_on(System system, const std::string& quality) const {
    on(system, {"sceneimport", "footage/film.mkv", "--subtitles", "en=footage/film.en.srt"});
    on(system, {"sceneimport", "pack", "-o", "game.fbpack", "--quality", quality});
  }
};

}  // namespace

TEST_CASE_METHOD(Exchange, "a pack from either system gives the same trace on both") {
  pack_on(GENERATE(as<System>(), program, linux_program), GENERATE("exact", "high"));
  for (const char* target : {"intro", "gate"}) {
    const std::string expected =
        on(linux_program, {"sceneplay", "trace", target, "--input", "0.9s:skip"});
    CHECK_THAT(expected, has_text(R"("event":"token")") && has_text(R"("event":"end")"));
    for (const System system : {System(program), linux_program})
      CHECK(on(system, {"sceneplay", "trace", target, "--input", "0.9s:skip", "--project",
                        "game.fbpack"}) == expected);
  }
  for (const System system : {System(program), linux_program}) {
    CHECK_THAT(on(system, {"sceneplay", "test", "--pack", "game.fbpack"}),
               has_text("2 passed, 0 failed"));
  }
}

TEST_CASE_METHOD(Exchange, "a snapshot from either system goes on alike on both") {
  const System maker = GENERATE(as<System>(), program, linux_program);
  pack_on(maker, "high");
  for (const auto& [moment, milliseconds] :
       std::map<std::string, std::string>{{"scene", "500"},
                                          {"between", "1200"},
                                          {"choice", "2400"},
                                          {"scene_in_cutscene", "2850"}}) {
    write("saved.json", on(maker, {"game_c_now", "game.fbpack", milliseconds, "0"}));
    const std::string expected =
        read_text(source_dir() / "tests/releases/0.1.0/transcripts" / (moment + ".txt"));
    for (const System system : {System(program), linux_program})
      CHECK(on(system, {"game_c_now", "game.fbpack", "saved.json"}) == expected);
  }
}

TEST_CASE_METHOD(Exchange, "a clip from either system is up to date on the other") {
  const bool from_windows = GENERATE(true, false);
  on(from_windows ? program : linux_program, {"sceneimport", "footage/film.mkv"});
  CHECK(on(from_windows ? linux_program : program, {"sceneimport", "footage/film.mkv"}) ==
        "film: up to date\n");
}

}  // namespace flipbook::test
