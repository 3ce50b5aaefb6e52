// What a language decides: which way a paragraph runs, and where its lines end.
#include <set>

#include "player/text/direction.hpp"
#include "player/text/paragraph.hpp"
#include "tests/player/text/specimen.hpp"

namespace flipbook::test {
namespace {

using namespace core;

bool runs_leftward(std::string_view text, std::string_view language) {
  return lay_out_text(text, language, {}, FontSet(), {9000, 9000}).leftward;
}

// The text with "|" wherever `places` allows a line to end.
std::string marked(std::string_view text, const std::string& language,
                   std::vector<bool> Paragraph::* places) {
  const Paragraph paragraph = split_paragraphs(text, language).at(0);
  std::u32string out;
  for (std::size_t i = 0; i < paragraph.text.size(); ++i) {
    if (i > 0 && (paragraph.*places)[i - 1]) out += '|';
    out += static_cast<char32_t>(paragraph.text[i]);
  }
  return utf8_of(out);
}

std::string without_bars(std::string text) {
  std::erase(text, '|');
  return text;
}

std::set<std::size_t> bar_places(const std::string& text) {
  std::set<std::size_t> places;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '|') places.insert(i - places.size());
  }
  return places;
}

}  // namespace

TEST_CASE("a language's direction is told from its name or its script") {
  for (const char* tag : {"he", "AR", "ar-EG", "fa_IR.UTF-8", "iw", "ckb", "az-Arab", "ur-PK"})
    CHECK(is_leftward_language(tag));
  for (const char* tag : {"", "en", "arn", "hi", "az", "ur-Latn", "sd-Deva-IN", "de-1996"})
    CHECK_FALSE(is_leftward_language(tag));
}

TEST_CASE("a Hebrew line that starts with a Latin name runs right to left") {
  const TextLayout layout = lay_out_text("Max אב.", "he", {}, FontSet(), {9000, 9000});
  std::vector<std::uint32_t> order;
  for (const PlacedGlyph& glyph : layout.lines.at(0).glyphs) order.push_back(glyph.byte);
  CHECK(order == std::vector<std::uint32_t>{8, 6, 4, 3, 0, 1, 2});
}

TEST_CASE("a paragraph follows its language unless its own letters or a mark say otherwise") {
  CHECK(runs_leftward("Max and Moritz وصلا.", "ar"));
  CHECK(runs_leftward("🇮🇱 שלום", "he"));
  CHECK_FALSE(runs_leftward("Game over!", "he"));
  CHECK_FALSE(runs_leftward("3, 2, 1...", "he"));
  CHECK_FALSE(runs_leftward("\u200eMax הגיע לשער.", "he"));
  CHECK(runs_leftward("\u200fGame over!", "he"));

  CHECK_FALSE(runs_leftward("שלום means peace.", "en"));
  CHECK_FALSE(runs_leftward("Max הגיע לשער.", "en"));
  CHECK(runs_leftward("שלום Maximilian!", "en"));
  CHECK(runs_leftward("\u200fשלום means peace.", "en"));
}

TEST_CASE("each character has the level that the bidirectional algorithm gives it") {
  const auto [text, levels] = GENERATE(table<std::string, std::vector<signed char>>({
      {"a b 𞤀𞤁 12 c", {0, 0, 0, 0, 1, 1, 1, 2, 2, 0, 0}},  // beyond 16 bits
      {"א (a) ב.", {1, 1, 1, 2, 1, 1, 1, 1}},
      {"a b ه\u200d c", {0, 0, 0, 0, 1, 1, 0, 0}},  // a joiner stays with its letter
      {"a b \u2067c!\u2069", {0, 0, 0, 0, 0, 2, 1, 0}},
  }));
  CHECK(split_paragraphs(text, "en").at(0).levels == levels);
}

TEST_CASE("a paragraph of a great many open brackets keeps one direction") {
  const Paragraph paragraph = split_paragraphs("א" + std::string(20000, '('), "en").at(0);
  CHECK(paragraph.leftward);
  CHECK(std::ranges::count(paragraph.levels, 1) == 20001);
}

TEST_CASE("Korean wraps between words, and Japanese and emoji anywhere") {
  const auto [language, text] = GENERATE(table<std::string, std::string>({
      {"ko", "나는 |바다 |끝까지 |간다"},
      {"en", "나는 |바다 |끝까지 |간다"},
      {"ko", "Max는 |3개의 |「등대」를 |大韓民國에서 |봤다."},
      {"ko", "\u1107\u1161\u1103\u1161 |ㅋㅋㅋ"},
      {"ja", "灯|台|へ|行|く"},
      {"en", "go |😀|🦊!"},
  }));
  const std::string found = marked(without_bars(text), language, &Paragraph::break_after);
  CHECK(found == text);
}

