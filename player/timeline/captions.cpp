#include "player/timeline/captions.hpp"

#include <algorithm>
#include <set>

#include "formats/base/language.hpp"

namespace flipbook::core {

std::vector<TextLayer::Span> stack_lines(const std::vector<TextLayer::Line>& lines) {
  using Edge = std::pair<Time, std::uint32_t>;
  std::set<Edge> edges, showing;
  for (std::uint32_t i = 0; i < lines.size(); ++i) {
    const auto [in, out] = lines[i].window;
    if (out >= in) edges.insert({{in, i}, {out + Time(1), i}});
  }
  std::vector<TextLayer::Span> spans;
  for (const auto& [time, index] : edges) {
    const Edge start{lines[index].window.in, index};
    if (showing.erase(start) == 0) showing.insert(start);
    if (spans.empty() || spans.back().start != time) spans.push_back({time});
    std::vector<std::uint32_t>& stack = spans.back().lines;
    stack.clear();
    const auto shown = static_cast<std::ptrdiff_t>(std::min(showing.size(), tallest_stack));
    for (auto i = std::prev(showing.end(), shown); i != showing.end(); ++i)
      stack.push_back(i->second);
  }
  return spans;
}

const std::pair<std::string, std::vector<Caption>>* choose_captions(const Sequence& clip,
                                                                    std::string_view language,
                                                                    std::string_view authored) {
  std::vector<std::string> available;
  available.reserve(clip.captions.size());
  for (const auto& entry : clip.captions) available.push_back(entry.first);
  for (const std::string_view wanted : {language, authored}) {
    const auto matches = matching_languages(wanted, available);
    if (matches.empty()) continue;
    return &clip.captions[std::ranges::find(available, matches[0]) - available.begin()];
  }
  return clip.captions.empty() ? nullptr : clip.captions.data();
}

}  // namespace flipbook::core
