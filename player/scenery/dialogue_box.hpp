// The default dialogue box: name, portrait, text, options and the continue hint.
#pragma once

#include "player/cutscene/runner.hpp"
#include "player/scenery/style.hpp"
#include "player/text/box.hpp"
#include "player/text/fonts.hpp"
#include "player/timeline/draw_list.hpp"

namespace flipbook::core {

// The items that it adds point into it, and are valid until the next call.
class DialogueBox {
 public:
  void draw(const ScriptRunner& runner, const CutsceneLook& look, const FontSet& fonts,
            bool with_portrait, DrawList& out);
  void clear() { rows_.clear(); }

  // The option that was last drawn at a point of the stage, from 1; else 0.
  int option_at(Vec2 point) const;

 private:
  // All that the measurements depend on.
  struct Content {
    std::string speaker, language;
    std::optional<Color> name_color;
    std::shared_ptr<const Speech> speech;
    std::vector<std::uint32_t> options;  // that are on offer
    double markup_unit = 1;              // what a [size] of 1 comes to, unless the text shrinks
    bool is_games_own = false;
    bool has_portrait = false;
    Size stage;
    CutsceneLook look;
    std::uint64_t fonts = 0;

    bool operator==(const Content&) const = default;
  };

  // A text with its runs at the size that the box has come to.
  struct Words {
    std::string_view text;
    std::vector<TextRun> runs;
  };

  void take_content(const RunningStep& open, const Script& script);
  void measure(const FontSet& fonts);
  double measure_words(const FontSet& fonts, double shrink);
  TextItem item_of(const Words& words, const TextStyle& style, const Placement& at) const;
  void draw_name(DrawList& out) const;
  void draw_portrait(const SpokenLine& line, DrawList& out) const;
  void draw_options(std::size_t selected, DrawList& out);
  void draw_hint(Vec2 at, Time shown_for, DrawList& out) const;
  Placement at_line_start(double indent, double y) const;

  Content wanted_, content_;
  Words text_;
  std::vector<Words> options_;
  double unit_ = 1;
  Box box_;
  Box words_;              // where the text and the options go
  bool leftward_ = false;  // they start from the right
  double text_height_ = 0;
  double row_height_ = 0;
  double name_width_ = 0;
  std::vector<std::string> numbers_;  // of the options
  TextStyle text_style_, name_style_, option_style_, picked_style_, sign_style_;
  std::vector<std::pair<int, Box>> rows_;
};

}  // namespace flipbook::core
