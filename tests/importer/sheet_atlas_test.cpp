// Packers' atlases, in JSON and XML.
#include <fmt/core.h>

#include "tests/importer/sheet_kit.hpp"

namespace flipbook::test::sheets {
namespace {

// Entry n shows red n.
Reds reds_of_names(const Names& names, const std::string& more = "") {
  const Studio studio;
  studio.save("a.png", strip(static_cast<int>(names.size())));
  studio.write("a.json", fmt::format(R"({{"frames": {}{}}})", cells_json(names), more));
  return read_back(studio, "a.json").reds();
}

// 1 2 3 above 4 5 6: upright at (0, 0), and turned clockwise at (3, 0).
Image upright_and_turned() {
  const auto art = [](int x, int y) { return red_of(1 + x + 3 * y); };
  return filled({5, 3}, [&](int x, int y) { return x < 3 ? art(x, y) : art(y, 4 - x); });
}

Reading read_xml(const std::string& entries, const std::string& before = "") {
  const Studio studio;
  studio.save("a.png", upright_and_turned());
  studio.write("a.xml",
               before + R"(<TextureAtlas imagePath="a.png">)" + entries + "</TextureAtlas>");
  return read_back(studio, "a.xml");
}

std::string wide(std::string_view latin1, bool big_endian) {
  std::string text;
  for (const char c : latin1) text.append({big_endian ? '\0' : c, big_endian ? c : '\0'});
  return text;
}

// Two runs of two frames, whose pivots are all at the middle of their bottom edge but one.
void write_pivots(const Studio& studio, int side) {
  studio.save("a.png", filled({side, side}, [](int x, int y) { return red_of(x + y); }));
  const auto frame = [](const char* name, int size, double x) {
    return fmt::format(R"("{}": {{"frame": {{"x": 0, "y": 0, "w": {}, "h": {}}},
                                  "anchor": {{"x": {}, "y": 1}}}})",
                       name, size, size, x);
  };
  studio.write("a.json", fmt::format(R"({{"frames": {{{}, {}, {}, {}}}}})", frame("hit1", 2, 0.5),
                                     frame("hit2", side, 0.25), frame("idle1", 2, 0.5),
                                     frame("idle2", 2, 0.5)));
}

}  // namespace

TEST_CASE("an atlas gives a clip for each run of names, in the order of their numbers") {
  CHECK(reds_of_names({"w_1.png", "w_10.png", "logo.png", "w_2.png", "gem7.png"}) ==
        Reds{{"", {4, 2, 0, 3, 1}}, {"w", {0, 3, 1}}});
  CHECK(reds_of_names({"hero/walk/01.png", "hero/walk/02.png", "crab0000", "crab0001", "Run (9)",
                       "Run (10)"}) ==
        Reds{{"", counting(0, 6)}, {"hero_walk", {0, 1}}, {"crab", {2, 3}}, {"Run", {4, 5}}});
  CHECK(reds_of_names({"2.png", "1.png"}) == Reds{{"", {1, 0}}});
  CHECK(reds_of_names({"hit10000", "hit10001", "hit20000", "hit20001", "s10000", "s10001"}) ==
        Reds{{"", counting(0, 6)}, {"hit1", {0, 1}}, {"hit2", {2, 3}}, {"s", {4, 5}}});
  CHECK(reds_of_names({"a1", "a2", "a3"}, R"(, "animations": {"back": ["a3", "a1"]})") ==
        Reds{{"", {0, 1, 2}}, {"back", {2, 0}}});
}

TEST_CASE("a lone name is a run if its number starts with 0") {
  CHECK(reds_of_names({"hurt0000", "sword2", "walk0000", "walk0001"}) ==
        Reds{{"", counting(0, 4)}, {"hurt", {0}}, {"walk", {2, 3}}});
  CHECK(reds_of_names({"hurt0000"}) == Reds{{"", {0}}});
}

TEST_CASE("an empty animation is passed over") {
  CHECK(reds_of_names({"a1", "a2"}, R"(, "animations": {"x": [], "y": ["a2"]})") ==
        Reds{{"", {0, 1}}, {"y", {1}}});
  const Studio studio;
  studio.save("a.png", strip(2));
  studio.write("a.json", fmt::format(R"({{"frames": {}, "animations": {{"x": []}}}})",
                                     cells_json({"a1", "a2"})));
  const Reading reading = read_back(studio, "a.json");
  CHECK(reading.reds() == Reds{{"", {0, 1}}, {"a", {0, 1}}});
  CHECK_THAT(reading.remarks, has_text("the animation \"x\" is empty"));
}

