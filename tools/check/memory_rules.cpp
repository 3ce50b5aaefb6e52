// Scenes whose frames take too much RAM.
#include <algorithm>

#include <fmt/core.h>

#include "player/clips/budget.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/clips/ledger.hpp"
#include "tools/check/rules.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core {

void check_memory(Inspection& inspection, const SceneView& view) {
  const std::vector<Sequence>& clips = view.timeline.sequences;
  std::vector<ClipCost> costs;
  std::set<std::string> held;  // a file that two clips name is held once
  for (const Sequence& clip : clips) {
    std::uint64_t own = 0;
    for (std::size_t i = 0; i < clip.reader->count; ++i)
      own += clip.stream || held.insert(clip.reader->name(i)).second ? 1 : 0;
    costs.push_back({frame_bytes(clip.size), clip.reader->count, own, 1, clip.stream,
                     clip.reader->window_bytes()});
  }
  fit_budget(costs, UINT64_MAX);  // which sizes the windows of those that stream

  std::uint64_t total = 0, largest = 0;
  std::size_t culprit = 0;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const std::uint64_t bytes =
        costs[i].frame_bytes * (costs[i].stream ? costs[i].buffers : costs[i].new_pictures);
    total += bytes;
    if (bytes > std::exchange(largest, std::max(largest, bytes))) culprit = i;
  }
  const std::uint64_t budget = inspection.options.memory_budget;
  if (total <= std::min(amber_ram_bytes, budget)) return;

  const auto layer = std::ranges::find_if(view.timeline.layers, [&](const TimelineLayer& each) {
    const auto* sprite = std::get_if<SpriteLayer>(&each.content);
    return sprite && sprite->clock.sequence == culprit;
  });
  const bool red = total > red_ram_bytes;
  Error finding = view.place(layer->track)
                      .fault(fmt::format("the scene's frames take {} of RAM, which is {}; {} takes "
                                         "{}, so bake it smaller{}",
                                         format_size(total),
                                         red ? "red (over 3 GiB)"
                                         : total > amber_ram_bytes
                                             ? "amber (over 1 GiB)"
                                             : "over the budget of " + format_size(budget),
                                         clips[culprit].path, format_size(largest),
                                         clips[culprit].stream ? "" : " or with --stream"),
                             ErrorCode::limit);
  red ? inspection.error(std::move(finding)) : inspection.warning(std::move(finding));
}

}  // namespace flipbook::core
