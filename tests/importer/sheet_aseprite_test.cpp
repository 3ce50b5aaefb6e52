// Aseprite's exports, with each of its options.
#include <algorithm>

#include <fmt/format.h>

#include "tests/importer/sheet_kit.hpp"

namespace flipbook::test::sheets {
namespace {

struct SourceTag {
  std::string name;
  int from = 0;
  int to = 0;
};

std::string tags_json(const std::vector<SourceTag>& tags) {
  Names items;
  for (const auto& [name, from, to] : tags) {
    items.push_back(fmt::format(R"({{"name": "{}", "from": {}, "to": {}}})", name, from, to));
  }
  return fmt::format(R"("frameTags": [{}])", fmt::join(items, ", "));
}

// `meta` is fields of that object, after its "app".
Reading read_aseprite(const Studio& studio, const std::string& frames, const std::string& meta) {
  studio.write(
      "a.json",
      fmt::format(R"({{"frames": {}, "meta": {{"app": "https://www.aseprite.org/", {}}}}})", frames,
                  meta));
  return read_back(studio, "a.json");
}

// Entry n shows red n.
Reading read_named(const Names& names, const std::vector<SourceTag>& tags,
                   const std::string& more = "") {
  const Studio studio;
  studio.save("a.png", strip(static_cast<int>(names.size())));
  return read_aseprite(studio, cells_json(names, R"(, "duration": 100)"), tags_json(tags) + more);
}

Names frames_of(const std::string& title, int count) {
  Names names;
  for (const int frame : counting(0, count))
    names.push_back(fmt::format("{} {}.ase", title, frame));
  return names;
}

// An export of one sprite as Aseprite makes it: by tag, then by layer, then by frame. Frame n has
// red n in the first pixel of its "body" and in the last of its "Layer 2", but frame 3 is empty.
struct SpriteExport {
  std::string format;  // empty for the default
  bool split_layers = false;
  bool split_tags = false;
  bool ignore_empty = false;

  static constexpr int empty_frame = 3;
  std::vector<SourceTag> tags{{"idle", 0, 1}, {"hit 2", 2, 5}, {"walk", 6, 8}};

  std::string name_of(const std::string& layer, int frame, int counted) const {
    const auto tag = std::ranges::find_if(tags, [&](const auto& t) { return frame <= t.to; });
    const std::string usual =
        fmt::format("hero{}{} {{frame}}.aseprite", split_layers ? " ({layer})" : "",
                    split_tags ? " #{tag}" : "");
    return fmt::format(fmt::runtime(format.empty() ? usual : format), fmt::arg("layer", layer),
                       fmt::arg("tag", tag->name), fmt::arg("frame", counted),
                       fmt::arg("frame1", counted + 1), fmt::arg("tagframe", frame - tag->from));
  }