TEST_CASE("a picture that is missing is named once") {
  const auto [stated, ending] = GENERATE(table<std::string, std::string>({
      {"a.png", "picture \"a.png\""},
      {"", "picture \"a.png\""},
      {"b.png", "picture \"b.png\", nor a.png beside this file"},
  }));
  const Studio studio;
  studio.write("a.json", fmt::format(R"({{"frames": {}, "meta": {{"image": "{}"}}}})",
                                     cells_json({"a"}), stated));
  CHECK(read_back(studio, "a.json").error.ends_with(ending));
}

TEST_CASE("the names of runs suit any disk") {
  const std::string long_name(400, 'x');
  CHECK(reds_of_names({"Up1", "Up2", "up-1", "up-2", "a:b?1", "a:b?2", long_name + "1",
                       long_name + "2"}) == Reds{{"", counting(0, 8)},
                                                 {"Up", {0, 1}},
                                                 {"up_2", {2, 3}},
                                                 {"a_b_", {4, 5}},
                                                 {long_name.substr(0, 160), {6, 7}}});
}

TEST_CASE("a multipack reads the same from any of its pages") {
  const auto [first, second] = GENERATE(table<std::string, std::string>({
      {"{}", "{}"},
      {R"({"run": ["run1", "run2", "run3", "run4"]})", "{}"},
      {R"({"run": []})", R"({"run": ["run1", "run2", "run3", "run4"]})"},
      {R"({"run": ["run1", "run3"]})", R"({"run": ["run2", "run4"]})"},
  }));
  const Studio studio;
  studio.save("p-0.png", strip(2, 10));
  studio.save("p-1.png", strip(2, 20));
  const auto write_page = [&](const char* name, const Names& names, const std::string& animations) {
    studio.write(fmt::format("{}.json", name),
                 fmt::format(R"({{"frames": {}, "animations": {}, "meta": {{"image": "{}.png",
                                  "related_multi_packs": ["./p-0.json", "p-1.json"]}}}})",
                             cells_json(names), animations, name));
  };
  write_page("p-0", {"run1", "run3"}, first);
  write_page("p-1", {"run2", "run4"}, second);
  const Reds expected{{"", {10, 20, 11, 21}}, {"run", {10, 20, 11, 21}}};
  CHECK(read_back(studio, "p-0.json").reds() == expected);
  CHECK(read_back(studio, "p-1.json").reds() == expected);
  CHECK(read_back(studio, "p-1.json").files == Names{"p-1.json", "p-1.png", "p-0.json", "p-0.png"});
  CHECK_THAT(read_back(studio, "p-1.json").remarks, has_text("\"p-0.json\" is read with it"));

  studio.write("phaser.json",
               fmt::format(R"({{"textures": [{{"image": "p-0.png", "frames": {}}},
                                                            {{"image": "P-1.PNG", "frames": {}}}]}})",
                           cells_json({"run1", "run3"}), cells_json({"run2", "run4"})));
  CHECK(read_back(studio, "phaser.json").reds() == expected);
  fs::copy_file(studio / "p-0.json", studio / "copy.json");
  CHECK(read_back(studio, "copy.json").reds() == expected);
  fs::remove(studio / "p-1.json");
  CHECK_THAT(read_back(studio, "p-0.json").error, has_text("cannot find the page \"p-1.json\""));
}

TEST_CASE("a picture that was scaled after it was packed is a warning") {
  const Studio studio;
  studio.save("a.png", strip(2));
  for (const int width : {2, 3}) {
    studio.write("a.json",
                 fmt::format(R"({{"frames": {}, "meta": {{"size": {{"w": {}, "h": 1}}}}}})",
                             cells_json({"a"}), width));
    CHECK(read_back(studio, "a.json").remarks ==
          (width == 2 ? "it describes a picture of 2x1, but a.png is 4x2" : ""));
  }
}

TEST_CASE("a sprite that was packed as a polygon shows none of its neighbour") {
  const Studio studio;
  studio.save("a.png", upright_and_turned());
  studio.write("a.json", R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 3, "h": 2},
      "verticesUV": [[0, 0], [3, 0], [0, 2]], "triangles": [[0, 1, 2]]}, {}]})");
  CHECK(sketch(read_back(studio, "a.json").clips.at("").at(0)) == "12. 4..");
}

TEST_CASE("an XML frame is turned back, untrimmed and flipped") {
  const auto [entry, expected] = GENERATE(table<std::string, std::string>({
      {R"(SubTexture x="0" y="0" w="3" h="2")", "123 456"},
      {R"(SubTexture x="3" y="0" width="2" height="3" rotated="true")", "123 456"},
      {R"(SubTexture x="3.0" y="0" width="2" height="3" rotated="true" frameX="-1" frameY="-0.95"
          frameWidth="4" frameHeight="3")",
       ".... .123 .456"},
      {R"(SubTexture x="0" y="0" width="3" height="2" frameX="-1" frameY="-0" frameWidth="4"
          frameHeight="2" flipX="true")",
       "321. 654."},
      {R"(SubTexture x="0" y="0" width="3" height="2" frameWidth="0" flipY="true")", "456 123"},
      {R"(SubTexture x="9" y="9" width="0" height="0" frameWidth="2" frameHeight="1")", ".."},
      {R"(sprite x="3" y="0" w="2" h="3" r="y" oX="1" oY="0" oW="4" oH="2")", ".123 .456"},
  }));
  CHECK(sketch(read_xml(fmt::format("<{}/>", entry)).clips.at("").at(0)) == expected);
}

