#include "tools/check/proofreader.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/script/triggers.hpp"
#include "player/timeline/resolve_wording.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

using Source = Translator::Words::Source;
using NameSet = std::set<std::string, std::less<>>;

constexpr std::size_t most_ways_up = 4096;  // of one text; they multiply with each level

NameSet names_in(const Markup& markup) {
  NameSet names;
  for (const Markup::Placeholder placeholder : markup.placeholders)
    names.emplace(markup.name(placeholder));
  return names;
}

void collect_flags(const Json& json, NameSet& flags) {
  const auto token = json.string() ? parse_token(*json.string()) : Error();
  if (token && !token->args.empty() &&
      (equal_ignoring_case(token->verb, "SETFLAG") ||
       equal_ignoring_case(token->verb, "CLEARFLAG")))
    flags.insert(token->args[0]);
  for (const Json& item : json.items()) collect_flags(item, flags);
  for (const auto& [key, value] : json.fields()) {
    if (value.string() && (key == "flag" || key == "if")) flags.insert(*value.string());
    if (key == "flags") {
      for (const auto& entry : value.fields()) flags.insert(entry.first);
    }
    collect_flags(value, flags);
  }
}

// Those that any scene, cutscene, trigger or test sets or asks about.
std::shared_ptr<const NameSet> flags_of_project(const FileSource& files) {
  return files.once("", [&] {
    std::vector<std::string> paths{triggers_file};
    for (const char* folder : {"scenes", "cutscenes", "tests"}) {
      for (const std::string& id : list_stems(files, folder, ".json"))
        paths.push_back(fmt::format("{}/{}.json", folder, id));
    }
    NameSet flags;
    for (const std::string& path : paths) {
      if (const auto json = read_json(files, path)) collect_flags(*json, flags);
    }
    return flags;
  });
}

// Of the files that serve `language`, the one whose string shows.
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

FillValue value_in(const Strings& strings, const std::string& language, const SceneValue& given) {
  FillValue value;
  std::visit(
      [&]<class Kind>(const Kind& one) {
        if constexpr (std::is_same_v<Kind, Translatable>) {
          const std::string* found = strings.find(one.lid, one.text.has_value());
          value = found ? FillValue{*found, language} : FillValue{one.text.value_or(one.lid)};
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

// It is well formed, and has a closed tag or an icon.
bool looks_like_markup(std::string_view text) {
  return !parse_markup(text).runs.empty();
}

}  // namespace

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
  for (const Sequence& icon : std::span(assets_.sequences).subspan(known_icons))
    check_frames(inspection_, icon);

  const FileSource& files = inspection_.files;
  for (const std::string& path : wording.fonts()) {
    if (words.source == Source::authored && !check_font(inspection_, path, place)) continue;
    const auto font = *files.once(path, [&] { return read_font(files, path); });
    if (!font) {
      inspection_.warning(
          place.fault(fmt::format("the text in {} names a font that cannot be used: {}",
                                  words.language, describe(font.error())),
                      font.error().code));
    } else if (auto more = fonts_->with({{path, *font}})) {
      fonts_ = std::move(more);
    }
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
  // Without markup, braces are only braces, unless a scene track plays the scene.
  if (!written.is_markup && !giving.by) return;
  for (const std::string& name : names_in(wording)) {
    if (giving.values.contains(name)) continue;
    std::vector<std::string> known;
    if (written.is_markup) {
      const auto flags = flags_of_project(inspection_.files);
      if (flags->contains(name)) continue;
      known.assign(flags->begin(), flags->end());
    }
    std::string advice =
        misspelt_value(inspection_.files, written.owner.file, name, giving.offered);
    if (advice.empty()) advice = did_you_mean(name, known);
    const std::string outcome =
        fmt::format("so it shows as typed{}{}",
                    written.is_markup ? " unless the game sets that flag" : "", advice);
    inspection_.warning(
        giving.by
            ? Place{giving.by->file, giving.by->place}.fault(fmt::format(
                  "it gives no value for {{{}}} in {}, {}", name, written.owner.file, outcome))
            : place.fault(
                  fmt::format("no value or flag in the project fills {{{}}}, {}", name, outcome)));
  }
}

void Proofreader::compare_names(const WrittenText& written, const Wording& translation,
                                const Place& place) {
  if (!written.text) return;
  const NameSet authored =
      names_in(written.is_markup ? parse_markup(*written.text) : as_typed(*written.text));
  const NameSet translated = names_in(translation);
  const std::vector<std::string> known(authored.begin(), authored.end());
  if (authored == translated) return;
  if (!written.is_markup && nestings_of(inspection_, written.owner.file).empty()) return;
  for (const std::string& name : translated) {
    if (authored.contains(name)) continue;
    inspection_.warning(
        place.fault(fmt::format("it has {{{}}}, which the text in {} has not{}", name,
                                written.owner.file, did_you_mean(name, known))));
    return;
  }
  for (const std::string& name : authored) {
    if (translated.contains(name)) continue;
    inspection_.warning(place.fault(
        fmt::format("it lacks {{{}}}, which the text in {} has", name, written.owner.file)));
  }
}

std::vector<ShownText> Proofreader::read(const WrittenText& written) {
  std::vector<ShownText> shown;
  std::set<std::pair<std::string, std::string>> seen;
  const auto add = [&](const std::string& language, const Strings& strings) {
    const std::string* found = strings.find(written.lid, written.text.has_value());
    if (!found && !written.text) return;
    const std::string file =
        found ? file_with_string(inspection_.files, language, written.lid) : written.owner.file;
    const Place place{file, found ? written.lid : (written.owner / "text").path};
    const Wording wording = wording_of(
        written,
        found ? Translator::Words{*found, language, Source::strings}
              : Translator::Words{written.text.value_or(""), inspection_.project.language},
        place);
    if (found) compare_names(written, wording, place);
    if (!written.is_markup && !written.is_speaker && looks_like_markup(wording.text)) {
      inspection_.warning(place.fault(fmt::format(
          R"(its tags show as typed; to have them read, add "markup": true to its {} in {})",
          written.owner.path.starts_with("tracks") ? "track" : "step", written.owner.file)));
    }

    for (const Giving& giving : givings_of(written.owner.file, wording)) {
      if (!found || !written.text) check_names(written, wording, giving, place);
      FillValues values;
      bool is_translated = found != nullptr;
      for (const auto& [name, value] : giving.values) {
        values[name] = value_in(strings, language, *value);
        is_translated |= !values[name].language.empty();
      }
      ShownText one{.what = is_translated ? fmt::format("the text in {}", language) : "the text"};
      const ValueScope scope{values};
      one.filled.add_line(wording, &scope, nullptr);
      if (!values.empty()) {
        one.what = fmt::format("{} at {} of {}", one.what, written.owner.path, written.owner.file);
        one.file = giving.by->file;
        one.path = giving.by->place;
      }
      if (seen.emplace(wording.language, one.filled.text).second) shown.push_back(std::move(one));
    }
  };
  for (const auto& [language, strings] : inspection_.languages) add(language, strings);
  if (inspection_.languages.empty()) add(inspection_.project.language, {});
  return shown;
}

ShownText Proofreader::read(const Caption& caption, const std::string& language, bool is_markup,
                            const Place& place) {
  ShownText shown;
  shown.filled.add_line(wording_of({.owner = place, .is_markup = is_markup},
                                   {caption.text, language, Source::captions}, place / "text"),
                        nullptr, nullptr);
  return shown;
}

}  // namespace flipbook::core