  Reading read(const Studio& studio) const {
    Names names;
    std::vector<std::pair<std::string, int>> shown;
    for (const SourceTag& range : split_tags ? tags : std::vector<SourceTag>{{"", 0, 8}}) {
      for (const std::string& layer : split_layers ? Names{"body", "Layer 2"} : Names{""}) {
        for (int frame = range.from; frame <= range.to; ++frame) {
          if (ignore_empty && frame == empty_frame) continue;
          names.push_back(name_of(layer, frame, frame - range.from));
          shown.emplace_back(layer, frame);
        }
      }
    }
    studio.save("a.png", filled({2 * static_cast<int>(shown.size()), 2}, [&](int x, int y) {
                  const auto& [layer, frame] = shown[x / 2];
                  const bool drawn = x % 2 == y && layer != (y == 0 ? "Layer 2" : "body");
                  return drawn && frame != empty_frame ? red_of(frame) : transparent;
                }));
    return read_aseprite(
        studio, cells_json(names, R"(, "duration": 100)"),
        tags_json(tags) + R"(, "layers": [{"name": "body"}, {"name": "Layer 2"}])");
  }
};

}  // namespace

TEST_CASE("Aseprite's options and name formats all give the clips of a plain export") {
  const Studio studio;
  for (const char* format :
       {"", "{frame}", "hero_{frame1:03}", "hero {frame}.png", "{layer}_{tag}_{tagframe}",
        "hero--{layer}--{tag}--{frame}", "{tag}/{layer}/{frame1:02}", "{layer}:{frame}"}) {
    for (int options = 0; options < 8; ++options) {
      const SpriteExport made{format, (options & 1) != 0, (options & 2) != 0, (options & 4) != 0};
      INFO(format << " with options " << options);
      const Reading reading = made.read(studio);
      CHECK(reading.reds() == Reds{{"", {0, 1, 2, blank, 4, 5, 6, 7, 8}},
                                   {"idle", {0, 1}},
                                   {"hit 2", {2, blank, 4, 5}},
                                   {"walk", {6, 7, 8}}});
      CHECK(sketch(reading.clips.at("walk").at(1)) == "7. .7");
    }
  }
}

TEST_CASE("a tag's repeat counts its passes in each direction") {
  const auto [direction, repeat, expected] = GENERATE(table<std::string, std::string, Numbers>({
      {"forward", R"("2")", {0, 1, 2, 0, 1, 2}},
      {"reverse", "2", {2, 1, 0, 2, 1, 0}},
      {"pingpong", R"("0")", {0, 1, 2, 1}},
      {"pingpong", R"("1")", {0, 1, 2}},
      {"pingpong", R"("2")", {0, 1, 2, 1, 0}},
      {"pingpong_reverse", R"("3")", {2, 1, 0, 1, 2, 1, 0}},
  }));
  const Studio studio;
  studio.save("a.png", strip(3));
  const std::string tags = fmt::format(
      R"("frameTags": [{{"name": "t", "from": 0, "to": 2, "direction": "{}", "repeat": {}}}])",
      direction, repeat);
  CHECK(read_aseprite(studio, cells_json({"", "", ""}), tags).reds().at("t") == expected);
}

TEST_CASE("inner padding is taken off a trimmed Aseprite frame") {
  const Studio studio;
  studio.save("a.png", filled({8, 8}, [](int x, int y) {
                return (x == 3 || x == 4) && y == 3 ? red_of(x) : transparent;
              }));
  const Reading reading = read_aseprite(studio, R"({"a.ase": {
      "frame": {"x": 1, "y": 1, "w": 6, "h": 5}, "sourceSize": {"w": 4, "h": 2},
      "spriteSourceSize": {"x": 1, "y": 1, "w": 2, "h": 1}}})",
                                        tags_json({}));
  CHECK(sketch(reading.clips.at("").at(0)) == ".... .34.");
}

TEST_CASE("frames that were left out as empty come back at either end of a tag") {
  const Studio studio;
  studio.save("a.png", strip(3));
  const Reading reading =
      read_aseprite(studio,
                    fmt::format("[{}, {}, {}]", cell_json("a 1.ase", 0, R"(, "duration": 20)"),
                                cell_json("a 2.ase", 1, R"(, "duration": 30)"),
                                cell_json("a 5.ase", 2, R"(, "duration": 50)")),
                    tags_json({{"in", 0, 3}, {"out", 4, 6}, {"gone", 7, 8}}));
  CHECK(reading.reds() == Reds{{"", {blank, 0, 1, blank, blank, 2, blank}},
                               {"in", {blank, 0, 1, blank}},
                               {"out", {blank, 2, blank}}});
  CHECK(reading.durations.at("") == Numbers{20, 20, 30, 30, 30, 50, 50});
  CHECK_THAT(reading.remarks, has_text("put back (4)") && has_text("\"gone\""));

  CHECK(read_named({"a 0.ase", "a 1.ase"}, {{"boom", 0, 2}}).reds().at("boom") ==
        Numbers{0, 1, blank});
  CHECK(read_named({"0", "2", "4"}, {{"blink", 0, 2}}).reds().at("blink") == Numbers{0, blank, 1});
  CHECK_THAT(read_named({"a 0.ase", "a 1.ase"}, {{"boom", 0, 40}}).error,
             has_text("ends at frame 40, but the sheet's last is 1; correct the tag"));
}

TEST_CASE("releases of Aseprite that moved tags over empty frames are read so") {
  const Names names{"a 0.ase", "a 2.ase", "a 4.ase", "a 5.ase"};
  const Reds reds =
      read_named(names, {{"a", 0, 1}, {"none", 2, 1}, {"b", 2, 3}}, R"(, "version": "1.2.25-x64")")
          .reds();
  CHECK(reds == Reds{{"", {0, blank, 1, blank, 2, 3}}, {"a", {0, blank, 1}}, {"b", {2, 3}}});
}