// As libunibreak 1.1 gave them to Flipbook 0.1.0. Left alone, 6.1 differs on all but the first.
TEST_CASE("lines may end at the same places with any version of libunibreak") {
  const auto [language, text] = GENERATE(table<std::string, std::string>({
      {"ja", "ち|ょ|っ|と|コ|ー|ヒ|ー"},
      {"ja-strict", "ち|ょ|っ|と|コ|ー|ヒ|ー"},
      {"ja", "「え！」|…|何？|…"},
      {"ja", "は|い|\u3000|い|い|え"},
      {"ja", "ｹﾞ|ｰ|ﾑｵ|ｰ|ﾊﾞ|ｰ|で|す"},
      {"ja", "HP（体|力）|と|MP「魔|力」"},
      {"ja", "葛\U000e0100A"},
      {"en", "Wait!|… |No|—|… |well…"},
      {"en", "US|$5, |10% |or |C|+|+"},
      {"en", " indented"},
      {"de", "Geht’s |los’ (jetzt)"},
      {"ru", "цена:₽5"},
      {"he", "בית-|ספר |ו/|או"},
      {"ar", "قال ﴿|نور﴾ ثم"},
      {"en", "I❤you |🗡|x |☝%"},
  }));
  CHECK(marked(without_bars(text), language, &Paragraph::break_after) == text);
}

TEST_CASE("a Korean word longer than the line is split between its syllables") {
  CHECK(lay_out_text("끝까지", "ko", {.max_width = 1}, FontSet(), {}).lines.size() == 3);
}

TEST_CASE("Thai and its kin are split only between syllables, and at most of them") {
  const std::string syllables =
      GENERATE("เรา|จะ|เดิน|ทาง|ไป|ที่|ประ|ภา|คาร|ก่อน|พระ|อา|ทิตย์|ตก|ดิน|และ|กลับ|บ้าน|พร้อม|กัน",
               "เขา|เปลี่ยน|เสื้อ|แล้ว|เตรียม|ตัว|ไป|เที่ยว|เกาะ|ใหญ่|กับ|เพื่อน|ใหม่|เพราะ|อยาก|เห็น|ดวง|จันทร์",
               "ประ|วัติ|ศาสตร์|ของ|ชาติ|มี|เหตุ|ผล|ที่|ต้อง|วิ|เคราะห์|เฉพาะ|เรื่อง|ฟิล์ม|เก่าๆ|เสมอ|หรือ|ไม่",
               "ພວກ|ເຮົາ|ຈະ|ເດີນ|ທາງ|ໄປ|ວຽງ|ຈັນ|ກ່ອນ|ຕາ|ເວັນ|ຕົກ|ແລະ|ກັບ|ບ້ານ|ໃໝ່|ຫຼາຍ|ຄົນ",
               "យើង|នឹង|ទៅ|ផ្ទះ|មុន|ពេល|ថ្ងៃ|លិច|ហើយ|រៀន|ភា|សា|ជាតិ|នៅ|កម្ពុ|ជា|ទាំង|អស់|គ្នា",
               "ကျွန်|တော်|တို့|မြန်|မာ|နိုင်|ငံ|မန္တ|လေး|ကို|သွား|မည့်|အင်္ဂါ|နေ့။");
  const std::string found = marked(without_bars(syllables), "", &Paragraph::split_after);
  CAPTURE(found);
  CHECK(std::ranges::includes(bar_places(syllables), bar_places(found)));
  CHECK(2 * bar_places(found).size() > bar_places(syllables).size());
}

TEST_CASE("Thai wraps at its word marks, and else keeps a syllable whole and asks for them") {
  const FontSet fonts = fonts_with(system_font("truetype/noto/NotoSansThai-Regular.ttf"), true);
  const auto set_thai = [&](std::string_view text, double width) {
    return lay_out_text(text, "th", {.size = 32, .max_width = width}, fonts, {});
  };
  const auto starts = [](const TextLayout& layout) {
    std::vector<std::uint32_t> found;  // in characters, of three bytes each
    found.reserve(layout.lines.size());
    for (const TextLine& line : layout.lines) found.push_back(line.glyphs.at(0).byte / 3);
    return found;
  };
  const double nearly = set_thai("เราจะเดินทาง", 9000).size.x - 1;
  CHECK_FALSE(set_thai("เราจะเดินทาง", 9000).needs_word_marks);
  CHECK(set_thai("เราจะเดินทาง", nearly).needs_word_marks);
  CHECK(starts(set_thai("เราจะเดินทาง", nearly)) == std::vector<std::uint32_t>{0, 9});
  CHECK(starts(set_thai("เราจะเดินทาง", 1)) == std::vector<std::uint32_t>{0, 3, 5, 9});

  const TextLayout with_marks = set_thai("เรา\u200bจะ\u200bเดินทาง", nearly);
  CHECK(starts(with_marks) == std::vector<std::uint32_t>{0, 7});
  CHECK_FALSE(with_marks.needs_word_marks);

  CHECK(set_thai(utf8_of(std::u32string(500, U'ก')), 1000).size.x <= 1000);
}

}  // namespace flipbook::test
