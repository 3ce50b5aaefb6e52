// The PO and CSV files of translators, against gettext's programs and Python's csv.
#include "tools/translation/exchange/exchange.hpp"

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

using core::ExchangeFormat;
using namespace std::string_literals;

core::Exchange sample_exchange(const std::vector<std::string>& texts) {
  core::Exchange exchange{.language = "pt-BR", .source_language = "en", .project = "Shop"};
  for (const std::string& text : texts) {
    exchange.rows.push_back({.id = fmt::format("t{}", exchange.rows.size()),
                             .source = text,
                             .translation = text,
                             .speaker = text,
                             .where = "cutscenes/shop.json steps[2]",
                             .note = text});
  }
  return exchange;
}

std::string exchange_bytes(const core::Exchange& exchange, ExchangeFormat format) {
  const auto bytes = write_exchange(exchange, format);
  return bytes ? *bytes : describe(bytes.error());
}

// A line a row: "id|source|translation", and "|fuzzy|old source". Or else the error.
std::string exchange_summary(const core::Result<core::Exchange>& exchange) {
  if (!exchange) return describe(exchange.error());
  std::string text;
  for (const core::ExchangeRow& row : exchange->rows) {
    text += fmt::format("{}|{}|{}", row.id, row.source.value_or("-"), row.translation);
    text += row.fuzzy ? fmt::format("|fuzzy|{}\n", row.old_source) : "\n";
  }
  return text;
}

std::string read_as_csv(std::string_view bytes, std::string_view language = "") {
  return exchange_summary(read_exchange(bytes, ExchangeFormat::csv, "f", language));
}

std::string read_as_po(std::string_view bytes) {
  return exchange_summary(read_exchange(bytes, ExchangeFormat::po, "f"));
}

// What a program prints, and then its complaints. It runs beside the file "in", which has `bytes`.
std::string printed_by(const std::vector<std::string>& args, std::string_view bytes) {
  const TempDir folder;
  folder.write("in", bytes);
  const Outcome outcome = run({args, folder.path()});
  return outcome.out + outcome.err + (outcome.status == 0 ? "" : "failed");
}

// `script` has the `rows` of a CSV file in `bytes`, and `save(rows, encoding, **dialect)`.
std::string with_python_csv(std::string_view bytes, const std::string& script) {
  return printed_by({"python3", "-S", "-c", R"(
import csv, io, sys
rows = list(csv.reader(open("in", encoding="utf-8-sig", newline=""), strict=True))
def save(rows, encoding, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    sys.stdout.buffer.write(text.getvalue().encode(encoding))
)" + script},
                    bytes);
}

std::vector<std::string> awkward_texts() {
  std::vector<std::string> texts = {
      "=1+1",         "+1",         "- Who?",     "@home",         " =1",       "\tTab",
      "\rCR",         "\nLF",       "'Tis",       "''a''",         "'=1",       "'",
      "007",          "1/2",        "TRUE",       "3.10",          "#NAME?",    "#@$%!",
      "???",          "a;b|c\td,e", " padded ",   "\"Hi\"",        "a \"b\" c", "back\\",
      "Two\nlines\n", "Grüße, 5 €", "مرحبا 語😀", "100%s\x01\x1A", "sep=;"};
  texts.push_back(std::string(300, 'x') + " y");
  return texts;
}

struct ExchangeCase {
  std::string bytes;
  std::string expected;
  std::string language;
};

}  // namespace

TEST_CASE("a translator's file is known by its extension") {
  CHECK(*core::exchange_format_of("a/de.PO") == ExchangeFormat::po);
  CHECK(*core::exchange_format_of("de.Csv") == ExchangeFormat::csv);
  CHECK(*core::exchange_format_of("de.txt") == ExchangeFormat::tsv);
  CHECK_THAT(core::exchange_format_of("de.xlsx").error().message, has_text("use CSV"));
  CHECK_THAT(core::exchange_format_of("de").error().message, has_text(".po, .csv"));
}

