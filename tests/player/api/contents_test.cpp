// What a game's menus ask of a player.
#include "tests/player/api/game.hpp"

using namespace flipbook;
using namespace flipbook::test;

namespace {

using Names = std::vector<std::string>;

Names listed(Player& player, Listing listing) {
  Names names{"stale"};
  REQUIRE(player.list(listing, names));
  return names;
}

std::shared_ptr<Pack> captioned_project() {
  auto pack = std::make_shared<Pack>();
  pack->memory.put("flipbook.json", R"({"language": "fr"})");
  pack->memory.put("strings/de.json", "{}");
  pack->memory.put("cutscenes/gate.json", "{}");
  pack->scene("plain", R"("duration": 1000, "skippable": false)");
  put_numbered_clip([&](auto& path, auto text) { pack->memory.put(path, text); }, "talk", 10,
                    clip_size, R"("fps": 10, "captions": {
      "de": [{"in": 200, "out": 600, "text": "Hallo"}, {"in": 400, "out": 800, "text": "Welt"}],
      "ja": [{"in": 0, "out": 100, "text": "Hai"}]})");
  return pack;
}

}  // namespace

TEST_CASE("a project's scenes, cutscenes and languages are listed") {
  Player player({.files = captioned_project(), .audio = Audio::off, .offline = true});
  CHECK(listed(player, Listing::scenes) == Names{"plain"});
  CHECK(listed(player, Listing::cutscenes) == Names{"gate"});
  CHECK(listed(player, Listing::languages) == Names{"fr", "de"});
  player.play("talk");
  player.update(0s);
  CHECK(listed(player, Listing::languages) == Names{"fr", "de", "ja"});

  Names names;
  Player empty({.files = std::make_shared<Pack>(), .audio = Audio::off});
  CHECK(empty.list(Listing::scenes, names).error.code == ErrorCode::not_found);
}

TEST_CASE("the state has the captions that are due, whether or not they are shown") {
  Player player(
      {.files = captioned_project(), .language = "de", .audio = Audio::off, .offline = true});
  player.set_captions(false);
  player.play("talk");
  player.play("plain");
  Names captions;
  for (const auto step : {100ms, 200ms, 200ms, 200ms, 200ms}) {
    player.update(step);
    captions.push_back(player.state().caption);
  }
  CHECK(captions == Names{"", "Hallo", "Hallo\nWelt", "Welt", ""});
  CHECK(player.state().has_captions);
  CHECK(player.state().skippable);
  player.update(500ms);
  CHECK(player.state().id == "plain");
  CHECK_FALSE(player.state().has_captions);
  CHECK_FALSE(player.state().skippable);
}

TEST_CASE("a game reads a file of the project, and none outside it") {
  Player player({.files = captioned_project(), .audio = Audio::off});
  std::vector<std::uint8_t> bytes;
  CHECK(player.read_file("strings/de.json", bytes));
  CHECK(bytes == std::vector<std::uint8_t>{'{', '}'});
  CHECK(player.read_file("strings/it.json", bytes).error.code == ErrorCode::not_found);
  CHECK(player.read_file("../secret", bytes).error.code == ErrorCode::usage);
}