TEST_CASE("one tag that is exported alone gives its own clip and those inside it") {
  const std::vector<SourceTag> tags{{"idle", 0, 1}, {"walk", 2, 4}, {"step", 3, 4}, {"die", 5, 9}};
  const Reds expected{{"", {0, 1, 2}}, {"walk", {0, 1, 2}}, {"step", {1, 2}}};
  CHECK(read_named({"a #walk 0.ase", "a #walk 1.ase", "a #walk 2.ase"}, tags).reds() == expected);
  const Reading unnamed = read_named({"0", "1", "2"}, tags);
  CHECK(unnamed.reds() == expected);
  CHECK_THAT(unnamed.remarks, has_text("taken to be \"walk\""));

  const Reading range = read_named({"a 0.ase", "a 1.ase", "a 2.ase", "a 3.ase"}, tags);
  CHECK(range.reds() == Reds{{"", {0, 1, 2, 3}}});
  CHECK_THAT(range.remarks, has_text(R"(no clip for "idle", "walk", "step" and "die")"));
}

TEST_CASE("frames that end before the tags do are a warning that names both readings") {
  const auto [count, expected] = GENERATE(table<int, Reds>({
      {6, {{"idle", {0, 1, 2, 3}}, {"die", {4, 5, blank, blank}}}},
      {5, {{"idle", {0, 1, 2, 3}}, {"die", {4, blank, blank, blank}}}},
      {4, {{"idle", {0, 1, 2, 3}}}},
      {3, {}},
  }));
  const Reading reading = read_named(frames_of("a", count), {{"idle", 0, 3}, {"die", 4, 7}});
  Reds tags = reading.reds();
  tags.erase("");
  CHECK(tags == expected);
  CHECK_THAT(reading.warnings, has_text(fmt::format("{} short of the tags", 8 - count)) &&
                                   has_text("either \"Ignore Empty\"") &&
                                   has_text("or only a part") && has_text("export all the frames"));
}

TEST_CASE("only a tag that was exported as such is known to end in empty frames") {
  CHECK_THAT(read_named(frames_of("boom", 2), {{"boom", 0, 2}}).warnings, has_text("1 short"));
  const Reading split = read_named(frames_of("a #boom", 2), {{"boom", 0, 2}});
  CHECK(split.reds().at("boom") == Numbers{0, 1, blank});
  CHECK(split.warnings.empty());
}

TEST_CASE("a last tag that is wholly empty costs the others nothing, unless most are missing") {
  const Reading last = read_named(frames_of("a", 5), {{"x", 0, 1}, {"y", 2, 4}, {"z", 5, 5}});
  CHECK(last.reds() == Reds{{"", counting(0, 5)}, {"x", {0, 1}}, {"y", {2, 3, 4}}});
  CHECK_THAT(last.remarks, has_text("no clip for \"z\""));
  CHECK(read_named(frames_of("a", 2), {{"x", 0, 1}, {"y", 2, 3}, {"z", 4, 5}}).reds() ==
        Reds{{"", {0, 1}}});
}

TEST_CASE("tags that share a name are numbered by the list, whichever of them get a clip") {
  const Studio studio;
  studio.save("a.png", strip(5));
  const auto export_with = [&](int cat_frames) {
    Names names = frames_of("cat", cat_frames);
    names.insert(names.end(), {"dog 0.ase", "dog 1.ase"});
    return read_aseprite(studio, cells_json(names),
                         tags_json({{"idle", 0, 1}, {"sit", 2, 2}, {"idle", 0, 1}}));
  };
  CHECK_THAT(export_with(3).remarks,
             has_text(R"("idle" shows "cat 0.ase", "idle_2" shows "dog 0.ase")"));
  studio.must("a.json");

  const Reading partial = export_with(1);
  CHECK(partial.reds() == Reds{{"", {0, 1, 2}}, {"sit", {0}}, {"idle_2", {1, 2}}});
  const Outcome updated = studio.sceneimport("update");
  CHECK_THAT(updated.err, has_text(R"(clip "a_idle": the sheet lists "idle")"));
  CHECK(pixel_at(studio.frame("a_idle"), 0, 0).r == 0);
  CHECK(pixel_at(studio.frame("a_idle_2"), 0, 0).r == 1);
  CHECK(updated.err.find("short of the tags") != std::string::npos);
  CHECK(updated.err.find("short of the tags") == updated.err.rfind("short of the tags"));
}

