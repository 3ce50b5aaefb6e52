// Scenes whose frames take too much RAM.
#include <algorithm>

#include <fmt/core.h>

#include "player/clips/budget.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/clips/ledger.hpp"
#include "tools/check/rules.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core {
namespace {

enum class RamGrade { fine, over_budget, amber, red };

struct RamNeed {
  std::uint64_t total = 0;
  std::uint64_t largest = 0;
  std::uint32_t culprit = 0;  // the sequence that takes that
  RamGrade grade = RamGrade::fine;
};

// Of `scene`, which is the one that has these `clips` or one that it nests.
RamNeed ram_need(const std::vector<Sequence>& clips, const Timeline& scene, std::uint64_t budget) {
  std::set<std::uint32_t> shown;
  for (const Viewer& viewer : scene.viewers) shown.insert(viewer.clock.sequence);
  std::vector<ClipCost> costs;
  std::set<std::string> held;  // a file that two clips name is held once
  costs.reserve(shown.size());
  for (const std::uint32_t sequence : shown) {
    const Sequence& clip = clips[sequence];
    std::uint64_t own = 0;
    for (std::size_t i = 0; i < clip.reader->count; ++i)
      own += clip.stream || held.insert(clip.reader->name(i)).second ? 1 : 0;
    costs.push_back({frame_bytes(clip.size), clip.reader->count, own, 1, clip.stream,
                     clip.reader->window_bytes()});
  }
  fit_budget(costs, UINT64_MAX);  // which sizes the windows of those that stream

  RamNeed need;
  for (std::size_t i = 0; const std::uint32_t sequence : shown) {
    const ClipCost& cost = costs[i++];
    const std::uint64_t bytes = cost.frame_bytes * (cost.stream ? cost.buffers : cost.new_pictures);
    need.total += bytes;
    if (bytes > need.largest) need = {need.total, bytes, sequence};
  }
  need.grade = need.total > red_ram_bytes     ? RamGrade::red
               : need.total > amber_ram_bytes ? RamGrade::amber
               : need.total > budget          ? RamGrade::over_budget
                                              : RamGrade::fine;
  return need;
}

// The first track that shows it, itself or in a scene that it nests.
Place first_showing(const SceneView& view, std::uint32_t sequence) {
  const auto shows_it = [&](const auto& showing) { return showing.clock.sequence == sequence; };
  for (const PlacedTrack& placed : view.tracks) {
    const auto* sprite = placed.layer_as<SpriteLayer>();
    const auto* nest = placed.layer_as<SceneLayer>();
    if ((sprite && shows_it(*sprite)) ||
        (nest && std::ranges::any_of(nest->clock.scene->viewers, shows_it)))
      return placed.place;
  }
  return {view.timeline.file, "tracks"};
}

}  // namespace

void check_memory(Inspection& inspection, const SceneView& view) {
  const std::vector<Sequence>& clips = view.timeline.sequences;
  const std::uint64_t budget = inspection.options.memory_budget;
  const RamNeed need = ram_need(clips, view.timeline, budget);
  const auto has_said_it = [&](const auto& nested) {
    return inspection.scene_loads.contains(nested->file) &&
           ram_need(clips, *nested, budget).grade == need.grade;
  };
  if (need.grade == RamGrade::fine || std::ranges::any_of(view.timeline.nested, has_said_it))
    return;

  const Sequence& culprit = clips[need.culprit];
  const std::string grade = need.grade == RamGrade::red ? "red (over 3 GiB)"
                            : need.grade == RamGrade::amber
                                ? "amber (over 1 GiB)"
                                : "over the budget of " + format_size(budget);
  Error finding =
      first_showing(view, need.culprit)
          .fault(fmt::format("the scene's frames take {} of RAM, which is {}; {} takes {}, so bake "
                             "it smaller{}",
                             format_size(need.total), grade, culprit.path,
                             format_size(need.largest), culprit.stream ? "" : " or with --stream"),
                 ErrorCode::limit);
  need.grade == RamGrade::red ? inspection.error(std::move(finding))
                              : inspection.warning(std::move(finding));
}

}  // namespace flipbook::core