TEST_CASE("a PO file holds the id, the context and what a stale text was translated from") {
  core::Exchange exchange = sample_exchange({});
  exchange.rows = {{"shop.1", "Say \"hi\"", "Oi", "Guard", "cutscenes/shop.json steps[2]",
                    "Keep {gold}.", true, "Hi"}};
  const std::string bytes = exchange_bytes(exchange, ExchangeFormat::po);
  CHECK_THAT(bytes, has_text("\"Language: pt_BR\\n\"") && has_text(R"(
#. Speaker: Guard
#. Keep {gold}.
#: cutscenes/shop.json:steps[2]
#, fuzzy
#| msgid "Hi"
msgctxt "shop.1"
msgid "Say \"hi\""
msgstr "Oi"
)"));
  const auto back = read_exchange(bytes, ExchangeFormat::po, "f");
  REQUIRE(exchange_summary(back) == "shop.1|Say \"hi\"|Oi|fuzzy|Hi\n");
  CHECK(back->language == "pt-BR");
  CHECK(back->rows[0].place == "line 19");

  exchange.rows[0].translation = "a\0b"s;
  CHECK_THAT(exchange_bytes(exchange, ExchangeFormat::po),
             has_text("\"shop.1\" holds a character"));
}

TEST_CASE("any text passes msgfmt, and comes back from PO as gettext's programs save it") {
  core::Exchange exchange = sample_exchange(awkward_texts());
  exchange.rows.push_back({.id = "no source", .source = "", .translation = "Olá"});
  exchange.rows.push_back({.id = "lines", .source = "A\n", .translation = "B"});
  const std::string bytes = exchange_bytes(exchange, ExchangeFormat::po);
  exchange.rows.back().fuzzy = true;
  const std::string expected = exchange_summary(exchange);

  CHECK(printed_by({"msgfmt", "--check", "-o", "out", "in"}, bytes).empty());
  CHECK(read_as_po(bytes) == expected);
  for (const char* option :
       {"--width=20", "--no-wrap", "--indent", "--escape", "--strict", "--no-location"}) {
    const TempDir folder;
    folder.write("in", bytes);
    run({{"msgcat", option, "-o", "out", "in"}, folder.path()});
    INFO(option);
    CHECK(read_as_po(read_text(folder / "out")) == expected);
  }
}

TEST_CASE("a PO file is read however it was saved, or refused by its line") {
  const auto header = [](const std::string& charset) {
    return "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=" + charset + "\\n\"\n\n";
  };
  const auto entry = [](const std::string& translation) {
    return "msgctxt \"a\"\nmsgid \"S\"\nmsgstr \"" + translation + "\"\n";
  };
  const std::vector<ExchangeCase> cases = {
      {entry("ü"), "a|S|ü\n"},
      {"\uFEFFmsgctxt \"a\"\r\nmsgid \"\"\r\n\"S\"\r\nmsgstr \"\"\r\n\"T \"\r\n\"U\"", "a|S|T U\n"},
      {"#, fuzzy\rmsgctxt \"a\"\rmsgid \"S\"\rmsgstr \"T\"\r", "a|S|T|fuzzy|\n"},
      {"# in C:\\\n" + entry("T"), "a|S|T\n"},
      {"#, fuzzy\n#~ msgctxt \"b\"\n#~ msgid \"O\"\n#~ msgstr \"P\"\n\n" + entry("T"), "a|S|T\n"},
      {"msgid \"S\"\nmsgstr \"T\"\n", "|S|T\n"},
      {header("ISO-8859-2") + entry("\xB3"), "a|S|ł\n"},
      {entry("\xB3") + header("ISO-8859-2"), "a|S|ł\n"},
      {header("Shift_JIS") + entry("\x95\\\\n"), "a|S|表\n\n"},
      {header("ISO-8859-1") + entry("ü"), "a|S|ü\n"},
      {header("CHARSET") + entry("ü"), "a|S|ü\n"},
      {header("UTF-8") + entry("\xFC"), "f: line 6: this text is not UTF-8; save it as UTF-8"},
      {header("CHARSET") + entry("\xFC"), "f: this text is not UTF-8, and the header's charset"},
      {entry("\\374"), "f: line 2: an escape here gives bytes that are not UTF-8"},
      {"msgctxt \"a\"\nmsgid \"S\nmsgstr \"T\"\n", "f: line 2: a quote is not closed"},
      {entry("\\q"), "f: line 3: a backslash starts no escape"},
      {entry("T") + entry("U"), "f: line 5: an earlier entry has the same"},
      {"msgctxt \"a\"\nmsgid \"S\"\nmsgid_plural \"P\"\nmsgstr[0] \"T\"\n",
       "f: line 2: msgid_plural"},
      {"id,source,translation\n", "f: this is not a PO file"},
      {"\xDE\x12\x04\x95", "f: this is a compiled .mo file"},
      {"\n", "f: this file is empty"},
  };
  for (const auto& [bytes, expected, language] : cases) {
    INFO(bytes);
    const std::string got = read_as_po(bytes);
    CHECK((expected.ends_with('\n') ? got : got.substr(0, expected.size())) == expected);
  }
}

TEST_CASE("a sheet has five columns, and guards only what a spreadsheet would change") {
  core::Exchange exchange;
  exchange.rows = {{"007", "=1", "Say \"hi\"", "Guard", "shop.json steps[2]", "Keep {gold}."}};
  CHECK(exchange_bytes(exchange, ExchangeFormat::csv) ==
        "\uFEFFid,source,translation,speaker,where\r\n"
        R"("'007","'=1","Say ""hi""","Guard","shop.json steps[2]; Keep {gold}.")"
        "\r\n");

  const std::vector<std::string> guarded = {"-x",   "+x",     "@x",  "\tx",   "'Tis", "1/2", "3.10",
                                            "true", "Falsch", "1e5", "May 5", "5%",   "#N/A"};
  const std::vector<std::string> plain = {"10", "5 gold", "3... 2...", "May", "a=b", "#1!", "it's"};
  const auto translations = [](const std::vector<std::string>& texts) {
    return with_python_csv(exchange_bytes(sample_exchange(texts), ExchangeFormat::csv),
                           "print(*(row[2] for row in rows[1:]), sep='|', end='')");
  };
  CHECK(translations(guarded) == fmt::format("'{}", fmt::join(guarded, "|'")));
  CHECK(translations(plain) == fmt::format("{}", fmt::join(plain, "|")));
}

TEST_CASE("any text comes back from a sheet that another program has saved") {
  const core::Exchange exchange = sample_exchange(awkward_texts());
  const std::string bytes = exchange_bytes(exchange, ExchangeFormat::csv);
  const std::string expected = exchange_summary(exchange);
  CHECK(read_as_csv(bytes) == expected);
  CHECK(read_as_csv(exchange_bytes(exchange, ExchangeFormat::tsv)) == expected);
  for (const char* script : {
           "save([row[::-1] for row in rows], 'utf-8', delimiter=';')",
           "save([['Shop'], []] + [['x'] + row + ['', ''] for row in rows], 'utf-16', "
           "delimiter='\\t')",
           "save(rows, 'utf-8', delimiter=' ')",
           "save([[cell.removeprefix(\"'\") if '#N' not in cell and '\\r' not in cell else cell "
           "for cell in row] for row in rows], 'utf-8', delimiter='|')",
       }) {
    INFO(script);
    CHECK(read_as_csv(with_python_csv(bytes, script)) == expected);
  }
}

TEST_CASE("a sheet in a code page is read by the name that its refusal suggests") {
  const std::string top = "id,translation\na,";
  const auto read_in = [&](const std::string& encoding, const std::string& bytes) {
    return exchange_summary(read_exchange(bytes, ExchangeFormat::csv, "f", "", encoding));
  };
  // The bytes are from Python's codecs.
  const std::string cases[][4] = {
      {"pl", "windows-1250", "\xB3", "ł"},  {"sr-Latn", "windows-1250", "\xE8", "č"},
      {"sr", "windows-1251", "\xE4", "д"},  {"tr_TR", "windows-1254", "\xF0", "ğ"},
      {"th", "cp874", "\xA1", "ก"},         {"ja", "cp932", "\x95\\", "表"},
      {"zh-TW", "cp950", "\xA4\xA4", "中"}, {"zh-CN", "cp936", "\xD6\xD0", "中"},
      {"is", "windows-1252", "\xFE", "þ"}};
  for (const auto& [language, encoding, bytes, text] : cases) {
    CHECK_THAT(read_as_csv(top + bytes, language), has_text("--encoding " + encoding));
    CHECK(read_in(encoding, top + bytes) == fmt::format("a|-|{}\n", text));
  }
  CHECK(read_in("windows-1250", "\uFEFF" + top + "ł") == "a|-|ł\n");
  CHECK_THAT(read_in("windows-1250", top + "ł"), has_text("is UTF-8, not windows-1250"));
  CHECK_THAT(read_in("windows-1250", top + "\xB3\nb,?????"), has_text("in place of letters"));
  CHECK(read_in("ascii", top + "\xB3") == "f: line 2: this text is not ascii");
  CHECK(exchange_summary(read_exchange("msgctxt \"a\"\nmsgid \"S\"\nmsgstr \"\xB3\"\n",
                                       ExchangeFormat::po, "f", "", "cp1250")) == "a|S|ł\n");
}

TEST_CASE("a sheet is read however it was saved, or refused by its row") {
  const std::string top = "id,source,translation,speaker,where\n";
  const std::vector<ExchangeCase> cases = {
      {"sep=;\r\n Translation ;ID\u00A0\r\nT; a \r\n;\r\n\r\n", "a|-|T\n"},
      {"\"Shop\" texts\rTranslation\r\rid:translation\ra:\"T\rU\"\rb", "a|-|T\nU\nb|-|\n"},
      {"id, source, translation\na, \"S, s\", T \n", "a|S, s|T\n"},
      {top + "a,S,\"T\r\nU\"\r\n" + top + "b,S,5\" nail,,,a remark\n", "a|S|T\nU\nb|S|5\" nail\n"},
      {top + "a,,T\nb,?????,U\n", "a|-|T\nb|-|U\n"},
      {top + ",S,T\na,#NAME?,'t Is\n", "|S|T\na|-|'t Is\n"},
      {top + "a,What?,Was??\nb,???,???\n", "a|What?|Was??\nb|-|???\n"},
      {"id\ttranslation\na\t\"Hi,\" he said\nb\t\"No\"\n", "a|-|\"Hi,\" he said\nb|-|\"No\"\n"},
      {top + "a,S,Gr\xFC\xDF \x80\n", "a|S|Grüß €\n", "de-AT"},
      {top + "a,S,Gr\x9F\xA7\n", "f: line 2: this text is not UTF-8; in Excel save it as", "de"},
      {top + "a,S,\xE4\xE0\n", "f: line 2: this text is not UTF-8", "ru"},
      {"i\0d\0,\0"s, "f: this text holds zero bytes"},
      {top + "a,Hello,??????\n", "f: row 2: the translation has \"?\" in place of letters"},
      {top + "a,?????,?????\n", "f: row 2: the translation has \"?\" in place of letters"},
      {top + "a,Gold?,Z?oto?\n", "f: row 2: the translation has \"?\" in place of letters"},
      {top + "a,S,Gr\uFFFDn\n", "f: row 2: the translation has \uFFFD in place of letters"},
      {"ï»¿" + top, "f: this was opened as Windows-1252"},
      {top + "a,\"S\nS\",T\r\n\r\nb,S,#NAME?\n", "f: row 4: the translation is #NAME?"},
      {top + "a,S,Err:509\n", "f: row 2: the translation is Err:509"},
      {top + "a,S,#ИМЯ?\n", "f: row 2: the translation is #ИМЯ?"},
      {top + "a,S,\"T\nb,S,U\n", "f: row 2: the quote that opens cell 3 is not closed"},
      {top + "a,S,\"T\nb,S,\"U\"\n", "f: row 2: the quote that opens cell 3 is not closed"},
      {top + "a,S,Hallo, Welt,,\n", "f: row 2: this has 6 cells, and the header 5"},
      {top + "a,S,1,000,,a.json\n", "f: row 2: this has 6 cells, and the header 5"},
      {"id,translation\na,1,000\n", "f: row 2: this has 3 cells, and the header 2"},
      {"a,S,T\n", "f: no row names the columns"},
      {"Shop\nid;source;German\n", "f: row 2: no column is named \"translation\""},
      {"key,source,translation\n", "f: row 1: no column is named \"id\""},
      {"id,translation,TRANSLATION\n", "f: row 1: two columns are named \"translation\""},
      {top + R"("a,""S"","""","""",""a.json""";T)", "f: each row is all in one cell"},
      {"PK\3\4", "f: this is a spreadsheet program's own file"},
      {top + std::string(20'000, ','), "f: row 2: a row may have 16384 cells at most"},
  };
  for (const auto& [bytes, expected, language] : cases) {
    INFO(bytes.substr(0, 200));
    const std::string got = read_as_csv(bytes, language);
    CHECK((expected.ends_with('\n') ? got : got.substr(0, expected.size())) == expected);
  }
  CHECK(read_as_csv(std::string(core::max_exchange_bytes + 1, ' ')) ==
        "f: a translator's file may have 64 MiB at most");
}

}  // namespace flipbook::test
