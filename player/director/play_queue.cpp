#include "player/director/play_queue.hpp"

#include <algorithm>

#include "formats/base/paths.hpp"

namespace flipbook::core {

std::optional<Request> request_of(const Command& command) {
  if (const auto* scene = std::get_if<PlayScene>(&command.action))
    return Request{{Target::Kind::scene, scene_file(scene->id)}, scene->rewind_speed};
  if (const auto* cutscene = std::get_if<PlayCutscene>(&command.action))
    return Request{{Target::Kind::cutscene, cutscene_file(cutscene->id)}};
  return std::nullopt;
}

Request scene_request(const ScriptStep& step) {
  return {{Target::Kind::scene, scene_file(step.name)},
          step.type == StepType::rewind_scene ? std::optional(step.rewind_speed) : std::nullopt};
}

PlaybackId PlayQueue::add(Request request, bool notes_ancestors) {
  QueueItem& item = items.emplace_back(QueueItem{{++last_id, std::move(request)}});
  if (notes_ancestors && items.size() > 1) {
    item.ancestors = front().ancestors;
    const std::string& parent = front().request.target.path;
    if (std::ranges::count(item.ancestors, parent) == 0) item.ancestors.push_back(parent);
  }
  return item.id;
}

void PlayQueue::pop() {
  items.pop_front();
  expected_load_.reset();
}

std::shared_ptr<SceneLoad> PlayQueue::load_of(const Request& request) {
  if (expected_load_ && expected_ == request) return std::exchange(expected_load_, nullptr);
  return loader.load(request, /*open_now=*/false);
}

SceneLoad& PlayQueue::load(QueueItem& item) {
  if (!item.load) item.load = load_of(item.request);
  return *item.load;
}

bool PlayQueue::load_second() {
  if (items.size() > 1) load(items[1]);
  return items.size() > 1;
}

void PlayQueue::expect(const std::optional<Request>& request) {
  expected_load_ = request ? load_of(*request) : nullptr;
  if (request) expected_ = *request;
}

void PlayQueue::keep(const Request& request, std::shared_ptr<SceneLoad> load) {
  if (expected_load_) return;
  expected_ = request;
  expected_load_ = std::move(load);
}

void PlayQueue::drop_loads() {
  expected_load_.reset();
  for (QueueItem& item : items) item.load.reset();
  if (inner) inner->load.reset();
}

}  // namespace flipbook::core
