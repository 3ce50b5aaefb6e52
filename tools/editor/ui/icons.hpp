// Icons are drawn, so that they are sharp at any scale.
#pragma once

namespace flipbook::core::editor::ui {

// On a grid of 16 by 16. A letter starts a shape, and its numbers follow: F fills a convex polygon
// (clockwise), P outlines one, L is an open line, O a ring (x y radius), D a dot (likewise), and
// A an arc (x y radius, then its ends in twelfths of a turn).
struct Drawing {
  const char* shapes = nullptr;
};

struct Icon : Drawing {
  constexpr Icon(Drawing drawing = none) : Drawing(drawing) {}

  explicit operator bool() const { return shapes != nullptr; }

  static constexpr Drawing none{};
  static constexpr Drawing blank{""};  // takes an icon's room
  static constexpr Drawing add{"L8 3 8 13 L3 8 13 8"};
  static constexpr Drawing minus{"L3 8 13 8"};
  static constexpr Drawing close{"L4.5 4.5 11.5 11.5 L11.5 4.5 4.5 11.5"};
  static constexpr Drawing down{"L4.5 6.5 8 10 11.5 6.5"};
  static constexpr Drawing right{"L6.5 4.5 10 8 6.5 11.5"};
  static constexpr Drawing undo{"L6 2.5 2.5 6 6 9.5 L2.5 6 10 6 A10 9.5 3.5 -3 3 L10 13 6 13"};
  static constexpr Drawing redo{"L10 2.5 13.5 6 10 9.5 L13.5 6 6 6 A6 9.5 3.5 3 9 L6 13 10 13"};
  static constexpr Drawing save{
      "P2.5 2.5 11 2.5 13.5 5 13.5 13.5 2.5 13.5 F5 2.5 10 2.5 10 6 5 6 D8 10 1.8"};
  static constexpr Drawing page{"P3.5 2 9.5 2 12.5 5 12.5 14 3.5 14 L8 6.5 8 11.5 L5.5 9 10.5 9"};
  static constexpr Drawing film{
      "P1.5 3 14.5 3 14.5 13 1.5 13 L4.5 3 4.5 13 L11.5 3 11.5 13 L1.5 8 4.5 8 L11.5 8 14.5 8"};
  static constexpr Drawing drop{"L4.3 7.6 8 1.8 11.7 7.6 A8 9.8 4.3 -1 7"};
  static constexpr Drawing sweep{"L13.5 2 9 7.5 P6.5 6 11 9.5 8 14.5 2 10.5 L7 10 5 12.5"};
  static constexpr Drawing output{
      "L2.5 9 2.5 13.5 13.5 13.5 13.5 9 L8 10.5 8 2.5 L4.8 5.5 8 2.3 11.2 5.5"};
  static constexpr Drawing play{"F4 2 14 8 4 14"};
  static constexpr Drawing pause{"F3.5 3 7 3 7 13 3.5 13 F9 3 12.5 3 12.5 13 9 13"};
  static constexpr Drawing stop{"F3.5 3.5 12.5 3.5 12.5 12.5 3.5 12.5"};
  static constexpr Drawing to_start{"F3 3 5 3 5 13 3 13 F13 3 13 13 5.5 8"};
  static constexpr Drawing to_end{"F11 3 13 3 13 13 11 13 F3 3 10.5 8 3 13"};
  static constexpr Drawing back{"F9 4 9 12 3 8 F11 4 13 4 13 12 11 12"};
  static constexpr Drawing forward{"F7 4 13 8 7 12 F3 4 5 4 5 12 3 12"};
  static constexpr Drawing rewind{"F8 3.5 8 12.5 1 8 F15 3.5 15 12.5 8 8"};
  static constexpr Drawing loop{"A8 8 5 0.7 10.6 F14 2 14 7 9 7"};
  static constexpr Drawing pointer{"F4 1.5 13 9.5 4 13 L8.5 10 11 14.5"};
  static constexpr Drawing scissors{
      "O4.5 12 2.1 O11.5 12 2.1 L5.7 10.3 11.5 1.5 L10.3 10.3 4.5 1.5"};
  static constexpr Drawing magnet{
      "A8 8.5 5.5 0 6 A8 8.5 2 0 6 L2.5 8.5 2.5 2.5 6 2.5 6 8.5 L10 8.5 10 2.5 13.5 2.5 13.5 8.5 "
      "L2.5 5.5 6 5.5 L10 5.5 13.5 5.5"};
  static constexpr Drawing fit{
      "L2.5 6 2.5 3 6 3 L10 3 13.5 3 13.5 6 L13.5 10 13.5 13 10 13 L6 13 2.5 13 2.5 10"};
  static constexpr Drawing copy{"P5.5 5.5 13.5 5.5 13.5 13.5 5.5 13.5 L2.5 10.5 2.5 2.5 10.5 2.5"};
  static constexpr Drawing bin{
      "L2.5 4.5 13.5 4.5 L4 4.5 4.8 13.5 11.2 13.5 12 4.5 L6 4.5 6 2.2 10 2.2 10 4.5"};
  static constexpr Drawing flag{"L4 2 4 14.5 F4 2 13.5 5.5 4 9"};
  static constexpr Drawing key{"F8 2.5 13.5 8 8 13.5 2.5 8"};
  static constexpr Drawing key_off{"P8 3.5 12.5 8 8 12.5 3.5 8"};
  static constexpr Drawing grip{"D6 4 1.2 D10 4 1.2 D6 8 1.2 D10 8 1.2 D6 12 1.2 D10 12 1.2"};
  static constexpr Drawing picture{"P2 3 14 3 14 13 2 13 F3 12.5 6.5 7 10.5 12.5 D10.8 6.3 1.4"};
  static constexpr Drawing letter{"L3 5 3 3 13 3 13 5 L8 3 8 13 L5.5 13 10.5 13"};
  static constexpr Drawing spark{"F8 1 10 8 8 15 6 8 F1 8 8 6 15 8 8 10"};
  static constexpr Drawing note{"L6 12 6 3.8 13 2.5 13 10.5 D4.3 12 2.3 D11.3 10.5 2.3"};
  static constexpr Drawing bolt{"F9.5 1 8.5 9 3 9 F7.5 7 13 7 6.5 15"};
  static constexpr Drawing muted{
      "F1.5 6 5 6 5 10 1.5 10 F8.5 2.5 8.5 13.5 3 8 L10.5 6 14.5 10 L14.5 6 10.5 10"};
  static constexpr Drawing alert{"P8 2.5 14.3 13.5 1.7 13.5 L8 6.3 8 9.8 D8 11.5 0.9"};
  static constexpr Drawing tick{"L3 8.5 6.5 12 13 4.5"};
  static constexpr Drawing sheet{"P3.5 2 9.5 2 12.5 5 12.5 14 3.5 14"};
  static constexpr Drawing up{"L8 13 8 3.5 L4 7.5 8 3.5 12 7.5"};
  static constexpr Drawing cross{"L1.5 4 5 4 11 12 14.5 12 L1.5 12 5 12 11 4 14.5 4"};
  static constexpr Drawing fork{
      "L8 14.5 8 9 3 3.5 L8 9 13 3.5 L2.5 7 2.5 3 6.5 3 L13.5 7 13.5 3 9.5 3"};
  static constexpr Drawing folder{"P1.5 3.5 6 3.5 7.5 5.5 14.5 5.5 14.5 13 1.5 13"};
};

}  // namespace flipbook::core::editor::ui
