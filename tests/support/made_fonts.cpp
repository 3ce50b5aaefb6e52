#include "tests/support/made_fonts.hpp"

#include <cstdint>

namespace flipbook::test {
namespace {

std::string font_fields(int bytes, std::initializer_list<std::int64_t> values) {
  std::string out;
  for (const std::int64_t value : values) {
    for (int i = bytes; i-- > 0;) out += static_cast<char>(value >> 8 * i);
  }
  return out;
}

std::string shorts(std::initializer_list<std::int64_t> values) {
  return font_fields(2, values);
}

std::string longs(std::initializer_list<std::int64_t> values) {
  return font_fields(4, values);
}

FontTables common_tables(const std::u32string& characters, std::int64_t glyphs) {
  FontTables tables;
  tables["head"] = longs({0x10000, 0x10000, 0, 0x5f0f3cf5}) + shorts({0, 1000}) +
                   longs({0, 0, 0, 0}) + shorts({0, 0, 1000, 1000, 0, 8, 2, 1, 0});
  tables["hhea"] = shorts({1, 0, 800, -200, 0, 1000, 0, 0, 1000, 1, 0, 0, 0, 0, 0, 0, 0, glyphs});
  tables["maxp"] = shorts({1, 0, glyphs, 30'000, 10'000, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0});
  tables["name"] = shorts({0, 0, 6});
  tables["cmap"] = shorts({0, 1, 3, 10, 0, 12, 12, 0}) +
                   longs({16 + 12 * std::ssize(characters), 0, std::ssize(characters)});
  for (int id = 0; const char32_t c : characters) tables["cmap"] += longs({c, c, ++id});
  return tables;
}

// Operands and an operator, as CFF writes them in a charstring or a dictionary.
std::string cff_step(std::initializer_list<std::int64_t> operands, std::initializer_list<char> op) {
  std::string out;
  for (const std::int64_t operand : operands) out += '\x1c' + shorts({operand});
  return out.append(op);
}

std::string cff2_index(const std::vector<std::string>& items) {
  std::string offsets = longs({std::ssize(items)}) + '\x02' + shorts({1});
  std::string data;
  for (const std::string& item : items) offsets += shorts({std::ssize(data += item) + 1});
  return offsets + data;
}

}  // namespace

std::string font_file(const FontTables& tables) {
  std::string directory =
      (tables.contains("CFF2") ? "OTTO" : longs({0x10000})) + shorts({std::ssize(tables), 0, 0, 0});
  std::string data;
  for (const auto& [tag, table] : tables) {
    directory += tag;
    directory += longs({0, 12 + 16 * std::ssize(tables) + std::ssize(data), std::ssize(table)});
    data += table;
    data.resize((data.size() + 3) / 4 * 4);
  }
  return directory + data;
}

FontPolygon font_rectangle(int left, int bottom, int right, int top) {
  return {{left, bottom}, {left, top}, {right, top}, {right, bottom}};
}

FontTables truetype_font(const std::u32string& characters, const MadeGlyphs& glyphs) {
  FontTables tables = common_tables(characters, std::ssize(glyphs) + 1);
  std::string& glyf = tables["glyf"];
  tables["loca"] = longs({0, 0});
  tables["hmtx"] = shorts({1000, 0});
  for (const auto& contours : glyphs) {
    std::string ends, flags, xs, ys;
    for (std::pair last{0, 0}; const FontPolygon& contour : contours) {
      for (const auto& point : contour) {
        flags += '\x01';
        xs += shorts({point.first - last.first});
        ys += shorts({point.second - last.second});
        last = point;
      }
      ends += shorts({std::ssize(flags) - 1});
    }
    if (!contours.empty()) {
      for (const auto& part :
           {shorts({std::ssize(contours), 0, 0, 1000, 1000}), ends, shorts({0}), flags, xs, ys})
        glyf += part;
    }
    tables["loca"] += longs({std::ssize(glyf)});
    tables["hmtx"] += shorts({1000, 0});
  }
  return tables;
}

FontTables thin_cff2_font() {
  constexpr char move = 21, line = 5, curve = 8, blend = 16;
  const std::string stem = cff_step({100, 0}, {move}) + cff_step({20, 240, 1}, {blend}) +
                           cff_step({0, 0, 700}, {line}) + cff_step({-20, -240, 1}, {blend}) +
                           cff_step({0}, {line});
  const std::string ring =
      cff_step({400, 0}, {move}) + cff_step({166, 0, 134, 134, 0, 166}, {curve}) +
      cff_step({0, 166, -134, 134, -166, 0}, {curve}) +
      cff_step({-166, 0, -134, -134, 0, -166}, {curve}) +
      cff_step({0, -166, 134, -134, 166, 0}, {curve}) + cff_step({0, 100}, {move}) +
      cff_step({-110, 0, -90, 90, 0, 110}, {curve}) + cff_step({0, 110, 90, 90, 110, 0}, {curve}) +
      cff_step({110, 0, 90, -90, 0, -110}, {curve}) +
      cff_step({0, -110, -90, -90, -110, 0}, {curve});

  // One region, which grows from the default weight to the heaviest.
  const std::string store = shorts({30, 1}) + longs({12}) + shorts({1}) + longs({22}) +
                            shorts({1, 1, 0, 0x4000, 0x4000, 0, 0, 1, 0});
  const std::string strings = cff2_index({"", stem, ring});
  constexpr int top_bytes = 13;
  constexpr int store_at = 5 + top_bytes + 4;
  const std::int64_t strings_at = store_at + std::ssize(store);
  const std::int64_t private_at = strings_at + std::ssize(strings);
  const std::string private_dict = cff_step({0}, {22});

  FontTables tables = common_tables(U"lo", 3);
  tables["maxp"] = shorts({0, 0x5000, 3});
  tables["hmtx"] = shorts({1000, 0, 1000, 100, 1000, 100});
  tables["fvar"] = shorts({1, 0, 16, 2, 1, 20, 0, 8}) + "wght" +
                   longs({100 << 16, 100 << 16, 900 << 16}) + shorts({0, 256});
  tables["CFF2"] = font_fields(1, {2, 0, 5, 0, top_bytes}) + cff_step({strings_at}, {17}) +
                   cff_step({store_at}, {24}) +
                   cff_step({private_at + std::ssize(private_dict)}, {12, 36}) + longs({0}) +
                   store + strings + private_dict +
                   cff2_index({cff_step({std::ssize(private_dict), private_at}, {18})});
  return tables;
}

FontTables layered_font() {
  FontTables tables = truetype_font(U"1\u20e3❤😀", {{},
                                                    {},
                                                    {},
                                                    {},
                                                    {font_rectangle(100, 0, 500, 800)},
                                                    {font_rectangle(500, 0, 900, 800)},
                                                    {font_rectangle(200, 300, 400, 500)}});
  tables["COLR"] = shorts({0, 3}) + longs({14, 32}) +
                   shorts({3, 1, 0, 3, 3, 0, 3, 4, 0, 3, 5, 0, 6, 1, 7, 0xffff});
  tables["CPAL"] = shorts({0, 2, 1, 2}) + longs({14}) + shorts({0}) +
                   font_fields(1, {0, 0, 255, 255, 255, 0, 0, 128});
  return tables;
}

FontTables picture_font(const std::string& format) {
  const std::vector<FontPolygon> square{font_rectangle(100, 0, 900, 800)};
  FontTables tables = truetype_font(U"A😀", {square, {}, square});
  if (format == "COLR") {
    // Glyph 2 is glyph 3, filled with the palette's first colour.
    tables["COLR"] = shorts({1, 0}) + longs({0, 0}) + shorts({0}) + longs({34, 0, 0, 0, 0, 1}) +
                     shorts({2}) + longs({10}) +
                     font_fields(1, {10, 0, 0, 6, 0, 3, 2, 0, 0, 64, 0});
    tables["CPAL"] = shorts({0, 1, 1, 1}) + longs({14}) + shorts({0}) + longs({0xffff});
  } else {
    const std::string svg = R"(<svg><rect id="glyph2" y="-800" width="800" height="800"/></svg>)";
    tables[format] =
        shorts({0}) + longs({10, 0}) + shorts({1, 2, 2}) + longs({14, std::ssize(svg)}) + svg;
  }
  return tables;
}

}  // namespace flipbook::test
