// Text that cannot be read in some language: for want of glyphs, of room or of time.
#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "player/cutscene/speech.hpp"
#include "player/text/layout.hpp"
#include "player/text/paragraph.hpp"
#include "player/timeline/captions.hpp"
#include "tools/check/proofreader.hpp"
#include "tools/check/rules.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core {
namespace {

constexpr double fastest_reading = 25;  // characters a second; subtitlers aim for 20 at most
constexpr Time shortest_caption = std::chrono::milliseconds(200);
constexpr double dialogue_size = 38;
constexpr double dialogue_line_ems = 29;  // the dialogue box's, beside a portrait

// A Chinese, Japanese or Korean character says about as much as two letters.
double reading_length(const std::string& text, const std::string& language) {
  double length = 0;
  for (const Paragraph& paragraph : split_paragraphs(text, language)) {
    for (const std::uint32_t c : paragraph.text) length += c >= 0x2e80 && c <= 0xd7af ? 2 : 1;
  }
  return length;
}

// How a plain text is too quick when it shows for so many seconds, if it is.
std::optional<std::string> haste_of(const std::string& text, const std::string& language,
                                    double shown) {
  const double needed =
      std::max(reading_length(text, language) / fastest_reading, to_seconds(shortest_caption));
  if (shown >= needed || text.empty()) return std::nullopt;
  return fmt::format("is too quick to read: it shows for {:.0f} ms, and needs {:.0f}", shown * 1000,
                     needed * 1000);
}

// A caption as one of the languages that are checked shows it.
struct ShownCaption {
  const Caption& caption;  // in the clip
  Translator::Words words;
  std::string language;  // for messages
  Place place;           // of its words: in clip.json, or in a strings file
  bool is_string = false;
};

// When its clip runs at `speed`. A clip does not know whether a track reads its tags, so they never
// count. The pseudo language is not for reading.
std::optional<std::string> haste_of(const ShownCaption& shown, double speed) {
  if (shown.words.in_pseudo) return std::nullopt;
  FilledText filled;
  filled.add_line({parse_markup(shown.words.text), shown.words.language, /*reads_flags=*/true},
                  nullptr, nullptr);
  return haste_of(filled.plain(), filled.language,
                  std::max(0.0, to_seconds(shown.caption.out - shown.caption.in)) / speed);
}

// The clip's own lists, and then what strings and the pseudo language make of them.
void for_each_caption(const Inspection& inspection, const Sequence& clip,
                      const std::function<void(const ShownCaption&)>& visit) {
  const std::string& only = inspection.options.language;
  const std::string file = join_path(clip.path, "clip.json");
  const auto place_of = [&](const std::string& language, std::size_t index) {
    return Place{file, fmt::format("captions.{}[{}]", language, index)};
  };
  for (const auto& [language, captions] : clip.captions) {
    if (inspection.has_own_turn(language)) continue;
    for (std::size_t i = 0; i < captions.size() && (only.empty() || serves(language, only)); ++i)
      visit({captions[i],
             {captions[i].text, language, Translator::Words::Source::captions},
             language,
             place_of(language, i)});
  }

  const std::string& authored = inspection.project.language;
  const auto* source = choose_captions(clip, authored, authored);
  if (!source) return;
  const std::string_view id = file_name(clip.path);
  const std::vector<std::string> lids = caption_lids(id, source->second);
  for (const auto& [language, strings] : inspection.languages) {
    Diagnostics reported;
    const Translator translate(inspection.files, inspection.project, language, reported);
    for (std::size_t i = 0; const Translator::Words& words : translate.captions(clip, id)) {
      if (words.source == Translator::Words::Source::strings) {
        const std::string strings_path = file_with_string(inspection.files, language, lids[i]);
        visit({source->second[i], words, language, {strings_path, lids[i]}, /*is_string=*/true});
      } else if (words.in_pseudo) {
        visit({source->second[i], words, language, place_of(source->first, i)});
      }
      ++i;
    }
  }
}

void report_missing(Inspection& inspection, const std::set<char32_t>& missing,
                    std::string_view what, const Place& place) {
  constexpr std::size_t most_named = 5;
  if (missing.empty()) return;
  std::vector<std::string> codes;
  codes.reserve(missing.size());
  for (const std::uint32_t code : missing) codes.push_back(fmt::format("U+{:04X}", code));
  inspection.warning(place.fault(
      fmt::format(R"(no font has a glyph for {} in {}; add one that does to "fonts" in {})",
                  abridged(codes, most_named), what, project_file)));
}

void ask_for_word_marks(Inspection& inspection, std::string_view what, const Place& place) {
  inspection.warning(place.fault(fmt::format(
      "{} may wrap in the middle of a word; put U+200B, a zero-width space, between its words",
      what)));
}

// With the project's fallbacks. Null when one cannot be used, which is a finding already.
std::shared_ptr<const FontSet> fonts_with(const Inspection& inspection,
                                          std::span<const std::string> own) {
  const auto load = [&] {
    return load_fonts(inspection.files, own, inspection.project.fonts, inspection.locale);
  };
  const auto fonts = own.empty() ? *inspection.files.once("", load) : load();
  return fonts ? *fonts : nullptr;
}

void check_glyphs(Inspection& inspection, const TextLayout& layout, std::string_view what,
                  const Place& place) {
  report_missing(inspection, {layout.missing.begin(), layout.missing.end()}, what, place);
  inspection.add({.warnings = layout.font_faults});
  if (layout.needs_word_marks) ask_for_word_marks(inspection, what, place);
}

// As wide as the dialogue box sets it.
TextLayout lay_out_spoken(std::string_view text, std::string_view language, const FontSet& fonts,
                          TextRuns runs = {}) {
  const TextStyle style{.size = dialogue_size, .max_width = dialogue_line_ems * dialogue_size};
  return lay_out_text(text, language, style, fonts, {}, runs);
}

void check_plain_glyphs(Inspection& inspection, std::string_view text, std::string_view language,
                        std::string_view what, const Place& place) {
  if (const auto fonts = fonts_with(inspection, {}))
    check_glyphs(inspection, lay_out_spoken(text, language, *fonts), what, place);
}

// False when it warned.
bool check_pauses(Inspection& inspection, const ShownText& shown, Time duration,
                  const Place& place) {
  if (shown.filled.pauses.empty() || shown.is_pseudo) return true;
  SpokenLine head;
  head.text.pauses = shown.filled.pauses;
  head.text.text = shown.filled.text.substr(0, head.text.pauses.back().at);
  const Time needed = Speech(head, {}).reveal_time;
  if (needed <= duration) return true;
  inspection.warning(place.fault(
      fmt::format("it closes after {} ms, but the last [pause] of {} is not over until {} ms",
                  format_ms(duration), shown.what + shown.counts, format_ms(needed))));
  return false;
}

struct TextTrackRules {
  Inspection& inspection;
  const SceneView& view;
  const PlacedTrack& placed;
  Proofreader& reader;
  const TextTrack& track = std::get<TextTrack>(placed.track);
  const TextLayer& layer = *placed.layer_as<TextLayer>();

