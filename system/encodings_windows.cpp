#include <algorithm>
#include <charconv>
#include <cstdint>

#include "formats/base/names.hpp"
#include "player/platform/win32.hpp"
#include "system/encodings.hpp"

namespace flipbook::core {
namespace {

struct CodePage {
  UINT number;
  std::string_view names;  // besides cp1252, windows-1252 and the like
};

// Where Windows has a superset of an encoding under its name, as browsers do, that is taken.
constexpr CodePage code_pages[] = {
    {CP_UTF8, "utf8"},
    {CP_UTF7, "utf7"},
    {20127, "ascii usascii"},
    {28591, "iso88591 latin1 l1"},
    {28592, "iso88592 latin2 l2"},
    {28593, "iso88593 latin3 l3"},
    {28594, "iso88594 latin4 l4"},
    {28595, "iso88595 cyrillic"},
    {28596, "iso88596 arabic"},
    {28597, "iso88597 greek"},
    {28598, "iso88598 hebrew"},
    {28599, "iso88599 latin5 l5"},
    {874, "iso885911 tis620"},
    {28603, "iso885913 latin7 l7"},
    {28605, "iso885915 latin9"},
    {20866, "koi8r koi8"},
    {21866, "koi8u"},
    {10000, "macintosh mac macroman"},
    {10007, "maccyrillic"},
    {10029, "maccentraleurope"},
    {932, "shiftjis sjis mskanji windows31j"},
    {20932, "eucjp ujis"},
    {50220, "iso2022jp"},
    {936, "gbk gb2312 euccn"},
    {54936, "gb18030"},
    {950, "big5 bigfive"},
    {949, "euckr uhc ksc56011987"},
    {50225, "iso2022kr"},
    {1361, "johab"},
};

// `name` is in small letters and digits alone.
std::optional<UINT> code_page_named(std::string_view name) {
  for (const CodePage& page : code_pages) {
    if (std::ranges::count(split_fields(page.names, ' '), name) > 0) return page.number;
  }
  for (const std::string_view prefix : {"windows", "cp", "ibm", "ms", ""}) {
    if (!name.starts_with(prefix)) continue;
    UINT number = 0;
    const char* const end = name.data() + name.size();
    // The lowest numbers stand for the machine's own code pages.
    if (std::from_chars(name.data() + prefix.size(), end, number).ptr == end &&
        number > CP_THREAD_ACP)
      return number;
  }
  return std::nullopt;
}

std::optional<std::string> from_code_page(std::string_view bytes, UINT page) {
  if (bytes.empty()) return "";
  const auto is_foreign = [](char byte) { return (byte & 0x80) != 0; };
  if (page == 20127 && std::ranges::any_of(bytes, is_foreign)) return std::nullopt;
  // The encodings that shift between states take no flags.
  const DWORD strict = page == CP_UTF7 || page / 10 == 5022 ? 0 : MB_ERR_INVALID_CHARS;
  const auto size = static_cast<int>(bytes.size());
  std::wstring wide(bytes.size(), L'\0');
  wide.resize(MultiByteToWideChar(page, strict, bytes.data(), size, wide.data(), size));
  return wide.empty() ? std::nullopt : std::optional(win32::narrow(wide));
}

DecodedText decode_code_page(std::string_view bytes, UINT page) {
  if (auto whole = from_code_page(bytes, page)) return {std::move(*whole)};
  // The system does not say where it stopped.
  DecodedText text{.is_whole = false};
  while (!bytes.empty()) {
    const std::size_t length = std::min(bytes.find_first_of("\r\n"), bytes.size() - 1) + 1;
    const auto line = from_code_page(bytes.substr(0, length), page);
    if (!line) break;
    text.utf8 += *line;
    bytes.remove_prefix(length);
  }
  return text;
}

// UTF-16 or UTF-32, by the `width` of a unit. With no `order`, a mark at the start may give one.
DecodedText decode_units(std::string_view bytes, std::size_t width, std::string_view order) {
  bool is_big = order == "be";
  const auto peek = [&] {
    std::uint32_t unit = 0;
    for (std::size_t i = 0; i < width; ++i)
      unit = unit << 8 | static_cast<std::uint8_t>(bytes[is_big ? i : width - 1 - i]);
    return unit;
  };
  if (order.empty() && bytes.size() >= width) {
    is_big = peek() == 0xfffeU << 8 * (width - 2);
    if (peek() == 0xfeff) bytes.remove_prefix(width);
  }
  std::wstring wide;
  const auto awaits_low = [&] { return !wide.empty() && IS_HIGH_SURROGATE(wide.back()); };
  for (; bytes.size() >= width; bytes.remove_prefix(width)) {
    std::uint32_t unit = peek();
    const bool is_half = IS_HIGH_SURROGATE(unit) || IS_LOW_SURROGATE(unit);
    if (unit > 0x10ffff || (is_half && width == 4) || IS_LOW_SURROGATE(unit) != awaits_low()) break;
    if (unit > 0xffff) {
      wide += static_cast<wchar_t>(HIGH_SURROGATE_START + ((unit - 0x10000) >> 10));
      unit = LOW_SURROGATE_START + (unit & 0x3ff);
    }
    wide += static_cast<wchar_t>(unit);
  }
  return {win32::narrow(wide), bytes.empty() && !awaits_low()};
}

}  // namespace

std::optional<DecodedText> decode_text(std::string_view bytes, const std::string& encoding) {
  std::string name = to_lower(encoding);
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_'; });
  const std::string order = name.ends_with("le") ? "le" : name.ends_with("be") ? "be" : "";
  const std::string form = name.substr(0, name.size() - order.size());
  if (form == "utf16" || form == "ucs2" || form == "unicode") return decode_units(bytes, 2, order);
  if (form == "utf32" || form == "ucs4") return decode_units(bytes, 4, order);
  const auto page = code_page_named(name);
  if (!page || !IsValidCodePage(*page)) return std::nullopt;
  return decode_code_page(bytes, *page);
}

std::string_view encodings_hint() {
  return "any code page of this Windows will do, as in cp1251";
}

}  // namespace flipbook::core