TEST_CASE("Free Texture Packer gives a turned sprite's upright size") {
  const Reading reading =
      read_xml(R"(<sprite x="3" y="0" w="3" h="2" r="y"/>)",
               R"(<!-- Created with Free texture packer --><?xml version="1.0"?>)");
  CHECK(sketch(reading.clips.at("").at(0)) == "123 456");
}

TEST_CASE("a pivot in XML holds for the rest of its run") {
  const Reading reading = read_xml(R"(
      <SubTexture name="a0000" x="0" y="0" width="1" height="1" pivotX="1" pivotY="0"/>
      <SubTexture name="a0001" x="1" y="0" width="2" height="1"/>
      <SubTexture name="b0000" x="0" y="1" width="1" height="1"/>
      <SubTexture name="b0001" x="1" y="1" width="1" height="1"/>)");
  CHECK(sketch(reading.clips.at("a").at(0)) == "1.");
  CHECK(sketch(reading.clips.at("a").at(1)) == "23");
  CHECK(sketch(reading.clips.at("b").at(1)) == ".5");
}

TEST_CASE("a sheet's text reads the same in any encoding, whatever its header claims") {
  const Studio studio;
  studio.save("a.png", strip(2));
  const Reds expected{{"", {0, 1}}, {"é", {0, 1}}};
  for (const char* claim : {"UTF-8", "UTF-16", "ISO-8859-1", "windows-1252"}) {
    const auto xml = [&](const char* name) {
      return fmt::format(
          "<?xml version='1.0' encoding='{0}'?>\r\n<TextureAtlas>"
          "<SubTexture name='{1}1' x='0' y='0' width='2' height='2'/>"
          "<SubTexture name='{1}2' x='2' y='0' width='2' height='2'/></TextureAtlas>",
          claim, name);
    };
    for (const std::string& text :
         {xml("é"), "\uFEFF" + xml("é"), "\xFF\xFE" + wide(xml("\xE9"), false),
          "\xFE\xFF" + wide(xml("\xE9"), true), wide(xml("\xE9"), false)}) {
      studio.write("a.xml", text);
      CHECK(read_back(studio, "a.xml").reds() == expected);
    }
    studio.write("a.xml", xml("\xE9"));
    const Reading narrow = read_back(studio, "a.xml");
    if (std::string_view(claim).starts_with("UTF")) {
      CHECK_THAT(narrow.error, has_text("line 2: this text is not UTF-8"));
    } else {
      CHECK(narrow.reds() == expected);
    }
  }
  const std::string json = fmt::format(R"({{"frames": {}}})", cells_json({"\xE9 1", "\xE9 2"}));
  studio.write("a.json", "\xFF\xFE" + wide(json, false));
  CHECK(read_back(studio, "a.json").reds() == expected);
}

TEST_CASE("XML that names another atlas's picture gets its own") {
  const Studio studio;
  const std::string xml = R"(<TextureAtlas imagePath="sheet.png">
      <SubTexture x="0" y="0" width="2" height="2"/></TextureAtlas>)";
  studio.write("aliens.xml", xml);
  studio.save("aliens.png", strip(1, 7));
  CHECK(read_back(studio, "aliens.xml").reds().at("") == Numbers{7});
  studio.save("sheet.png", strip(1, 9));
  CHECK(read_back(studio, "aliens.xml").reds().at("") == Numbers{9});
  studio.write("sheet.xml", xml);
  CHECK(read_back(studio, "aliens.xml").reds().at("") == Numbers{7});
}