  // They are judged together, so that a plural's forms or a long run of captions are one finding.
  void check(std::span<const ShownText> texts, std::string_view all, const TextFit& fit,
             const Place& own) const {
    const Place place = texts[0].place(own);
    std::set<char32_t> missing;
    std::string misfit;
    bool asked_for_marks = false;
    for (const ShownText& shown : texts) {
      const FilledText& words = shown.filled;
      const TextLayout layout = lay_out_text(words.text, words.language, layer.style,
                                             reader.fonts(), view.timeline.stage, words.runs());
      missing.insert(layout.missing.begin(), layout.missing.end());
      inspection.add({.warnings = layout.font_faults});
      if (layout.needs_word_marks && !std::exchange(asked_for_marks, true))
        ask_for_word_marks(inspection, shown.what, place);
      Box ink;
      for (const TextLine& line : layout.lines)
        ink.include(line.ink.moved({line.left, line.baseline}));
      if (!misfit.empty() || ink.empty()) continue;
      misfit = fit(ink.grown(layer.style.outline_width), layout.size);
      if (!misfit.empty())
        inspection.warning(place.fault(fmt::format("{}{} {}", shown.what, shown.counts, misfit)));
    }
    report_missing(inspection, missing, all, place);
  }

  void check_captions_of(const ClipClock& clock) const {
    const Sequence& clip = view.timeline.sequences[clock.sequence];
    const double speed = std::abs(clock.speed);
    const Place& place = placed.place;
    std::map<std::string, std::vector<ShownText>> by_language;
    std::set<std::string> hurried;
    for_each_caption(inspection, clip, [&](const ShownCaption& one) {
      const std::string what = fmt::format("the caption in {} at {} ms of {}", one.language,
                                           format_ms(one.caption.in), clip.path);
      const auto source = one.is_string ? std::optional(one.caption.text) : std::nullopt;
      for (ShownText& form : reader.read({.owner = place, .is_markup = track.markup}, one.words,
                                         source ? one.place : one.place / "text", source))
        by_language[one.language].emplace_back(std::move(form)).what = what;
      if (speed <= 1 || haste_of(one, 1)) return;
      const auto haste = haste_of(one, speed);
      if (haste && hurried.insert(one.language).second)
        inspection.warning(place.fault(fmt::format("at speed {}, {} {}", speed, what, *haste)));
    });
    const TextFit fit = fit_of(view, placed);
    for (const auto& [language, texts] : by_language) {
      check(texts, texts.size() > 1 ? fmt::format("the captions in {}", language) : texts[0].what,
            fit, place);
    }
    check_captions(inspection, clip);
  }

