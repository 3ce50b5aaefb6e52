#include "player/scenery/dialogue_box.hpp"

#include <cmath>
#include <cstdlib>
#include <numbers>

#include "player/text/direction.hpp"
#include "player/text/layout.hpp"

namespace flipbook::core {
namespace {

// Lengths are for a stage of 1920x1080.
constexpr double box_width = 1440;
constexpr double box_margin = 124;  // leaves the skip hint its corner
constexpr double box_padding = 36;
constexpr double least_words_height = 136;
constexpr double portrait_side = 184;
constexpr double line_size = 38;
constexpr double name_height = 54;
constexpr double option_indent = 62;
constexpr std::size_t most_rows = 5;   // more options scroll
constexpr double tallest_words = 0.6;  // of the stage; longer text is set smaller
constexpr Time hint_bob = std::chrono::milliseconds(900);

Color with_alpha(Color color, std::uint8_t alpha) {
  color.a = alpha;
  return color;
}

int luma(Color color) {  // 0 to 255
  return (77 * color.r + 150 * color.g + 29 * color.b) / 256;
}

// The name is cut out of its tab, unless a character's colour is too like the box's for that.
Color name_ink(const CutsceneLook& look, std::optional<Color> tab) {
  const auto contrast = [&](Color ink) { return std::abs(luma(ink) - luma(*tab)); };
  const bool is_lost = tab && contrast(look.text_color) > contrast(look.box_color);
  return with_alpha(is_lost ? look.text_color : look.box_color, 255);
}

double text_size(double unit) {
  return std::max(1.0, std::round(line_size * unit));
}

PanelItem panel_over(const Box& box, double radius, Color fill) {
  return {{box.left, box.top}, {box.right - box.left, box.bottom - box.top}, radius, fill};
}

}  // namespace

// Assigned field by field, so that a line that stays allocates nothing.
void DialogueBox::take_content(const RunningStep& open, const Script& script) {
  const SpokenLine& line = open.instruction->line;
  wanted_.speaker = line.speaker;
  wanted_.name_color = line.role.color;
  wanted_.speech = open.speech;
  wanted_.language = line.language.empty() ? script.timeline.language : line.language;
  wanted_.options = open.offered;
  wanted_.markup_unit = text_size(unit_) / text_size(scenery_unit(script.timeline.stage));
  wanted_.is_games_own = open.step().type == StepType::dialog;
  if (wanted_.is_games_own) wanted_.speaker = open.step().name;
}

// Sets the styles for text at this share of its size, and gives the height of it and the options.
double DialogueBox::measure_words(const FontSet& fonts, double shrink) {
  const CutsceneLook& look = content_.look;
  const auto sized = [&](const FilledText& filled) {
    Words words{filled.text, {filled.runs().begin(), filled.runs().end()}};
    for (TextRun& run : words.runs) {
      if (run.size) run.size = std::max(1.0, *run.size * content_.markup_unit * shrink);
    }
    return words;
  };
  const auto lay_out = [&](const Words& words, const TextStyle& style) {
    return lay_out_text(words.text, content_.language, style, fonts, content_.stage, words.runs);
  };
  text_ = sized(content_.speech->text);
  if (content_.is_games_own) text_.text = "The game's own dialogue runs here.";
  const double size = text_size(unit_) * shrink;
  const double width = std::max(size, words_.right - words_.left);
  text_style_ = {.font = look.font,
                 .size = size,
                 .color = look.text_color,
                 .line_height = 1.35,
                 .max_width = width};
  const TextLayout text = lay_out(text_, text_style_);
  text_height_ = text.size.y;
  // By the language too, so that the name does not change sides for a line such as "OK" or "…".
  leftward_ = text.leftward || is_leftward_language(content_.language);

  option_style_ = text_style_;
  option_style_.size = std::max(1.0, std::round(size * 0.92));
  option_style_.max_width = std::max(size, width - (option_indent + 16) * unit_);
  row_height_ = 0;
  options_.clear();
  for (const std::uint32_t index : content_.options) {
    const Words& option = options_.emplace_back(sized(content_.speech->options[index]));
    const TextLayout row = lay_out(option.text.empty() ? Words{" "} : option, option_style_);
    row_height_ = std::max(row_height_, std::round(row.size.y + 12 * unit_));
    leftward_ |= text_.text.empty() && row.leftward;
  }
  text_style_.align = option_style_.align = leftward_ ? Align::right : Align::left;
  if (text_height_ > 0 && row_height_ > 0) text_height_ += 16 * unit_;
  return text_height_ +
         row_height_ * static_cast<double>(std::min(content_.options.size(), most_rows));
}

void DialogueBox::measure(const FontSet& fonts) {
  const CutsceneLook& look = content_.look;
  const Size stage = content_.stage;
  const double half = std::round(std::min(box_width * unit_, 0.95 * stage.width) / 2);
  const double padding = std::round(box_padding * unit_);
  box_.left = std::round(stage.width / 2.0) - half;
  box_.right = box_.left + 2 * half;
  words_.left = box_.left + padding;
  if (content_.has_portrait) words_.left += std::round((portrait_side + 24) * unit_);
  words_.right = box_.right - padding - std::round(24 * unit_);

  double shrink = 1;
  double height = measure_words(fonts, shrink);
  for (int tries = 0; height > tallest_words * stage.height && tries < 8; ++tries)
    height = measure_words(fonts, shrink *= 0.85);
  const double least = content_.has_portrait ? portrait_side - 24 : least_words_height;
  height = std::round(std::max(height, least * unit_)) + 2 * padding;
  const double margin = std::round(box_margin * unit_ / look.scale);
  box_.top = look.box_at_top ? margin : stage.height - margin - height;
  box_.bottom = box_.top + height;
  words_.top = box_.top + padding + std::round(4 * unit_);

  picked_style_ = option_style_;
  picked_style_.color = look.accent_color;
  option_style_.color.a = static_cast<std::uint8_t>(look.text_color.a * 4 / 5);
  name_style_ = {.font = look.font,
                 .size = std::max(1.0, std::round(30 * unit_)),
                 .color = name_ink(look, content_.name_color),
                 .bold = true,
                 .max_width = 1e9};
  name_width_ = lay_out_text(content_.speaker, content_.language, name_style_, fonts, stage).size.x;
  numbers_.resize(content_.options.size());
  for (std::size_t i = 0; i < numbers_.size(); ++i) numbers_[i] = std::to_string(i + 1);
}

Placement DialogueBox::at_line_start(double indent, double y) const {
  return {{std::round(leftward_ ? words_.right - indent : words_.left + indent), std::round(y)},
          {leftward_ ? 1.0 : 0.0, 0}};
}

TextItem DialogueBox::item_of(const Words& words, const TextStyle& style,
                              const Placement& at) const {
  return {.text = words.text,
          .language = content_.language,
          .style = &style,
          .placement = at,
          .runs = words.runs,
          .viewer = script_viewer};
}

void DialogueBox::draw(const ScriptRunner& runner, const CutsceneLook& look, const FontSet& fonts,
                       bool with_portrait, DrawList& out) {
  rows_.clear();
  if (!look.show_dialogue) return;
  unit_ = scenery_unit(out.stage) * look.scale;
  sign_style_ = {.size = std::max(1.0, std::round(28 * unit_)), .color = look.accent_color};
  const RunningStep* open = runner.dialogue();
  if (const RunningStep* wait = runner.input_wait(); wait && !open) {
    const double r = std::round(30 * unit_);
    const Vec2 at{std::round(out.stage.width / 2.0), out.stage.height - std::round(72 * unit_)};
    out.items.emplace_back(PanelItem{{at.x - r, at.y - r},
                                     {2 * r, 2 * r},
                                     r,
                                     look.box_color,
                                     2 * unit_,
                                     with_alpha(look.text_color, 70)});
    draw_hint(at, wait->read, out);
  }
  if (!open || (open->step().type == StepType::dialog && !runner.script().stand_ins)) return;

  take_content(*open, runner.script());
  wanted_.has_portrait = with_portrait;
  wanted_.stage = out.stage;
  wanted_.look = look;
  wanted_.fonts = fonts.chain_for(name_style_).hash;  // which is bold, and so has both weights
  if (wanted_ != content_) {
    content_ = wanted_;
    measure(fonts);
  }

  PanelItem panel = panel_over(box_, 22 * unit_, look.box_color);
  panel.rim_width = 2 * unit_;
  panel.rim = with_alpha(look.text_color, 70);
  panel.shadow = 36 * unit_;
  out.items.emplace_back(panel);
  if (with_portrait) draw_portrait(open->instruction->line, out);
  if (!content_.speaker.empty()) draw_name(out);

  const bool whole = open->read >= open->reveal_time();
  TextItem words = item_of(text_, text_style_, at_line_start(0, words_.top));
  words.revealed = whole ? text_.text.size() : open->speech->revealed(open->read).drawn;
  out.items.emplace_back(words);
  if (whole && !content_.options.empty()) draw_options(open->cursor, out);
  if (runner.awaits_advance()) {
    draw_hint({box_.right - 42 * unit_, box_.bottom - 38 * unit_}, open->read - open->reveal_time(),
              out);
  }
}

// On a tab that straddles the box's upper edge.
void DialogueBox::draw_name(DrawList& out) const {
  const double width = std::round(name_width_ + 52 * unit_);
  const double left = leftward_ ? words_.right - width : words_.left;
  const double half = std::round(name_height * unit_ / 2);
  const double middle = box_.top - std::round(4 * unit_);
  PanelItem tab = panel_over({left, middle - half, left + width, middle + half}, 14 * unit_,
                             content_.name_color.value_or(content_.look.accent_color));
  tab.shadow = 12 * unit_;
  if (name_style_.color != with_alpha(content_.look.box_color, 255)) {  // and needs an edge too
    tab.rim_width = 2 * unit_;
    tab.rim = with_alpha(content_.look.text_color, 70);
  }
  out.items.emplace_back(tab);
  out.items.emplace_back(TextItem{
      content_.speaker, content_.language, &name_style_, {{std::round(left + width / 2), middle}}});
}

void DialogueBox::draw_portrait(const SpokenLine& line, DrawList& out) const {
  const double side = std::round(portrait_side * unit_);
  const double inset = std::round(24 * unit_);
  const Box frame{box_.left + inset, box_.top + inset, box_.left + inset + side,
                  box_.top + inset + side};
  const Vec2 size = as_vec2(line.portrait_size);
  double scale = side / std::max(size.x, size.y);
  if (out.pixel_art && scale > 1) scale = std::floor(scale);
  out.items.emplace_back(
      SpriteItem{.sequence = *line.portrait,
                 .size = size,
                 .placement = {{frame.left + side / 2, frame.bottom}, {0.5, 1}, scale},
                 .filter = out.pixel_art && scale >= 1 ? Filter::nearest : Filter::linear,
                 .viewer = script_viewer});
}

// A long list goes by pages, so that a row stays under a mouse that has selected it.
void DialogueBox::draw_options(std::size_t selected, DrawList& out) {
  const std::size_t count = content_.options.size();
  const std::size_t first = selected / most_rows * most_rows;
  const std::size_t end = std::min(count, first + most_rows);
  const double top = std::round(words_.top + text_height_);
  for (std::size_t i = first; i < end; ++i) {
    const double y = top + row_height_ * static_cast<double>(i - first);
    const Box row{words_.left, y, words_.right, y + row_height_};
    rows_.emplace_back(static_cast<int>(i) + 1, row);
    if (i == selected)
      out.items.emplace_back(
          panel_over(row, 12 * unit_, with_alpha(content_.look.accent_color, 44)));
    const TextStyle* style = i == selected ? &picked_style_ : &option_style_;
    Placement number = at_line_start(option_indent * unit_ / 2, y + row_height_ / 2);
    number.anchor = {0.5, 0.5};
    number.alpha = i == selected ? 1 : 0.55;
    Placement words = at_line_start(option_indent * unit_, y + row_height_ / 2);
    words.anchor.y = 0.5;
    out.items.emplace_back(TextItem{numbers_[i], "en", style, number});
    out.items.emplace_back(item_of(options_[i], *style, words));
  }
  const auto more = [&](const char* sign, double row) {
    out.items.emplace_back(
        TextItem{sign,
                 "en",
                 &sign_style_,
                 {{std::round(box_.right - 30 * unit_), std::round(top + row * row_height_)}}});
  };
  if (first > 0) more("▴", 0.5);
  if (end < count) more("▾", most_rows - 0.5);
}

void DialogueBox::draw_hint(Vec2 at, Time shown_for, DrawList& out) const {
  const double turn =
      2 * std::numbers::pi * to_seconds(shown_for % hint_bob) / to_seconds(hint_bob);
  out.items.emplace_back(
      TextItem{"▼",
               "en",
               &sign_style_,
               {{std::round(at.x), std::round(at.y + 4 * unit_ * std::sin(turn))}}});
}

int DialogueBox::option_at(Vec2 point) const {
  for (const auto& [number, row] : rows_) {
    if (point.x >= row.left && point.x < row.right && point.y >= row.top && point.y < row.bottom)
      return number;
  }
  return 0;
}

}  // namespace flipbook::core
