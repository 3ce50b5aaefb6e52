#include "player/text/paragraph.hpp"

#include <algorithm>
#include <span>

#include <hb.h>

#include "player/text/breaks.hpp"
#include "player/text/direction.hpp"
#include "player/text/syllables.hpp"

namespace flipbook::core {
namespace {

using CodePoints = std::vector<std::uint32_t>;

bool ends_line(std::uint32_t c) {
  return (c >= '\n' && c <= '\r') || c == 0x85 || c == 0x2028 || c == 0x2029;
}

bool is_dropped(std::uint32_t c) {
  return (c < ' ' && c != '\t') || (c >= 0x7f && c < 0xa0);
}

CodePoints find_scripts(const CodePoints& text) {
  hb_unicode_funcs_t* unicode = hb_unicode_funcs_get_default();
  CodePoints scripts;
  hb_script_t current = HB_SCRIPT_COMMON;
  for (const std::uint32_t c : text) {
    const hb_script_t own = hb_unicode_script(unicode, c);
    if (own != HB_SCRIPT_COMMON && own != HB_SCRIPT_INHERITED && own != HB_SCRIPT_UNKNOWN) {
      if (current == HB_SCRIPT_COMMON) std::ranges::fill(scripts, own);
      current = own;
    }
    scripts.push_back(current);
  }
  return scripts;
}

// An emoji is shaped in one piece, and alike in any writing.
void mark_emoji(Paragraph& paragraph) {
  for (std::size_t first = 0; first < paragraph.text.size();) {
    const auto [length, presentation] = first_sequence(std::span(paragraph.text).subspan(first));
    paragraph.presentations.resize(first + length, presentation);
    for (std::size_t i = first; i < first + length && presentation == Presentation::emoji; ++i) {
      paragraph.scripts[i] = HB_SCRIPT_COMMON;
      paragraph.levels[i] = paragraph.levels[first];
    }
    first += length;
  }
}

}  // namespace

CodePoints decode_utf8(std::string_view utf8, std::vector<std::uint32_t>* bytes) {
  hb_buffer_t* buffer = hb_buffer_create();
  hb_buffer_add_utf8(buffer, utf8.data(), static_cast<int>(utf8.size()), 0, -1);
  unsigned count = 0;
  const hb_glyph_info_t* infos = hb_buffer_get_glyph_infos(buffer, &count);
  CodePoints text(count);
  for (unsigned i = 0; i < count; ++i) text[i] = infos[i].codepoint;
  if (bytes) {
    bytes->resize(count);
    for (unsigned i = 0; i < count; ++i) (*bytes)[i] = infos[i].cluster;
  }
  hb_buffer_destroy(buffer);
  return text;
}

std::vector<Paragraph> split_paragraphs(std::string_view utf8, const std::string& language) {
  std::vector<Paragraph> paragraphs(1);
  std::vector<std::uint32_t> bytes;
  const CodePoints text = decode_utf8(utf8, &bytes);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::uint32_t c = text[i];
    if (ends_line(c)) {
      if (c != '\n' || i == 0 || text[i - 1] != '\r') paragraphs.emplace_back();
      if (i + 1 < text.size()) paragraphs.back().first_byte = bytes[i + 1];
    } else if (!is_dropped(c)) {
      paragraphs.back().text.push_back(c);
      paragraphs.back().bytes.push_back(bytes[i]);
    }
  }
  if (paragraphs.back().text.empty()) paragraphs.pop_back();

  for (Paragraph& paragraph : paragraphs) {
    if (paragraph.text.empty()) continue;
    paragraph.looks.resize(paragraph.text.size());
    paragraph.scripts = find_scripts(paragraph.text);
    find_embedding(paragraph, language);
    mark_emoji(paragraph);
    paragraph.break_after = find_breaks(paragraph, language);
    paragraph.split_after = find_splits(paragraph.text);
  }
  return paragraphs;
}

}  // namespace flipbook::core