  void check_line(std::size_t index) const {
    const TimedLine& line = track.lines[index];
    const Place place = placed.place / fmt::format("lines[{}]", index);
    const Timeline& scene = view.timeline;
    const Window open =
        layer.lines[index].window.within(placed.open).within({Time(), scene.duration});
    const std::vector<ShownForms> texts = reader.read({line.text, line.lid, place, track.markup});
    if (open.out_inclusive < open.in) return;  // which the rules for timing say
    const bool is_held = scene.end_mode == EndMode::hold && open.out_inclusive == scene.duration;
    const TextFit fit = fit_of(view, placed, open);
    for (const ShownForms& forms : texts) {
      const ShownText& shown = forms[0];
      check(forms, shown.what, fit, place);
      // A line that gives way to the next is one flick short.
      const auto haste = haste_of(shown.filled.plain(), shown.filled.language,
                                  to_seconds(open.out_inclusive - open.in + Time(1)));
      if (!haste || is_held || shown.is_pseudo) continue;
      inspection.warning(
          shown.place(place).fault(fmt::format("{}{} {}", shown.what, shown.counts, *haste)));
    }
  }

  void run() const {
    if (layer.captioned) return check_captions_of(*layer.captioned);
    for (std::size_t i = 0; i < track.lines.size(); ++i) check_line(i);
    if (!track.lines.empty()) return;
    const TextFit fit = fit_of(view, placed);
    for (const ShownForms& forms : reader.read({track.text, track.lid, placed.place, track.markup}))
      check(forms, forms[0].what, fit, placed.place);
  }
};

}  // namespace

void check_scene_text(Inspection& inspection, const SceneView& view) {
  std::optional<Proofreader> reader;
  for (const PlacedTrack& placed : view.tracks) {
    if (!placed.layer_as<TextLayer>()) continue;
    if (!reader) {
      auto fonts = fonts_with(inspection, view.timeline.fonts);
      if (!fonts) return;
      reader.emplace(inspection, std::move(fonts));
    }
    TextTrackRules{inspection, view, placed, *reader}.run();
  }
}

void check_captions(Inspection& inspection, const Sequence& clip) {
  for_each_caption(inspection, clip, [&](const ShownCaption& shown) {
    if (const auto haste = haste_of(shown, 1))
      inspection.warning(shown.place.fault("the caption " + *haste));
  });
}

void check_caption_glyphs(Inspection& inspection, const Sequence& clip) {
  for_each_caption(inspection, clip, [&](const ShownCaption& shown) {
    check_plain_glyphs(inspection, shown.words.text, shown.words.language, "the caption",
                       shown.place);
  });
}

void check_dialogue_glyphs(Inspection& inspection, const Cutscene& cutscene,
                           const std::string& file) {
  auto fonts = fonts_with(inspection, {});
  if (!fonts) return;
  Proofreader reader(inspection, std::move(fonts));
  const auto check = [&](const WrittenText& written, const Place& place,
                         std::optional<Time> duration = {}) {
    for (const ShownForms& forms : reader.read(written)) {
      TextLayout all;
      bool is_in_time = true;
      for (const ShownText& shown : forms) {
        const FilledText& words = shown.filled;
        const TextLayout one =
            lay_out_spoken(words.text, words.language, reader.fonts(), words.runs());
        std::ranges::copy(one.missing, std::back_inserter(all.missing));
        std::ranges::copy(one.font_faults, std::back_inserter(all.font_faults));
        all.needs_word_marks |= one.needs_word_marks;
        if (duration && is_in_time)
          is_in_time = check_pauses(inspection, shown, *duration, written.owner / "duration");
      }
      check_glyphs(inspection, all, forms[0].what, place);
    }
  };
  for_each_step(cutscene, [&](const ScriptStep& step, const std::string& path) {
    const Place place{file, path};
    const Character* character = inspection.project.character(step.speaker);
    const std::string& name =
        character && !character->name.empty() ? character->name : step.speaker;
    const auto speaker = name.empty() ? std::nullopt : std::optional(name);
    if (!character || !step.speaker_lid.empty()) {  // else check_name_glyphs has it
      check({.text = speaker, .lid = step.speaker_lid, .owner = place, .is_speaker = true},
            place / "speaker");
    }
    check({step.text, step.lid, place, step.markup, /*may_pause=*/true}, place / "text",
          step.duration);
    for (std::size_t i = 0; const ChoiceOption& option : step.options) {
      const Place own = place / fmt::format("options[{}]", i++);
      check({option.text, option.lid, own, step.markup}, own / "text");
    }
  });
}

void check_name_glyphs(Inspection& inspection, const std::string& name, const std::string& lid,
                       const Place& character) {
  auto fonts = fonts_with(inspection, {});
  if (!fonts) return;
  Proofreader reader(inspection, std::move(fonts));
  for (const ShownForms& forms :
       reader.read({.text = name, .lid = lid, .owner = character, .is_speaker = true})) {
    const FilledText& words = forms[0].filled;
    check_glyphs(inspection, lay_out_spoken(words.text, words.language, reader.fonts()),
                 forms[0].what, character / "name");
  }
}

void check_hint_glyphs(Inspection& inspection) {
  for (const auto& [language, strings] : inspection.languages) {
    const std::string* hint = strings.find(skip_hint_lid);
    if (!hint) continue;
    check_plain_glyphs(inspection, *hint, language, "the skip hint",
                       {strings_file(language), skip_hint_lid});
  }
}

}  // namespace flipbook::core