TEST_CASE("tags that cannot be placed in one file are named, and leave another's alone") {
  const Reading reading = read_named({"cat 0.ase", "cat 1.ase", "dog 0.ase", "dog 1.ase"},
                                     {{"", 0, 2}, {"sit", 3, 5}, {"", 0, 1}});
  CHECK(reading.reds() == Reds{{"", {0, 1, 2, 3}}, {"3", {2, 3}}});
  CHECK_THAT(reading.warnings, has_text("\"cat 1.ase\"") && has_text("and \"sit\";"));
}

TEST_CASE("split tags may overlap, share a name, end in a digit or have one frame") {
  CHECK(
      read_named({"a #all 0.ase", "a #all 1.ase", "a #all 2.ase", "a #hit2.ase", "a #b 0.ase",
                  "a #b 1.ase", "a #b 0.ase", "a #b 1.ase"},
                 {{"all", 0, 2}, {"hit2", 1, 1}, {"b", 5, 6}, {"b", 8, 9}})
          .reds() ==
      Reds{
          {"", counting(0, 8)}, {"all", {0, 1, 2}}, {"hit2", {3}}, {"b", {4, 5}}, {"b_2", {6, 7}}});
  CHECK(read_named({"hit10", "hit11", "hit20", "hit21"}, {{"hit1", 1, 2}, {"hit2", 5, 6}}).reds() ==
        Reds{{"", {0, 1, 2, 3}}, {"hit1", {0, 1}}, {"hit2", {2, 3}}});
  CHECK(
      read_named({"out_0", "in_0", "in_1", "out_3", "_4"}, {{"out", 0, 3}, {"in", 1, 2}}).reds() ==
      Reds{{"", counting(0, 5)}, {"out", {0, 1, 2, 3}}, {"in", {1, 2}}});
}

TEST_CASE("the tags of several Aseprite files each count from their own file") {
  const Names names{"cat 0.ase",     "cat 1.ase",     "coin2.ase",
                    "big cat 0.ase", "big cat 1.ase", "big cat 2.ase"};
  CHECK(read_named(names, {{"cat_idle", 0, 0}, {"big cat_idle", 1, 2}}).reds() ==
        Reds{{"", counting(0, 6)}, {"cat_idle", {0}}, {"big cat_idle", {4, 5}}});
  CHECK(
      read_named(names, {{"idle", 0, 1}, {"spin", 0, 0}, {"idle", 0, 0}, {"run", 1, 2}}).reds() ==
      Reds{
          {"", counting(0, 6)}, {"idle", {0, 1}}, {"spin", {2}}, {"idle_2", {3}}, {"run", {4, 5}}});
  CHECK(read_named(names, {{"only", 1, 2}}).reds().at("only") == Numbers{4, 5});
  CHECK_THAT(read_named(names, {{"either", 0, 1}}).error,
             has_text("--tagname-format") && has_text("\"big cat 0.ase\""));

  const Reds split{{"", {0, 1, 2, 3}}, {"cat-idle", {0, 1}}, {"dog-idle", {2, 3}}};
  const std::vector<SourceTag> tags{{"cat-idle", 0, 1}, {"dog-idle", 0, 1}};
  CHECK(
      read_named({"cat #idle 0.ase", "cat #idle 1.ase", "dog #idle 0.ase", "dog #idle 1.ase"}, tags)
          .reds() == split);
  CHECK(read_named({"cat_idle_0", "cat_idle_1", "dog_idle_0", "dog_idle_1"}, tags).reds() == split);
  CHECK(read_named({"0", "1", "0", "1"}, tags).reds() == split);
}

