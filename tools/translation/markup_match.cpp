#include "tools/translation/markup_match.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include <fmt/core.h>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

using PlaceholderKind = Markup::Placeholder::Kind;

constexpr std::string_view plural_advice_start = "Plural forms in ";
constexpr int everyday_counts = 120;  // from 0; no language has a form that starts later

// The everyday counts, and then those that some languages keep a form for.
std::vector<std::string> sample_numbers() {
  std::vector<std::string> numbers;
  numbers.reserve(everyday_counts + 3);
  for (int n = 0; n < everyday_counts; ++n) numbers.push_back(std::to_string(n));
  numbers.insert(numbers.end(), {"1.5", "0.5", "1000000"});
  return numbers;
}

// What takes one category or one form.
struct Takers {
  std::vector<std::string> numbers;
  int everyday = 0;  // how many of them

  void add(const std::string& number) {
    if (number.size() <= 3 && number.find('.') == std::string::npos) ++everyday;
    numbers.push_back(number);
  }
  std::string examples() const {
    std::string list;
    for (std::size_t i = 0; i < numbers.size() && i < 3; ++i)
      list.append(i > 0 ? ", " : "").append(numbers[i]);
    return list;
  }
};

std::map<Plural, Takers> categories_of(std::string_view language) {
  std::map<Plural, Takers> categories;
  for (const std::string& number : sample_numbers())
    categories[plural_of(number, language)].add(number);
  return categories;
}

std::map<const Markup::Form*, Takers> takers_of_forms(const Markup& markup,
                                                      Markup::Placeholder plural,
                                                      std::string_view language) {
  std::map<const Markup::Form*, Takers> takers;
  for (const std::string& number : sample_numbers())
    takers[&markup.form_for(plural, number, language)].add(number);
  return takers;
}

std::string_view category_name(Plural category) {
  return plural_names[static_cast<std::size_t>(category)];
}

bool is_shown(Markup::Placeholder placeholder) {
  return placeholder.kind == PlaceholderKind::value || placeholder.kind == PlaceholderKind::number;
}

// Each name, and whether its value shows, or only chooses a form.
std::map<std::string, bool> placeholder_names(const Markup& markup) {
  std::map<std::string, bool> names;
  for (const Markup::Placeholder placeholder : markup.placeholders)
    names[std::string(markup.name(placeholder))] |= is_shown(placeholder);
  return names;
}

// A size, a font and a pause are without their values, which a language may need others of.
std::set<std::string> tags_in(const Markup& markup) {
  std::set<std::string> tags;
  for (const TextRun& run : markup.runs) {
    if (run.bold) tags.emplace("[b]");
    if (run.italic) tags.emplace("[i]");
    if (run.underline) tags.emplace("[u]");
    if (run.color) tags.insert(fmt::format("[color={}]", format_color(*run.color)));
    if (run.size) tags.emplace("[size]");
    if (!run.font.empty()) tags.emplace("[font]");
  }
  for (const std::string& path : markup.images) tags.insert(fmt::format("[img={}]", path));
  if (!markup.pauses.empty()) tags.emplace("[pause]");
  return tags;
}

std::string gained(std::string_view what, std::string_view source_name) {
  return fmt::format("it has {}, which {} has not", what, source_name);
}

std::string lost(std::string_view what, std::string_view source_name) {
  return fmt::format("it lacks {}, which {} has", what, source_name);
}

// A form for one or two numbers may spell them out, but Russian's "one" is also for 21.
void find_forms_without_number(const Markup& markup, Markup::Placeholder plural,
                               std::string_view language, std::vector<std::string>& found) {
  const std::string_view name = markup.name(plural);
  for (const auto& [form, takers] : takers_of_forms(markup, plural, language)) {
    const std::size_t begin = form->begin;
    const std::size_t end = form->end;
    const auto shows_it = [&](Markup::Placeholder other) {
      const bool is_outside = other.begin < plural.begin || other.begin >= plural.end;
      return (is_outside || (other.begin >= begin && other.begin < end)) && is_shown(other) &&
             markup.name(other) == name;
    };
    if (takers.everyday <= 2 || std::ranges::any_of(markup.placeholders, shows_it)) continue;
    found.push_back(fmt::format(R"(the form "{}" of {{{}}} has no #, though it is for {})",
                                category_name(form->category), name, takers.examples()));
  }
}

}  // namespace

std::vector<std::string> placeholder_differences(const Markup& source, const Markup& translation,
                                                 std::string_view language,
                                                 std::string_view source_name) {
  const auto wanted = placeholder_names(source);
  const auto given = placeholder_names(translation);
  std::vector<std::string> missing;
  for (const auto& [name, shows] : wanted) {
    const auto kept = given.find(name);
    if (shows && (kept == given.end() || !kept->second)) missing.push_back(name);
  }

  std::vector<std::string> found;
  std::set<std::string> advised;
  const NameIndex index(missing);
  for (const auto& [name, shows] : given) {
    if (wanted.contains(name)) continue;
    const std::string& advice = *advised.insert(index.did_you_mean(name)).first;
    found.push_back(gained(fmt::format("{{{}}}", name), source_name).append(advice));
  }
  for (const std::string& name : missing) {
    if (advised.contains(did_you_mean(name, {&name, 1}))) continue;
    found.push_back(
        lost(fmt::format(
                 fmt::runtime(given.contains(name) ? "the number of {{{}}}, a #" : "{{{}}}"), name),
             source_name));
  }
  for (const Markup::Placeholder plural : translation.placeholders) {
    if (plural.kind != PlaceholderKind::plural) continue;
    const std::string name(translation.name(plural));
    if (wanted.contains(name) && wanted.at(name) && given.at(name))
      find_forms_without_number(translation, plural, language, found);
  }
  return found;
}

