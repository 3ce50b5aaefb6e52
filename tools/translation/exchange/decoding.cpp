#include "tools/translation/exchange/decoding.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "formats/base/language.hpp"
#include "formats/base/names.hpp"
#include "importer/footage/text_encoding.hpp"

namespace flipbook::core {
namespace {

// Beyond ASCII.
constexpr std::pair<std::string_view, std::string_view> western_letters[] = {
    {"ca", "àçèéíïòóúüÀÇÈÉÍÏÒÓÚÜ"},
    {"da nb nn no", "åæéøÅÆÉØ"},
    {"de", "äéöüßÄÖÜ"},
    {"en", "é"},
    {"es gl", "áéíñóúüÁÉÍÑÓÚÜ¡¿ªº"},
    {"fi sv", "äåéöÄÅÉÖ"},
    {"fr", "àâçèéêëîïôùûüœÀÂÇÈÉÊËÎÏÔÙÛÜŒ"},
    {"it", "àèéìòùÀÈÉÌÒÙ"},
    {"nl", "áèéëíïóöúüÉË"},
    {"pt", "àáâãçéêíóôõúÀÁÂÃÇÉÊÍÓÔÕÚªº"},
};
constexpr std::string_view western_signs = "‘’‚“”„«»‹›–—…•·´°×€£©®™\u00A0";

// The first that serves a language counts.
constexpr std::pair<std::string_view, std::string_view> code_pages[] = {
    {"bs cs hr hu pl ro sk sl sq sr-Latn", "windows-1250"},
    {"be bg kk ky mk mn ru sr uk", "windows-1251"},
    {"el", "windows-1253"},
    {"az tr", "windows-1254"},
    {"he", "windows-1255"},
    {"ar fa ur", "windows-1256"},
    {"et lt lv", "windows-1257"},
    {"vi", "windows-1258"},
    {"th", "cp874"},
    {"ja", "cp932"},
    {"ko", "cp949"},
    {"zh-Hant", "cp950"},
    {"zh", "cp936"},
};

std::string_view letters_of(std::string_view language) {
  const std::string tag = to_lower(language_tag(language));
  const std::string_view primary = split_fields(tag, '-').front();
  for (const auto& [languages, letters] : western_letters) {
    if (std::ranges::count(split_fields(languages, ' '), primary) > 0) return letters;
  }
  return {};
}

}  // namespace

Result<std::string> decode_exchange(std::string_view bytes, const std::string& encoding) {
  // iconv's Shift JIS reads each backslash as a yen sign.
  const std::string name = equal_ignoring_case(encoding, "Shift_JIS") ? "CP932" : encoding;
  auto text = importer::to_utf8(bytes, importer::marked_encoding(bytes).value_or(name));
  if (!text) return text;
  if (text->starts_with("\uFEFF")) text->erase(0, 3);
  if (text->ends_with('\x1A')) text->pop_back();  // how DOS ended a file
  if (text->find('\0') != std::string::npos)
    return Error{.message = "this text holds zero bytes, as UTF-16 without its mark does"};
  return text;
}

Result<std::string> decode_as_named(std::string_view bytes, const std::string& encoding) {
  auto text = decode_exchange(bytes, encoding);
  const auto unicode = decode_exchange(bytes, "UTF-8");
  if (!unicode || is_ascii(bytes) || (text && *text == *unicode)) return text;
  return Error{
      .message = fmt::format("this text is UTF-8, not {}; import it without --encoding", encoding)};
}

std::string_view usual_code_page(std::string_view language) {
  for (const auto& [languages, code_page] : code_pages) {
    for (const std::string_view each : split_fields(languages, ' ')) {
      if (serves(std::string(each), language)) return code_page;
    }
  }
  return "windows-1252";
}

std::optional<std::string> decode_western(std::string_view bytes, std::string_view language) {
  const std::string_view letters = letters_of(language);
  auto text = decode_exchange(bytes, "windows-1252");
  if (!text) return std::nullopt;
  bool has_letter = false;
  for (std::size_t at = 0; at < text->size(); ++at) {
    const auto lead = static_cast<unsigned char>((*text)[at]);
    if (lead < 0xC0) continue;
    const std::string_view character = std::string_view(*text).substr(at, lead < 0xE0 ? 2 : 3);
    const bool is_letter = letters.find(character) != std::string_view::npos;
    if (!is_letter && western_signs.find(character) == std::string_view::npos) return std::nullopt;
    has_letter |= is_letter;
  }
  return has_letter ? std::optional(std::move(*text)) : std::nullopt;
}

bool is_ascii(std::string_view text) {
  return std::ranges::none_of(text, [](char byte) { return (byte & 0x80) != 0; });
}

std::string with_line_feeds(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    // CR CR LF is what CR LF becomes when it is converted twice.
    const std::size_t length = text.starts_with("\r\r\n") ? 3 : text.starts_with("\r\n") ? 2 : 1;
    result += text.front() == '\r' ? '\n' : text.front();
    text.remove_prefix(length);
  }
  return result;
}

}  // namespace flipbook::core
