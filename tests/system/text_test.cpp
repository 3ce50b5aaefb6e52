#include "formats/base/portable_names.hpp"
#include "importer/footage/text_encoding.hpp"
#include "tests/support/test.hpp"

using namespace flipbook::core;
using namespace std::string_literals;

TEST_CASE("Windows objects to devices, some characters and some endings") {
  for (const char* name :
       {"con", "NUL.txt", "aux.tar.gz", "prn .png", "COM1", "lpt9.json", "com²", "a<b", "a>b",
        "a:b", "a\"b", "a|b", "why?", "a*", "a\\b", "a\tb", "end.", "end "}) {
    CAPTURE(name);
    CHECK(windows_objection(name));
  }
  for (const char* name :
       {"console", "com", "com10", "a.con", "null.png", ".git", " a", "影.png"}) {
    CAPTURE(name);
    CHECK_FALSE(windows_objection(name));
  }
}

TEST_CASE("letter case is folded beyond ASCII") {
  CHECK(fold_case("ÉTÉ Ÿ ŁÓDŹ ЁЛКА ΆΛΦΑ VIỆT Ａ") == "été ÿ łódź ёлка άλφα việt ａ");
  CHECK(fold_case("ß × ł 影 🎬 \xc3") == "ß × ł 影 🎬 \xc3");
}

// The bytes are from Python's codecs.
TEST_CASE("text is decoded by the names that iconv knows") {
  const auto [encoding, bytes, text] = GENERATE(table<std::string, std::string, std::string>({
      {"windows-1252", "\x80 caf\xe9", "€ café"},
      {"CP1251", "\xe4\xe0", "да"},
      {"ISO-8859-2", "\xb3\xf3\x64\xbc", "łódź"},
      {"latin1", "\xe9", "é"},
      {"KOI8-R", "\xc4\xc1", "да"},
      {"cp932", "\x93\xfa\x96\x7b", "日本"},
      {"Shift_JIS", "\x93\xfa\x96\x7b", "日本"},
      {"EUC-JP", "\xc6\xfc\xcb\xdc", "日本"},
      {"GBK", "\xd6\xd0\xce\xc4", "中文"},
      {"Big5", "\xa4\xa4\xa4\xe5", "中文"},
      {"EUC-KR", "\xc7\xd1", "한"},
      {"UTF-16", "\xfe\xff\0a\xd8\x3c\xdf\xac"s, "a🎬"},
      {"UTF-16LE", "a\0\x3c\xd8\xac\xdf"s, "a🎬"},
      {"UTF-32BE", "\0\x01\xf3\xac"s, "🎬"},
      {"utf-8", "", ""},
  }));
  CAPTURE(encoding);
  const auto decoded = importer::to_utf8(bytes, encoding);
  REQUIRE_OK(decoded);
  CHECK(*decoded == text);
}

TEST_CASE("bytes that do not fit their encoding are an error that names the line") {
  const auto [encoding, bytes] = GENERATE(table<std::string, std::string>({
      {"UTF-8", "one\r\ncaf\xe9\r\n"},
      {"ascii", "one\ncaf\xe9"},
      {"cp932", "one\n\x93"},
      {"UTF-16LE", "a\0\n\0\xac\xdf"s},
      {"UTF-16LE", "a\0\n\0b"s},
  }));
  CAPTURE(encoding);
  const auto decoded = importer::to_utf8(bytes, encoding);
  REQUIRE_FALSE(decoded);
  CHECK(decoded.error().place == "line 2");
  CHECK(importer::to_utf8(bytes, "klingon").error().code == ErrorCode::usage);
}