TEST_CASE("a bad sheet is refused by its cause and writes nothing") {
  const auto [file, text, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"a.xml", "<plist/>", "it holds <plist>"},
      {"a.xml", "<TextureAtlas>\n<SubTexture x=1/>", "line 2: invalid XML"},
      {"a.xml", "<TextureAtlas/>", "lists no <SubTexture>"},
      {"a.xml", "<TextureAtlas>\n\n<SubTexture x='1,5'/></TextureAtlas>", "line 3, x: expected"},
      {"a.xml", "<TextureAtlas><SubTexture name='far' x='2' y='0' w='2' h='2'/></TextureAtlas>",
       "frame \"far\" lies outside a.png"},
      {"a.json", R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "duration": 8e7}],
                     "meta": {"frameTags": [{"from": 0, "to": 0, "repeat": "2"}]}})",
       "24 hours"},
      {"a.json",
       R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}], "animations": {"x": 1}})",
       "animations.x: expected a list"},
      {"a.json", R"({"pixelorama_version": "v1", "size_x": 16, "size_y": 8})", "--grid 16x8"},
      {"a.json", R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "pivot": {"x": 0}}]})",
       "frames[0].pivot.y"},
      {"a.json", R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 2, "h": 2},
                                 "pivot": {"x": 9000, "y": 0}}]})",
       "over the limit"},
  }));
  const Studio studio;
  studio.save("a.png", strip(1));
  studio.write(file, text);
  const Outcome outcome = studio.sceneimport(file);
  CHECK(outcome.status != 0);
  CHECK_THAT(outcome.err, has_text(cause));
  CHECK_FALSE(fs::exists(studio / "clips"));
}

TEST_CASE("the clips of a sheet with pivots share a canvas") {
  const Studio studio;
  write_pivots(studio, 4);
  const Reading reading = read_back(studio, "a.json");
  CHECK(sketch(reading.clips.at("hit").at(1)) == "0123 1234 2345 3456");
  CHECK(sketch(reading.clips.at("hit").at(0)) == ".... .... 01.. 12..");
  CHECK(sketch(reading.clips.at("idle").at(0)) == ".... .... 01.. 12..");

  studio.write("a.json", R"({"frames": {
      "a1": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "pivot": {"x": 0.5, "y": 0.5}},
      "a2": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "pivot": {"x": 0.5, "y": 0.5}},
      "b": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "pivot": {"x": 0.5, "y": 0.5}}}})");
  CHECK(sketch(read_back(studio, "a.json").clips.at("a").at(0)) == "0");
}

TEST_CASE("small art beside a backdrop gets a small canvas with the same anchor") {
  const Studio studio;
  write_pivots(studio, 520);
  studio.must("a.json");
  CHECK(studio.frame("a_hit").size() == Size{520, 520});
  CHECK(sketch(studio.frame("a_idle")) == "01.. 12..");
}

TEST_CASE("a small canvas grows until the anchor falls on a whole pixel") {
  const Studio studio;
  studio.save("a.png", filled({601, 600}, [](int, int) { return red_of(1); }));
  studio.write("a.json", R"({"frames": {
      "a0": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "pivot": {"x": 0, "y": 0}},
      "sky": {"frame": {"x": 0, "y": 0, "w": 601, "h": 600}, "pivot": {"x": 0.3, "y": 0}}}})");
  // The anchor is 180/601: it misses a whole pixel by 0.1 in a width of 3, and by 0.005 in 10.
  CHECK(sketch(read_back(studio, "a.json").clips.at("a").at(0)) == "...11..... ...11.....");
}

TEST_CASE("one note gives the pivot of the frames that are made") {
  const Studio studio;
  write_pivots(studio, 4);
  const auto noted = [&](const std::string& line) {
    const std::string err = studio.must(line).err;
    CHECK(err.find("pivot at") == err.rfind("pivot at"));
    return err;
  };
  CHECK_THAT(noted("a.json"), has_text("(1, 4) of 4x4") && has_text("[0.25, 1]"));
  CHECK_THAT(noted("a.json"), !has_text("pivot"));
  CHECK_THAT(noted("a.json --estimate --scale 0.5"), has_text("(0.5, 2) of 2x2"));
  CHECK_THAT(noted("a.json --estimate --crop 2x3+1+1"),
             has_text("(0, 3) of 2x3") && has_text("[0, 1]"));
  CHECK_THAT(noted("a.json --estimate --crop 2x2+2+0"), has_text("(-1, 4) of 2x2; no anchor"));
  studio.save("a.png", filled({4, 4}, [](int, int) { return red_of(99); }));
  CHECK_THAT(noted("update"), has_text("[0.25, 1]"));
  CHECK_THAT(studio.sceneimport("a.json --id b --from 3f").err, has_text("clip \"b_hit\": "));
}

TEST_CASE("fitting gives the clips of a sheet with pivots one size, and update repeats a run") {
  const Studio studio;
  write_pivots(studio, 64);
  // Four frames of 32x32 take 16 KiB.
  studio.must("a.json --fps 10 --fit --max-ram 16KiB");
  for (const char* id : {"a", "a_hit", "a_idle"}) CHECK(studio.frame(id).size() == Size{32, 32});
  studio.save("a.png", filled({64, 64}, [](int, int) { return red_of(99); }));
  studio.must("update a_hit");
  CHECK(studio.clip("a_hit").frames.size() == 2);
  CHECK(largest_difference(studio.frame("a_hit", 1),
                           filled({32, 32}, [](int, int) { return red_of(99); })) == 0);
}

}  // namespace flipbook::test::sheets