std::vector<std::string> plural_faults(const Markup& markup, std::string_view language) {
  std::vector<std::string> found;
  if (markup.forms.empty()) return found;
  const std::map<Plural, Takers> categories = categories_of(language);
  for (const Markup::Placeholder plural : markup.placeholders) {
    if (plural.kind != PlaceholderKind::plural) continue;
    for (const auto& [category, takers] : categories) {
      Takers unserved;
      for (const std::string& number : takers.numbers) {
        const Markup::Form& form = markup.form_for(plural, number, language);
        if (!form.exact && form.category != category) unserved.add(number);
      }
      if (unserved.everyday == 0) continue;
      found.push_back(fmt::format(R"(the plural of {} lacks the form "{}", )"
                                  R"(which the language "{}" needs for {})",
                                  markup.name(plural), category_name(category), language,
                                  unserved.examples()));
    }
    for (const Markup::Form& form : markup.forms_of(plural)) {
      if (form.category == Plural::other || categories.contains(form.category)) continue;
      const auto number = static_cast<int>(form.category);  // zero, one and two are in order
      found.push_back(
          fmt::format(R"(the plural of {} has the form "{}", )"
                      R"(which the language "{}" never uses{})",
                      markup.name(plural), category_name(form.category), language,
                      number <= 2 ? fmt::format("; for exactly {0}, write ={0}", number) : ""));
    }
  }
  return found;
}

std::vector<std::string> markup_differences(std::string_view source, std::string_view translation,
                                            std::string_view language, bool has_markup,
                                            std::string_view source_name) {
  const Markup wanted = parse_markup(source);
  const Markup given = parse_markup(translation);
  const std::set<std::string> wanted_tags = tags_in(wanted);
  // A text without markup may hold any brackets, unless its source is markup in all but name.
  const bool must_be_sound = has_markup || !wanted_tags.empty() || !wanted.forms.empty();
  if (must_be_sound && wanted.fault.empty() && !given.fault.empty())
    return {"its markup is bad: " + given.fault};

  const Markup shown = has_markup ? given : as_typed(translation);
  std::vector<std::string> found =
      placeholder_differences(has_markup ? wanted : as_typed(source), shown, language, source_name);
  const std::set<std::string> given_tags = tags_in(given);
  for (const std::string& tag : wanted_tags) {
    if (!given_tags.contains(tag)) found.push_back(lost(tag, source_name));
  }
  for (const std::string& tag : given_tags) {
    if (wanted.fault.empty() && !wanted_tags.contains(tag))
      found.push_back(gained(tag, source_name));
  }
  std::ranges::move(plural_faults(shown, language), std::back_inserter(found));
  return found;
}

std::string join_faults(const std::vector<std::string>& faults) {
  std::string all;
  for (std::string fault : faults) {
    if (const std::size_t question = fault.rfind("; did you mean "); question != std::string::npos)
      fault.replace(question, 2, " (").append(")");
    all.append(all.empty() ? "" : "; ").append(fault);
  }
  return all;
}

bool has_language_code(std::string_view language) {
  const std::string code = to_lower(language.substr(0, language.find_first_of("-_")));
  return (code.size() == 2 || code.size() == 3) &&
         std::ranges::all_of(code, [](char c) { return c >= 'a' && c <= 'z'; });
}

std::string plural_advice(std::string_view source, std::string_view language) {
  if (as_typed(source).forms.empty() || !has_language_code(language)) return "";
  std::string forms;
  const std::map<Plural, Takers> categories = categories_of(language);
  for (const auto& [category, takers] : categories) {
    forms += fmt::format("{}{} ({}{})", forms.empty() ? "" : ", ", category_name(category),
                         takers.examples(),
                         takers.everyday > 0 || category == Plural::other ? "" : "; optional");
  }
  if (!categories.contains(Plural::other)) forms += ", other";
  return fmt::format("{}{}: {}. # is the number. Keep the forms' names in English.",
                     plural_advice_start, language, forms);
}

std::string language_of_advice(std::string_view note) {
  const std::size_t start = note.rfind(plural_advice_start);
  if (start == std::string_view::npos) return "";
  note.remove_prefix(start + plural_advice_start.size());
  const std::string_view language = note.substr(0, note.find(':'));
  return std::string(has_language_code(language) ? language : "");
}

std::vector<std::string> numbers_for_each_form(const Markup& markup, Markup::Placeholder plural,
                                               std::string_view language) {
  std::vector<std::string> numbers;
  for (const auto& [form, takers] : takers_of_forms(markup, plural, language)) {
    const auto is_two_digits = [](const std::string& number) { return number.size() == 2; };
    const auto usual = std::ranges::find_if(takers.numbers, is_two_digits);
    if (!form->exact) numbers.push_back(usual == takers.numbers.end() ? takers.numbers[0] : *usual);
  }
  for (const Markup::Form& form : markup.forms_of(plural)) {
    if (form.exact) numbers.push_back(fmt::format("{}", *form.exact));
  }
  return numbers;
}

}  // namespace flipbook::core
