#include "tools/translation/exchange/po.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "formats/base/language.hpp"
#include "formats/base/names.hpp"
#include "importer/footage/text_encoding.hpp"
#include "tools/translation/exchange/decoding.hpp"
#include "tools/translation/exchange/gettext.hpp"

namespace flipbook::core {
namespace {

bool is_utf8(std::string_view text) {
  return is_ascii(text) || importer::to_utf8(text, "UTF-8");
}

// Writing

// gettext joins a comment that ends in a backslash to the next line.
std::string comment_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace(line, '\0', ' ');
  if (line.ends_with('\\')) line += ' ';
  return line;
}

std::string po_language(std::string_view language) {
  std::string name = language_tag(language);
  std::ranges::replace(name, '-', '_');
  return name;
}

// It has no date, so that the same texts give the same file. Poedit fills in the empty fields.
PoEntry po_header(const Exchange& exchange) {
  std::string project(trim(exchange.project));
  std::ranges::replace_if(
      project, [](unsigned char byte) { return byte < ' ' || byte == '='; }, ' ');
  if (project.empty() || !is_utf8(project)) project = "Flipbook project";
  PoEntry header{.translation = fmt::format("Project-Id-Version: {}\n"
                                            "PO-Revision-Date: \n"
                                            "Last-Translator: \n"
                                            "Language-Team: \n"
                                            "Language: {}\n"
                                            "MIME-Version: 1.0\n"
                                            "Content-Type: text/plain; charset=UTF-8\n"
                                            "Content-Transfer-Encoding: 8bit\n",
                                            project, po_language(exchange.language))};
  if (!exchange.source_language.empty())
    header.translation += "X-Source-Language: " + po_language(exchange.source_language) + "\n";
  return header;
}

// Spaces part one reference from the next, so "a.json steps[3]" becomes "a.json:steps[3]".
std::string po_reference(std::string_view place) {
  std::string reference = comment_line(trim(place));
  constexpr std::string_view extension = ".json ";
  if (const std::size_t at = reference.find(extension); at != std::string::npos)
    reference[at + extension.size() - 1] = ':';
  return reference;
}

Result<PoEntry> po_entry(const ExchangeRow& row) {
  PoEntry entry{.context = row.id,
                .source = row.source.value_or(""),
                .translation = row.translation,
                .old_source = row.fuzzy ? row.old_source : "",
                .is_fuzzy = row.fuzzy};
  for (const std::string* text :
       {&*entry.context, &entry.source, &entry.translation, &entry.old_source}) {
    if (text->find_first_of(std::string_view("\0\4", 2)) != std::string::npos || !is_utf8(*text)) {
      return Error{.message = fmt::format("\"{}\" holds a character that PO cannot, such as U+0000 "
                                          "or U+0004; remove it",
                                          comment_line(row.id))};
    }
  }
  std::string notes = row.speaker.empty() ? "" : "Speaker: " + row.speaker + "\n";
  notes += row.note + "\n";
  // msgfmt refuses such a pair unless it is fuzzy.
  if (!entry.source.empty() && !entry.translation.empty() &&
      (entry.source.starts_with('\n') != entry.translation.starts_with('\n') ||
       entry.source.ends_with('\n') != entry.translation.ends_with('\n'))) {
    entry.is_fuzzy = true;
    notes += "Only one of the source and the translation starts or ends with a line break.";
  }
  for (const std::string_view line : importer::split_lines(notes)) {
    if (!line.empty()) entry.comments.push_back(comment_line(line));
  }
  for (const std::string_view line : importer::split_lines(row.where)) {
    if (!trim(line).empty()) entry.references.push_back(po_reference(line));
  }
  return entry;
}

// Reading

// A part of `text`: the name of the charset that its header gives. It is empty where there is none.
std::string_view po_charset(std::string_view text) {
  constexpr std::string_view key = "charset=";
  const std::size_t field = text.find("Content-Type:");
  const std::size_t at = text.find(key, field);
  if (at == std::string_view::npos || at > text.find("\\n", field)) return {};
  text.remove_prefix(at + key.size());
  return text.substr(0, text.find_first_of("\\\"; \t\r\n"));
}

// What is valid UTF-8 is that, whatever its header still says.
Result<std::string> decode_po(std::string_view bytes) {
  auto text = decode_exchange(bytes, "UTF-8");
  if (text) return text;
  const std::string declared(po_charset(bytes));
  if (!declared.empty()) text = decode_exchange(bytes, declared);
  if (text) return text;
  const bool is_unknown = text.error().code == ErrorCode::usage;
  return Error{.place = text.error().place,
               .message = is_unknown ? fmt::format("this text is not UTF-8, and the header's "
                                                   "charset \"{}\" is unknown; save it as UTF-8",
                                                   declared)
                                     : text.error().message + "; save it as UTF-8"};
}

struct PoText {
  std::string text;                      // as the library wants it, on the same lines
  std::vector<std::size_t> entry_lines;  // of each msgid, which the library does not tell
};

PoText prepare_po(std::string decoded) {
  if (const std::string_view charset = po_charset(decoded); !charset.empty())
    decoded.replace(charset.data() - decoded.data(), charset.size(), "UTF-8");
  decoded = with_line_feeds(decoded);
  PoText po;
  po.text.reserve(decoded.size());
  std::size_t number = 1;
  for (std::string_view rest = decoded; !rest.empty(); ++number) {
    const std::size_t end = std::min(rest.find('\n'), rest.size());
    std::string_view line = trim(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
    // We use no other comments, and one that ends in a backslash would swallow the next line.
    if (!line.starts_with('#') || line.find_first_of(",|~") == 1) po.text += line;
    po.text += '\n';
    if (line.starts_with("#~")) line = trim(line.substr(2));
    if (line.starts_with("msgid") && !line.starts_with("msgid_")) po.entry_lines.push_back(number);
  }
  return po;
}

std::string language_in(std::string_view header) {
  constexpr std::string_view key = "language:";
  for (const std::string_view line : importer::split_lines(header)) {
    if (equal_ignoring_case(line.substr(0, key.size()), key))
      return language_tag(line.substr(key.size()));
  }
  return "";
}

Status check_entry(const PoEntry& entry) {
  if (entry.has_plural) {
    return Error{.message =
                     "msgid_plural is not read; a plural goes within one text, as in "
                     "{gold, plural, one {# coin} other {# coins}}"};
  }
  if (!is_utf8(entry.context.value_or("")) || !is_utf8(entry.source) ||
      !is_utf8(entry.translation) || !is_utf8(entry.old_source))
    return Error{.message = "an escape here gives bytes that are not UTF-8; save it as UTF-8"};
  return {};
}

}  // namespace

Result<std::string> write_po(const Exchange& exchange) {
  std::vector<PoEntry> entries{po_header(exchange)};
  entries.reserve(exchange.rows.size() + 1);
  for (const ExchangeRow& row : exchange.rows) {
    auto entry = po_entry(row);
    if (!entry) return entry.error();
    entries.push_back(std::move(*entry));
  }
  return print_po(entries);
}

Result<Exchange> read_po(std::string_view bytes, const std::string& encoding) {
  auto decoded = encoding.empty() ? decode_po(bytes) : decode_as_named(bytes, encoding);
  if (!decoded) return decoded.error();
  const PoText po = prepare_po(std::move(*decoded));
  if (po.entry_lines.empty()) return Error{.message = "this is not a PO file: it has no msgid"};
  if (po.entry_lines.size() > max_exchange_rows + 1)
    return limit_error(fmt::format("a PO file may have {} entries at most", max_exchange_rows));
  auto entries = parse_po(po.text);
  if (!entries) return entries.error();

  Exchange exchange;
  // By hand, an entry may be written all on one line.
  const bool has_lines = entries->size() == po.entry_lines.size();
  for (std::size_t i = 0; i < entries->size(); ++i) {
    PoEntry& entry = (*entries)[i];
    if (entry.is_obsolete || (!entry.context && entry.translation.empty())) continue;
    if (!entry.context && entry.source.empty()) {
      exchange.language = language_in(entry.translation);
      continue;
    }
    std::string place =
        has_lines ? fmt::format("line {}", po.entry_lines[i]) : fmt::format("entry {}", i + 1);
    if (const Status status = check_entry(entry); !status)
      return Error{.place = place, .message = status.error().message};
    exchange.rows.push_back({.id = entry.context.value_or(""),
                             .source = std::move(entry.source),
                             .translation = std::move(entry.translation),
                             .fuzzy = entry.is_fuzzy,
                             .old_source = std::move(entry.old_source),
                             .place = std::move(place)});
  }
  return exchange;
}

}  // namespace flipbook::core
