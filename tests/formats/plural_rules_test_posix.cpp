// Not on Windows: its ICU is cut down to what the player calls, and has no plural rules.
#include <memory>

#include <fmt/core.h>
#include <unicode/ulocdata.h>
#include <unicode/unumberformatter.h>
#include <unicode/upluralrules.h>
#include <unicode/ures.h>

#include "formats/plural.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {
namespace {

// A number as it shows, with any trailing zeros, for us and for ICU.
struct ShownNumber {
  std::string text;
  icu::LocalUFormattedNumberPointer formatted;
};

std::vector<ShownNumber> numbers_of_every_kind(UErrorCode& status) {
  std::vector<ShownNumber> numbers;
  const auto add = [&](const std::string& text) {
    const std::size_t point = text.find('.');
    const std::u16string skeleton =
        point == std::string::npos ? u"" : u'.' + std::u16string(text.size() - point - 1, u'0');
    const icu::LocalUNumberFormatterPointer format(
        unumf_openForSkeletonAndLocale(skeleton.c_str(), -1, "en", &status));
    numbers.push_back({text, icu::LocalUFormattedNumberPointer(unumf_openResult(&status))});
    unumf_formatDecimal(format.getAlias(), text.c_str(), -1, numbers.back().formatted.getAlias(),
                        &status);
  };
  for (int n = -22; n <= 230; ++n) add(std::to_string(n));
  for (int n = 1; n <= 121; ++n) add(std::to_string(n * 1000));
  for (const char* head : {"1", "2", "10", "11", "21", "1000", "123456789"}) {
    for (const char* tail : {"000000", "000001", "000002", "000011", "100000", "000000.5"})
      add(fmt::format("{}{}", head, tail));
  }
  for (const int whole : {-1, 0, 1, 2, 3, 5, 10, 11, 12, 21, 100, 101, 1'000'000}) {
    for (const char* fraction : {"0",  "00", "1",  "2",  "3",  "4",  "5",  "6",   "9",   "01",
                                 "02", "10", "11", "12", "19", "21", "23", "101", "111", "000001"})
      add(fmt::format("{}.{}", whole, fraction));
  }
  return numbers;
}

// The first number for which we differ from ICU, or "".
std::string difference_in(const char* language, const std::vector<ShownNumber>& numbers,
                          UErrorCode& status) {
  const icu::LocalUPluralRulesPointer rules(uplrules_open(language, &status));
  for (const auto& [text, formatted] : numbers) {
    std::array<char16_t, 16> name{};
    const int size = uplrules_selectFormatted(rules.getAlias(), formatted.getAlias(), name.data(),
                                              name.size(), &status);
    const std::string_view ours =
        core::plural_names.at(static_cast<std::size_t>(core::plural_of(text, language)));
    if (!std::equal(ours.begin(), ours.end(), name.begin(), name.begin() + size))
      return fmt::format("{} is not {} in {}", text, ours, language);
  }
  return "";
}

}  // namespace

TEST_CASE("plural rules are ICU's, in every language that it has rules for") {
  UErrorCode status = U_ZERO_ERROR;
  const std::vector<ShownNumber> numbers = numbers_of_every_kind(status);
  const icu::LocalUResourceBundlePointer all(ures_openDirect(nullptr, "plurals", &status));
  const icu::LocalUResourceBundlePointer languages(
      ures_getByKey(all.getAlias(), "locales", nullptr, &status));
  std::vector<std::string> differences;
  int compared = 0;
  for (; U_SUCCESS(status) && ures_hasNext(languages.getAlias()); ++compared) {
    const icu::LocalUResourceBundlePointer one(
        ures_getNextResource(languages.getAlias(), nullptr, &status));
    std::string found = difference_in(ures_getKey(one.getAlias()), numbers, status);
    if (!found.empty()) differences.push_back(std::move(found));
  }
  UVersionInfo cldr{};
  ulocdata_getCLDRVersion(cldr, &status);
  REQUIRE(U_SUCCESS(status));
  CHECK(compared > 200);

  // Each release of CLDR adds or corrects a language or two. Those are named, and the widely used
  // ones must still agree.
  const int releases_apart = std::abs(cldr[0] - core::plural_rules_cldr);
  CAPTURE(differences, releases_apart);
  CHECK(std::ssize(differences) <= 2 * releases_apart);
  for (const std::string& difference : differences)
    WARN(fmt::format("by CLDR {}, {}", cldr[0], difference));
  for (const char* language : {"ar", "cs", "de", "en", "fr", "ja", "pl", "pt", "ru", "uk"})
    CHECK(difference_in(language, numbers, status) == "");
}

}  // namespace flipbook::test
