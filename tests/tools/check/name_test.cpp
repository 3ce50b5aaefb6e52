#include "tests/tools/check/checked.hpp"

namespace flipbook::test {

TEST_CASE_METHOD(Checked, "a name that Windows cannot hold is a warning, used or not") {
  const auto [path, named, why] = GENERATE(table<std::string, std::string, std::string>({
      {"images/con.png", "images/con.png", R"("con" is the name of a device)"},
      {"notes/Aux/a.txt", "notes/Aux", R"("Aux" is the name of a device)"},
      {"audio/why?.wav", "audio/why?.wav", "it has the character ?"},
      {"a\tb.txt", "a\tb.txt", "it has a control character"},
      {"drafts./a.txt", "drafts.", "it ends in a dot"},
      {"images/a ", "images/a ", "it ends in a space"},
      {"images/Dot.png", "images/dot.png", R"(it differs only in letter case from "Dot.png")"},
  }));
  put_tracks(R"({"image": "images/dot.png"})");
  finds_nothing();
  put(path, "x");
  finds_only("warning: " + named + ": Windows cannot hold this name", why);
}

TEST_CASE_METHOD(Checked, "a check of one scene warns only of the names that it uses") {
  put("images/nul.png", numbered_png(0, {8, 8}));
  put("images/prn.png", numbered_png(0, {8, 8}));
  put_tracks(R"({"image": "images/nul.png"})");
  options.targets = {{core::Target::Kind::scene, "scenes/a.json"}};
  finds_only("warning: images/nul.png: ", "Windows cannot hold");
}

TEST_CASE_METHOD(Checked, "names are not sought in hidden folders, nor through links") {
  put_tracks(R"({"clip": "c"})");
  put(".git/con", "");
  put("elsewhere/con", "");
  put("clips/c/con", "");
  options.is_link = [](const std::string& path) { return path == "elsewhere" || path == "clips"; };
  finds_only("warning: clips/c/con: ", "Windows cannot hold");
}

TEST_CASE_METHOD(Checked, "the wrong letter case is found in any alphabet") {
  put("images/Ёлка.png", numbered_png(0, {8, 8}));
  put_tracks(R"({"image": "images/ёлка.png"})");
  finds_only("error: scenes/a.json: tracks[0].image: ", "letter case from images/Ёлка.png");
}

}  // namespace flipbook::test
