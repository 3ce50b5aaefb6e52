// flipbook/sdl.h's groups and masks, against arithmetic.
#include <array>
#include <cmath>

#include <nlohmann/json.hpp>

#include "tests/player/sdl/sdl_game.hpp"

namespace flipbook::test {
namespace {

using nlohmann::json;
using Rgb = std::array<double, 3>;

constexpr Rgb backdrop{40, 120, 200}, orange{200, 100, 20}, gray{128, 128, 128};

Rgb each(const Rgb& a, const Rgb& b, auto combine) {
  return {combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2])};
}

Rgb mixed(const Rgb& under, const Rgb& over, double share) {
  return each(under, over, [&](double a, double b) { return a + (b - a) * share; });
}

Rgb multiplied(const Rgb& under, const Rgb& over) {
  return each(under, over, [](double a, double b) { return a * b / 255; });
}

Rgb screened(const Rgb& under, const Rgb& over) {
  return each(under, over, [](double a, double b) { return a + b - a * b / 255; });
}

Rgb added(const Rgb& under, const Rgb& over, double share) {
  return each(under, over, [&](double a, double b) { return std::min(a + b * share, 255.0); });
}

// The stage is four columns, and this covers two of them.
json bar(int first_column, const char* color, const json& more = json::object()) {
  json track{{"kind", "rect"}, {"size", {16, 8}}, {"x", 8 * first_column + 8}, {"color", color}};
  track.update(more);
  return track;
}

json group_of(std::vector<json> tracks, json fields) {
  fields.update({{"kind", "group"}, {"tracks", std::move(tracks)}});
  return fields;
}

// Orange on columns 0 and 1, and then gray on 1 and 2.
json pair_of_bars(const char* gray_blend, const json& fields) {
  return group_of({bar(0, "#c86414"), bar(1, "#808080", {{"blend", gray_blend}})}, fields);
}

struct GroupCase {
  const char* name;
  json track;
  std::array<Rgb, 4> columns;
};

std::vector<GroupCase> group_cases() {
  const json half{{"alpha", 0.5}}, half_mask = bar(1, "#000000", half);
  const auto faded = [](const Rgb& color, double share = 0.5) {
    return mixed(backdrop, color, share);
  };
  json deep = pair_of_bars("normal", json::object());
  for (int i = 0; i < 8; ++i)
    deep = group_of({deep, bar(3, "#00000000")}, {{"mask", bar(0, "#ffffff")}});
  return {
      {"alpha", pair_of_bars("normal", half), {faded(orange), faded(gray), faded(gray), backdrop}},
      {"tint",
       pair_of_bars("normal", {{"alpha", 0.5}, {"tint", "#c86414"}}),
       {faded(multiplied(orange, orange)), faded(multiplied(gray, orange)),
        faded(multiplied(gray, orange)), backdrop}},
      {"add",
       pair_of_bars("normal", {{"blend", "add"}}),
       {added(backdrop, orange, 1), added(backdrop, gray, 1), added(backdrop, gray, 1), backdrop}},
      {"multiply",
       pair_of_bars("screen", {{"blend", "multiply"}}),
       {multiplied(backdrop, orange), multiplied(backdrop, screened(orange, gray)),
        multiplied(backdrop, gray), backdrop}},
      {"screen",
       pair_of_bars("multiply", {{"blend", "screen"}}),
       {screened(backdrop, orange), screened(backdrop, multiplied(orange, gray)),
        screened(backdrop, gray), backdrop}},
      {"add within",
       pair_of_bars("add", half),
       {faded(orange), faded(added(orange, gray, 1)), added(backdrop, gray, 0.5), backdrop}},
      {"multiply within",
       pair_of_bars("multiply", half),
       {faded(orange), faded(multiplied(orange, gray)), faded(multiplied(backdrop, gray)),
        backdrop}},
      {"screen within two",
       group_of({pair_of_bars("screen", half), bar(3, "#c86414")}, half),
       {faded(orange, 0.25), faded(screened(orange, gray), 0.25),
        faded(screened(backdrop, gray), 0.25), faded(orange)}},
      {"mask",
       pair_of_bars("normal", {{"mask", half_mask}}),
       {backdrop, faded(gray), faded(gray), backdrop}},
      {"mask over multiply",
       pair_of_bars("multiply", {{"mask", half_mask}}),
       {backdrop, faded(multiplied(orange, gray)), faded(multiplied(backdrop, gray)), backdrop}},
      {"masked mask",
       pair_of_bars("normal", {{"mask", group_of({bar(0, "#ffffff")}, {{"mask", half_mask}})}}),
       {backdrop, faded(gray), backdrop, backdrop}},
      {"hidden mask",
       pair_of_bars("normal", {{"mask", bar(1, "#ffffff", {{"in", 500}})}}),
       {backdrop, backdrop, backdrop, backdrop}},
      {"deep", deep, {orange, gray, backdrop, backdrop}}};
}

}  // namespace

TEST_CASE("SDL draws a group as one picture, with or without render targets") {
  const TempDir project;
  project.write("flipbook.json", R"({"width": 32, "height": 8})");
  const std::string driver = GENERATE(sdl_drivers());
  SdlGame game(driver);
  game.use_target({32, 8});
  for (const GroupCase& test : group_cases()) {
    const json scene{{"duration", 1000}, {"bg", "#2878c8"}, {"tracks", json::array({test.track})}};
    project.write("scenes/group.json", scene.dump());
    game.play(project.path().string(), "group");
    for (const bool has_targets : {true, false}) {
      game.sdl->painter.has_targets = has_targets;
      game.draw();
      const core::Image image = game.read();
      for (std::size_t column = 0; column < 4; ++column) {
        for (std::size_t channel = 0; channel < 4; ++channel) {
          CAPTURE(driver, test.name, has_targets, column, channel);
          const double wanted = channel < 3 ? test.columns[column][channel] : 255;
          CHECK(image.row(4)[4 * (8 * column + 4) + channel] == Approx(wanted).margin(2));
        }
      }
    }
  }
}

}  // namespace flipbook::test
