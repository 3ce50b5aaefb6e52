#include "player/cutscene/speech.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "player/text/clusters.hpp"

namespace flipbook::core {

Speech::Speech(const SpokenLine& line, const Flags& flags) {
  text.add_line(line.text, nullptr, &flags);
  plain_text = text.plain();
  for (const Wording& option : line.options) {
    options.emplace_back().add_line(option, nullptr, &flags);
    plain_options.push_back(options.back().plain());
  }

  auto pause = text.pauses.begin();
  const auto wait_before = [&](std::size_t end) {
    for (; pause != text.pauses.end() && pause->at < end; ++pause) reveal_time += pause->length;
  };
  Stroke last;
  for (const std::size_t end : cluster_ends(text.text)) {
    wait_before(end);
    const std::size_t marks = std::ranges::lower_bound(text.marks, end) - text.marks.begin();
    const std::size_t plain = end - marks * icon_mark.size();
    const bool is_icon = text.text.compare(last.drawn, icon_mark.size(), icon_mark) == 0;
    if (plain > last.plain || is_icon) {
      reveal_time += time_per_character;
      // From U+0900 on: the scripts of South and East Asia, emoji and icons.
      const bool is_syllable = text.text.compare(last.drawn, 2, "\xe0\xa4") >= 0;
      reading_time += is_syllable ? time_to_read_syllable : time_to_read_letter;
    }
    last = strokes.emplace_back(Stroke{reveal_time, end, plain});
  }
  wait_before(SIZE_MAX);
}

Speech::Stroke Speech::revealed(Time read) const {
  const auto next = std::ranges::upper_bound(strokes, read, {}, &Stroke::time);
  return next == strokes.begin() ? Stroke() : next[-1];
}

void keep_named_flags(const SpokenLine& line, const Flags& flags, Flags& kept) {
  const auto keep = [&](const Wording& words) {
    if (!words.reads_flags) return;
    for (const Markup::Placeholder placeholder : words.placeholders) {
      const std::string name(words.name(placeholder));
      if (kept.contains(name)) continue;
      const auto flag = flags.find(name);
      kept[name] = flag != flags.end() ? flag->second : fmt::format("{{{}}}", name);
    }
  };
  keep(line.text);
  std::ranges::for_each(line.options, keep);
}

}  // namespace flipbook::core
