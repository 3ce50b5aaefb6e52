// Text that cannot be read in some language: for want of glyphs, of room or of time.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "player/text/layout.hpp"
#include "player/text/paragraph.hpp"
#include "tools/check/rules.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core {
namespace {

constexpr double fastest_reading = 25;  // characters a second; subtitlers aim for 20 at most
constexpr Time shortest_caption = std::chrono::milliseconds(200);
constexpr double dialogue_line_ems = 29;  // the dialogue box's, beside a portrait

// One thing that a text track can show.
struct Wording {
  std::string_view text;
  std::string_view language;
  std::string what;  // for messages: "the text in de"
};

// A Chinese, Japanese or Korean character says about as much as two letters.
double reading_length(const std::string& text, const std::string& language) {
  double length = 0;
  for (const Paragraph& paragraph : split_paragraphs(text, language)) {
    for (const std::uint32_t c : paragraph.text) length += c >= 0x2e80 && c <= 0xd7af ? 2 : 1;
  }
  return length;
}

// How a caption is too quick when its clip runs at `speed`, if it is.
std::optional<std::string> haste_of(const Caption& caption, const std::string& language,
                                    double speed) {
  const double needed = std::max(reading_length(caption.text, language) / fastest_reading,
                                 to_seconds(shortest_caption));
  const double shown = std::max(0.0, to_seconds(caption.out - caption.in)) / speed;
  if (shown >= needed || caption.text.empty()) return std::nullopt;
  return fmt::format("is too quick to read: it shows for {:.0f} ms, and needs {:.0f}", shown * 1000,
                     needed * 1000);
}

bool is_checked(const Inspection& inspection, const std::string& language) {
  const std::string& only = inspection.options.language;
  return only.empty() || serves(language, only);
}

// Calls `visit` with each caption in the languages that are checked, and its place in clip.json.
void for_each_caption(const Inspection& inspection, const Sequence& clip, const auto& visit) {
  const std::string file = join_path(clip.path, "clip.json");
  for (const auto& [language, captions] : clip.captions) {
    for (std::size_t i = 0; i < captions.size() && is_checked(inspection, language); ++i)
      visit(captions[i], language, Place{file, fmt::format("captions.{}[{}]", language, i)});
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
  const auto load = [&] { return load_fonts(inspection.files, own, inspection.project.fonts); };
  const auto fonts = own.empty() ? *inspection.files.once("", load) : load();
  return fonts ? *fonts : nullptr;
}

void check_plain_glyphs(Inspection& inspection, const Wording& wording, const Place& place) {
  const auto fonts = fonts_with(inspection, {});
  if (!fonts) return;
  const TextLayout layout = lay_out_text(wording.text, wording.language,
                                         {.size = 1, .max_width = dialogue_line_ems}, *fonts, {});
  report_missing(inspection, {layout.missing.begin(), layout.missing.end()}, wording.what, place);
  inspection.add({.warnings = layout.font_faults});
  if (layout.needs_word_marks) ask_for_word_marks(inspection, wording.what, place);
}

// What the languages that are checked show for a text. It points into `authored`.
std::vector<Wording> wordings_of(const Inspection& inspection, std::string_view authored,
                                 const std::string& lid) {
  std::vector<Wording> wordings;
  for (const auto& [language, strings] : inspection.languages) {
    if (const std::string* found = strings.find(lid, !authored.empty()))
      wordings.push_back({*found, language, "the text in " + language});
  }
  if (!authored.empty() && (wordings.empty() || wordings.size() < inspection.languages.size()))
    wordings.push_back({authored, inspection.project.language, "the text"});
  return wordings;
}

struct TextTrackRules {
  Inspection& inspection;
  const SceneView& view;
  const PlacedTrack& placed;
  const FontSet& fonts;
  const Place& place = placed.place;
  const TextFit fit = fit_of(view, placed);

  // Each language's wordings are judged together, so that a long run of captions is one finding.
  void check(const std::vector<Wording>& wordings) const {
    const TextStyle& style = placed.layer_as<TextLayer>()->style;
    std::set<char32_t> missing;
    std::string misfit;
    bool asked_for_marks = false;
    for (const Wording& wording : wordings) {
      const TextLayout layout =
          lay_out_text(wording.text, wording.language, style, fonts, view.timeline.stage);
      missing.insert(layout.missing.begin(), layout.missing.end());
      inspection.add({.warnings = layout.font_faults});
      if (layout.needs_word_marks && !std::exchange(asked_for_marks, true))
        ask_for_word_marks(inspection, wording.what, place);
      Box ink;
      for (const TextLine& line : layout.lines)
        ink.include(line.ink.moved({line.left, line.baseline}));
      if (!misfit.empty() || ink.empty()) continue;
      misfit = fit(ink.grown(style.outline_width), layout.size);
      if (!misfit.empty()) inspection.warning(place.fault(wording.what + ' ' + misfit));
    }
    const Wording& first = wordings[0];
    report_missing(
        inspection, missing,
        wordings.size() > 1 ? fmt::format("the captions in {}", first.language) : first.what,
        place);
  }

  void operator()(const CaptionFeed& feed) const {
    const Sequence& clip = view.timeline.sequences[feed.clock.sequence];
    const double speed = std::abs(feed.clock.speed);
    std::map<std::string_view, std::vector<Wording>> by_language;
    std::set<std::string_view> hurried;
    for_each_caption(
        inspection, clip, [&](const Caption& caption, const std::string& language, const Place&) {
          const std::string what = fmt::format("the caption in {} at {} ms of {}", language,
                                               format_ms(caption.in), clip.path);
          by_language[language].push_back({caption.text, language, what});
          if (speed <= 1 || haste_of(caption, language, 1)) return;
          const auto haste = haste_of(caption, language, speed);
          if (haste && hurried.insert(language).second)
            inspection.warning(place.fault(fmt::format("at speed {}, {} {}", speed, what, *haste)));
        });
    for (const auto& entry : by_language) check(entry.second);
    check_captions(inspection, clip);
  }

  void operator()(const std::string& /*in one language*/) const {
    const auto& track = std::get<TextTrack>(placed.track);
    const std::string authored = track.text.value_or("");
    for (const Wording& wording : wordings_of(inspection, authored, track.lid)) check({wording});
  }
};

}  // namespace

void check_scene_text(Inspection& inspection, const SceneView& view) {
  std::shared_ptr<const FontSet> fonts;
  for (const PlacedTrack& placed : view.tracks) {
    const auto* text = placed.layer_as<TextLayer>();
    if (!text) continue;
    if (!fonts) fonts = fonts_with(inspection, view.timeline.fonts);
    if (!fonts) return;
    std::visit(TextTrackRules{inspection, view, placed, *fonts}, text->content);
  }
}

void check_captions(Inspection& inspection, const Sequence& clip) {
  for_each_caption(inspection, clip,
                   [&](const Caption& caption, const std::string& language, const Place& place) {
                     if (const auto haste = haste_of(caption, language, 1))
                       inspection.warning(place.fault("the caption " + *haste));
                   });
}

void check_caption_glyphs(Inspection& inspection, const Sequence& clip) {
  for_each_caption(inspection, clip,
                   [&](const Caption& caption, const std::string& language, const Place& place) {
                     check_plain_glyphs(inspection, {caption.text, language, "the caption"}, place);
                   });
}

void check_dialogue_glyphs(Inspection& inspection, const Cutscene& cutscene,
                           const std::string& file) {
  const auto check = [&](const std::string& authored, const std::string& lid, const Place& place) {
    for (const Wording& wording : wordings_of(inspection, authored, lid))
      check_plain_glyphs(inspection, wording, place);
  };
  for_each_step(cutscene, [&](const ScriptStep& step, const std::string& path) {
    const Place place{file, path};
    check(step.speaker, step.speaker_lid, place / "speaker");
    check(step.text.value_or(""), step.lid, place / "text");
    for (std::size_t i = 0; const ChoiceOption& option : step.options)
      check(option.text.value_or(""), option.lid, place / fmt::format("options[{}].text", i++));
  });
}

void check_hint_glyphs(Inspection& inspection) {
  for (const auto& [language, strings] : inspection.languages) {
    const std::string* hint = strings.find(skip_hint_lid);
    if (!hint) continue;
    check_plain_glyphs(inspection, {*hint, language, "the skip hint"},
                       {strings_file(language), skip_hint_lid});
  }
}

}  // namespace flipbook::core
