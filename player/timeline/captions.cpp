#include "player/timeline/captions.hpp"

#include <algorithm>
#include <set>

#include "formats/base/language.hpp"

namespace flipbook::core {

std::vector<CaptionFeed::Span> stack_captions(std::vector<Caption> captions) {
  constexpr std::size_t tallest_stack = 8;  // more would fill the stage, and memory quadratically
  std::erase_if(captions, [](const Caption& caption) { return caption.out <= caption.in; });
  std::ranges::stable_sort(captions, {}, &Caption::in);
  std::vector<std::pair<Time, std::size_t>> edges;
  for (std::size_t i = 0; i < captions.size(); ++i) {
    edges.emplace_back(captions[i].in, i);
    edges.emplace_back(captions[i].out, i);
  }
  std::ranges::sort(edges);

  std::vector<CaptionFeed::Span> spans;
  std::set<std::size_t> showing;
  for (std::size_t e = 0; e < edges.size(); ++e) {
    const auto [time, index] = edges[e];
    if (showing.erase(index) == 0) showing.insert(index);
    if (e + 1 < edges.size() && edges[e + 1].first == time) continue;
    std::string text;
    const auto shown = static_cast<std::ptrdiff_t>(std::min(showing.size(), tallest_stack));
    for (auto i = std::prev(showing.end(), shown); i != showing.end(); ++i) {
      text.append(text.empty() ? "" : "\n").append(captions[*i].text);
    }
    spans.push_back({time, std::move(text)});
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
