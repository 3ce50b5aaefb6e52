#include "tools/check/proofreader.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "player/timeline/resolve_wording.hpp"
#include "tools/check/rules.hpp"
#include "tools/translation/markup_match.hpp"

namespace flipbook::core {
namespace {

using Source = Translator::Words::Source;
using NameSet = std::set<std::string, std::less<>>;

constexpr std::size_t most_ways_up = 4096;  // of one text; they multiply with each level
constexpr std::size_t most_fillings = 256;  // of one text's plurals, which multiply too

NameSet names_in(const Markup& markup) {
  NameSet names;
  for (const Markup::Placeholder placeholder : markup.placeholders)
    names.emplace(markup.name(placeholder));
  return names;
}

// Those that any scene, cutscene, trigger or test sets or asks about.
std::shared_ptr<const NameSet> flags_of_project(const Inspection& inspection) {
  return inspection.files.once("", [&] {
    NameSet flags;
    const auto survey = survey_story(inspection.options);
    for (const auto& [name, use] : survey->flags) {
      if (use.is_named_as_flag) flags.insert(name);
    }
    return flags;
  });
}

FillValue value_in(Translator& translate, const SceneValue& given, const Place& place) {
  FillValue value;
  std::visit(
      [&]<class Kind>(const Kind& one) {
        if constexpr (std::is_same_v<Kind, Translatable>) {
          const Translator::Words words = translate(one.lid, one.text, place);
          const bool is_changed = words.source == Source::strings || words.in_pseudo;
          value = {words.plain(), is_changed ? words.language : ""};
        } else {
          append_value(one, value.text);
        }
      },
      given);
  return value;
}

// Which of the `offered` values was meant to be `name`, as advice. One that the scene in `file` has
// a use for is no slip.
std::string misspelt_value(const FileSource& files, const std::string& file,
                           const std::string& name, std::span<const std::string> offered) {
  const auto scene = files.once(file, [&] {
    const auto json = read_json(files, file);
    return json ? format_json_line(*json) : std::string();
  });
  for (const std::string& key : offered) {
    if (did_you_mean(key, {&name, 1}).empty()) continue;
    if (scene->find(fmt::format("{{{}}}", key)) == std::string::npos)
      return fmt::format(R"(; for "{}", did you mean "{}"?)", key, name);
  }
  return "";
}

bool is_counted(const Markup& markup, std::string_view name) {
  return std::ranges::any_of(markup.placeholders, [&](Markup::Placeholder placeholder) {
    return placeholder.form_count > 0 && markup.name(placeholder) == name;
  });
}

// What is left of one that cannot be read would pass for placeholders.
bool has_broken_plural(const Markup& markup) {
  if (!markup.forms.empty()) return false;
  const std::string fault = markup.fault.empty() ? parse_markup(markup.text).fault : markup.fault;
  return fault.starts_with("the plural of") || fault.ends_with(R"(only "plural" can)");
}

std::string advice_to_read_markup(const WrittenText& written) {
  return fmt::format(R"(add "markup": true to its {} in {})",
                     written.owner.path.starts_with("tracks") ? "track" : "step",
                     written.owner.file);
}

// For each flag that a plural counts, numbers that reach all its forms.
std::map<std::string, std::set<double>> counts_to_try(const Wording& wording,
                                                      const FillValues& values) {
  std::map<std::string, std::set<double>> counts;
  for (const Markup::Placeholder plural : wording.placeholders) {
    const std::string name(wording.name(plural));
    if (!wording.reads_flags || plural.form_count == 0 || values.contains(name)) continue;
    for (const std::string& number : numbers_for_each_form(wording, plural, wording.language))
      counts[name].insert(parse_number(number).value_or(0));
  }
  return counts;
}

// It tries one flag after another, each time on the longest few so far.
ShownForms forms_of(const ShownText& model, const Wording& wording, const FillValues& values) {
  constexpr std::size_t longest_few = 8;
  using Trial = std::pair<Flags, ShownText>;
  const ValueScope scope{values};
  const auto trial_of = [&](Flags flags) {
    ShownText shown = model;
    shown.filled.add_line(wording, &scope, &flags);
    for (const auto& [name, count] : flags) {
      shown.counts += fmt::format("{} {} at ", shown.counts.empty() ? ", with" : " and", name);
      append_value(count, shown.counts);
    }
    if (!flags.empty()) shown.counts += ',';
    return Trial(std::move(flags), std::move(shown));
  };
  const auto counts = counts_to_try(wording, values);
  Flags first;
  for (const auto& [name, numbers] : counts) first[name] = *numbers.begin();
  std::vector<Trial> trials{trial_of(first)};
  for (const auto& [name, numbers] : counts) {
    const std::size_t kept = std::min(trials.size(), longest_few);
    for (std::size_t i = 0; i < kept && trials.size() < most_fillings; ++i) {
      for (auto number = std::next(numbers.begin()); number != numbers.end(); ++number) {
        Flags flags = trials[i].first;
        flags[name] = *number;
        trials.push_back(trial_of(std::move(flags)));
      }
    }
    std::ranges::stable_sort(trials, std::greater(),
                             [](const Trial& trial) { return trial.second.filled.text.size(); });
  }
  ShownForms forms;
  forms.reserve(trials.size());
  for (Trial& trial : trials) forms.push_back(std::move(trial.second));
  return forms;
}

}  // namespace

std::string file_with_string(const FileSource& files, const std::string& language,
                             const std::string& lid) {
  const auto present = files.once("", [&] { return list_stems(files, "strings", ".json"); });
  for (const std::string& name : matching_languages(language, *present)) {
    const auto lids = files.once(name, [&] {
      NameSet filled;
      const auto json = read_json(files, strings_file(name));
      if (!json) return filled;
      for (const auto& [key, value] : json->fields()) {
        if (value.string() && !value.string()->empty()) filled.insert(key);
      }
      return filled;
    });
    if (lids->contains(lid)) return strings_file(name);
  }
  return strings_file(language);
}

// The values that one way down through scene tracks gives a text, of those that it names.
struct Proofreader::Giving {
  std::map<std::string, const SceneValue*, std::less<>> values;
  const Nesting* by = nullptr;  // the nearest that gives any of them, or else the nearest of all
  const Nesting* outermost = nullptr;
  std::vector<std::string> offered;  // the names of all their values
  int depth = 0;
};

std::vector<Proofreader::Giving> Proofreader::givings_of(const std::string& file,
                                                         const Wording& wording) const {
  const NameSet wanted = names_in(wording);
  std::vector<Giving> whole;
  std::deque<Giving> partial(1);
  for (std::size_t ways = 0; !partial.empty(); partial.pop_front()) {
    const Giving& below = partial.front();
    if (below.values.size() == wanted.size() ||
        nestings_of(inspection_, below.outermost ? below.outermost->file : file).empty()) {
      whole.push_back(below);
      continue;
    }
    if (below.depth == max_nesting || ways > most_ways_up) continue;
    for (const Nesting& nesting :
         nestings_of(inspection_, below.outermost ? below.outermost->file : file)) {
      Giving& above = partial.emplace_back(below);
      for (const auto& [name, value] : nesting.values) {
        above.offered.push_back(name);
        if (wanted.contains(name)) above.values.emplace(name, &value);
      }
      if (!above.by || (below.values.empty() && !above.values.empty())) above.by = &nesting;
      above.outermost = &nesting;
      ways += ++above.depth > 1 ? 1 : 0;
    }
  }
  if (whole.empty()) whole.emplace_back();
  return whole;
}

// `place` is where the words themselves stand: in a scene, a strings file or a clip.
Wording Proofreader::wording_of(const WrittenText& written, const Translator::Words& words,
                                const Place& place) {
  Diagnostics found;
  const std::size_t known_icons = assets_.sequences.size();
  Wording wording = resolve_wording(words, written.is_markup, written.owner, assets_, found);
  for (Error& warning : found.warnings) warning = place.fault(warning.message, warning.code);
  inspection_.add(found);
  for (const Sequence& icon : std::span(assets_.sequences).subspan(known_icons)) {
    check_frames(inspection_, icon);
    inspection_.stand_in(icon.path);
  }

  const FileSource& files = inspection_.files;
  for (const std::string& path : wording.fonts()) {
    if (words.source == Source::authored && !check_font(inspection_, path, place)) continue;
    const std::string file = inspection_.stand_in(path);
    const auto font = *files.once(file, [&] { return read_font(files, file); });
    if (!font) {
      inspection_.warning(
          place.fault(fmt::format("the text in {} names a font that cannot be used: {}",
                                  words.language, describe(font.error())),
                      font.error().code));
    } else if (auto more = fonts_->with({{path, *font}})) {
      fonts_ = std::move(more);
    }
  }
  // Without markup, it is a plural only where a scene track may give it a number.
  if (written.is_markup || !nestings_of(inspection_, written.owner.file).empty()) {
    for (std::string& fault : plural_faults(wording, wording.language))
      inspection_.warning(place.fault(std::move(fault)));
  }
  if (!written.may_pause && !wording.pauses.empty()) {
    inspection_.warning(
        place.fault("[pause] does nothing here; it belongs in the text of a say or a choice"));
  }
  for (const Markup::Pause& pause : wording.pauses) {
    if (written.may_pause) warn_if_seconds(inspection_, pause.length, place, "a [pause] lasts ");
  }
  return wording;
}

void Proofreader::check_names(const WrittenText& written, const Wording& wording,
                              const Giving& giving, const Place& place) {
  if (wording.placeholders.empty() || has_broken_plural(wording)) return;
  const auto flags = flags_of_project(inspection_);
  for (const std::string& name : names_in(wording)) {
    if (giving.values.contains(name)) continue;
    const bool is_flag = flags->contains(name);
    const bool is_plural = is_counted(wording, name);
    if (!written.is_markup && !written.is_speaker && (is_flag || (is_plural && !giving.by))) {
      inspection_.warning(place.fault(
          fmt::format("{}{{{}}} shows as typed; to have the flag fill it, {}",
                      is_plural ? "the plural of " : "", name, advice_to_read_markup(written))));
      continue;
    }
    // Without markup, other braces are only braces, unless a scene track plays the scene.
    if (written.is_markup ? is_flag : !giving.by) continue;
    std::vector<std::string> known;
    if (written.is_markup) known.assign(flags->begin(), flags->end());
    std::string advice =
        misspelt_value(inspection_.files, written.owner.file, name, giving.offered);
    if (advice.empty()) advice = did_you_mean(name, known);
    const std::string outcome = fmt::format(
        "so it {}{}{}", written.is_markup && is_plural ? "counts as 0" : "shows as typed",
        written.is_markup ? " unless the game sets that flag" : "", advice);
    inspection_.warning(
        giving.by
            ? Place{giving.by->file, giving.by->place}.fault(fmt::format(
                  "it gives no value for {{{}}} in {}, {}", name, written.owner.file, outcome))
            : place.fault(
                  fmt::format("no value or flag in the project fills {{{}}}, {}", name, outcome)));
  }
}

// Markup that was meant to be read, in a text that does not ask for it.
void Proofreader::check_unread(const WrittenText& written, const Translator::Words& words,
                               const Wording& wording, const Place& place) {
  if (written.is_markup || written.is_speaker) return;
  const Markup meant = parse_markup(words.text);
  // It is well formed, and has a closed tag or an icon.
  if (!meant.runs.empty()) {
    inspection_.warning(place.fault("its tags show as typed; to have them read, " +
                                    advice_to_read_markup(written)));
  } else if (wording.forms.empty() && meant.fault.starts_with("the plural of")) {
    inspection_.warning(place.fault("it shows as typed: " + meant.fault));
  }
}

// Its tags are its own affair: a language may have no use for italics, or need a font.
void Proofreader::compare_names(const WrittenText& written, const Wording& translation,
                                const std::string& source_name, const Place& place) {
  if (!written.text) return;
  if (!written.is_markup && nestings_of(inspection_, written.owner.file).empty()) {
    if (!translation.forms.empty() && as_typed(*written.text).forms.empty())
      check_names(written, translation, {}, place);
    return;
  }
  const Markup source = (written.is_markup ? parse_markup : as_typed)(*written.text, false);
  if (has_broken_plural(source) || has_broken_plural(translation)) return;
  for (std::string& difference :
       placeholder_differences(source, translation, translation.language, source_name))
    inspection_.warning(place.fault(std::move(difference)));
}

std::vector<ShownForms> Proofreader::read(const WrittenText& written) {
  std::vector<ShownForms> shown;
  std::set<std::pair<std::string, std::string>> seen;
  const auto add = [&](const std::string& language, const Strings& strings) {
    const bool found = strings.find(written.lid, written.text.has_value()) != nullptr;
    if (!found && !written.text) return;
    Translator& translate =
        translators_
            .try_emplace(language, inspection_.files, inspection_.project, language, opening_)
            .first->second;
    const Translator::Words words = translate(written.lid, written.text, written.owner);
    const std::string file =
        found ? file_with_string(inspection_.files, words.in_pseudo ? words.language : language,
                                 written.lid)
              : written.owner.file;
    const Place place{file, found ? written.lid : (written.owner / "text").path};
    const Wording wording = wording_of(written, words, place);
    if (found) compare_names(written, wording, "the text in " + written.owner.file, place);
    check_unread(written, words, wording, place);

    for (const Giving& giving : givings_of(written.owner.file, wording)) {
      if (!found || !written.text) check_names(written, wording, giving, place);
      FillValues values;
      bool is_translated = found || words.in_pseudo;
      for (const auto& [name, value] : giving.values) {
        values[name] = value_in(translate, *value, written.owner);
        is_translated |= !values[name].language.empty();
      }
      ShownText one{.what = is_translated ? fmt::format("the text in {}", language) : "the text",
                    .is_pseudo = strings.is_pseudo};
      if (!values.empty()) {
        one.what = fmt::format("{} at {} of {}", one.what, written.owner.path, written.owner.file);
        one.file = giving.by->file;
        one.path = giving.by->place;
      }
      ShownForms forms = forms_of(one, wording, values);
      if (seen.emplace(wording.language, forms[0].filled.text).second)
        shown.push_back(std::move(forms));
    }
  };
  for (const auto& [language, strings] : inspection_.languages) add(language, strings);
  if (inspection_.languages.empty()) add(inspection_.project.language, {});
  return shown;
}

ShownForms Proofreader::read(const WrittenText& track, const Translator::Words& caption,
                             const Place& place, const std::optional<std::string>& source) {
  WrittenText written = track;
  written.text = source;
  const Wording wording = wording_of(written, caption, place);
  compare_names(written, wording, "the clip's caption", place);
  if (!source && !track.is_markup && nestings_of(inspection_, track.owner.file).empty())
    check_names(written, wording, {}, place);
  return forms_of({}, wording, {});
}

}  // namespace flipbook::core