TEST_CASE("tags count the entries of a sheet whose names do not count frames") {
  const Names names = GENERATE(Names{"a", "b", "c", "d"}, Names{"p_0", "p_1", "q_0", "q_1"},
                               Names{"t10", "t20", "t30", "t40"}, Names{"x", "x", "y", "y"},
                               Names{"hero2", "hero2", "hero2", "hero2"},
                               Names{"h_0_100", "h_1_100", "h_2_100", "h_3_100"});
  INFO(names[0]);
  CHECK(read_named(names, {{"x", 0, 1}, {"y", 2, 3}}).reds() ==
        Reds{{"", {0, 1, 2, 3}}, {"x", {0, 1}}, {"y", {2, 3}}});
}

TEST_CASE("a frame that was renamed by hand is no file of its own") {
  CHECK(read_named({"first", "a 1.ase", "a 2.ase"}, {{"x", 0, 2}, {"y", 0, 2}, {"z", 0, 2}})
            .reds()
            .at("z") == Numbers{0, 1, 2});
}

TEST_CASE("an Aseprite sheet without tags keeps its order and gives its runs") {
  CHECK(
      read_named({"a #walk 0.ase", "a #walk 2.ase", "a #idle 0.ase", "a #idle 1.ase"}, {}).reds() ==
      Reds{{"", {0, blank, 1, 2, 3}}, {"walk", {0, blank, 1}}, {"idle", {2, 3}}});
  CHECK(read_named({"Run (1).png", "Run (10).png", "Run (2).png"}, {}).reds() ==
        Reds{{"", {0, 1, 2}}, {"Run", {0, 2, 1}}});
}

TEST_CASE("split layers are stacked by their blend mode and z-index, with no opacity twice") {
  const auto [layer, above, expected] = GENERATE(table<std::string, Color, Color>({
      {R"("blendMode": "normal", "opacity": 51)", {100, 200, 0, 51}, {180, 120, 40}},
      {R"("blendMode": "multiply")", {51, 255, 0}, {40, 100, 0}},
      {R"("blendMode": "multiply")", {0, 0, 0, 51}, {160, 80, 40}},
      {R"("blendMode": "screen")", {51, 255, 0}, {211, 255, 50}},
      {R"("blendMode": "overlay")", {51, 51, 51}, {167, 40, 20}},
      {R"("blendMode": "addition")", {100, 100, 100}, {255, 200, 150}},
      {R"("blendMode": "subtract")", {80, 80, 80}, {120, 20, 0}},
      {R"("blendMode": "hsl_color")", {9, 9, 9}, {124, 124, 124}},
      {R"("blendMode": "normal", "cels": [{"frame": 0, "zIndex": -2}])", {1, 2, 3}, {200, 100, 50}},
  }));
  const Studio studio;
  const Color upper = above;
  studio.save("a.png",
              filled({4, 2}, [&](int x, int) { return x < 2 ? Color{200, 100, 50} : upper; }));
  const Reading reading = read_aseprite(
      studio, cells_json({"a (ink).ase", "a (ink).ase"}),
      fmt::format(R"("layers": [{{"name": "ink", "blendMode": "normal"}}, {{"name": "top"}},
                                {{"name": "ink", "group": "top", {}}}])",
                  layer));
  INFO(layer);
  REQUIRE(reading.clips.at("").size() == 1);
  CHECK(distance(pixel_at(reading.clips.at("")[0], 1, 1), expected) <= 1);
}

TEST_CASE("a slice's pivot stays in one place") {
  const std::string feet = R"({"name": "Pivot", "keys": [
      {"frame": 0, "bounds": {"x": 0, "y": 1}, "pivot": {"x": 0, "y": 1}},
      {"frame": 2, "bounds": {"x": 1, "y": 1}, "pivot": {"x": 1, "y": 1}}]})";
  const std::string hand =
      R"({"name": "hand", "keys": [{"frame": 0, "bounds": {"x": 0, "y": 0}, "pivot": {"x": 0, "y": 0}}]})";
  const Names names{"a 0.ase", "a 1.ase", "a 2.ase"};
  const Reading reading = read_named(names, {}, fmt::format(R"(, "slices": [{}, {}])", hand, feet));
  CHECK(sketch(reading.clips.at("").at(1)) == "..11 ..11");
  CHECK(sketch(reading.clips.at("").at(2)) == "22.. 22..");
  CHECK_THAT(
      read_named(names, {}, fmt::format(R"(, "slices": [{0}, {0}, {1}, {1}])", hand, feet)).remarks,
      has_text("are not used"));
}

}  // namespace flipbook::test::sheets
