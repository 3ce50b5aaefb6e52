// What the engine shows, bottom first: a cutscene's backstage, a scene, the dialogue, the overlay.
#include "player/engine/engine.hpp"
#include "player/timeline/evaluate.hpp"

namespace flipbook::core {
namespace {

const Frame* script_frame(LoadedScene& load, const SpriteItem& sprite, std::uint64_t& late_frames) {
  const std::size_t listed = load.timeline->sequences.size();
  if (sprite.sequence >= listed) return load.late_pictures[sprite.sequence - listed]->frame();
  return load.frames ? load.frames->frame(sprite, late_frames) : nullptr;
}

// Damage past a portrait's header shows only when it is decoded.
bool shows_portrait(LoadedScene& load, const RunningStep* open) {
  if (!open || !open->instruction->line.portrait) return false;
  std::uint64_t never_late = 0;
  return !load.frames || script_frame(load, {*open->instruction->line.portrait}, never_late);
}

}  // namespace

LoadedScene* Engine::shown_script() const {
  const Performance* shown = director_.shown_cutscene();
  return shown ? &Loader::content_of(*shown->load) : nullptr;
}

void Engine::draw_backstage(const ScriptRunner& runner) {
  if (draw_list_.background.a == 255) return;
  behind_.stage = draw_list_.stage;
  behind_.pixel_art = draw_list_.pixel_art;
  behind_.items.clear();
  backstage_.draw(runner, look_, behind_);
  if (const Color own = std::exchange(draw_list_.background, behind_.background); own.a > 0) {
    const Vec2 whole{1.0 * behind_.stage.width, 1.0 * behind_.stage.height};
    behind_.items.emplace_back(RectItem{whole, {.anchor = {0, 0}}, own});
  }
  draw_list_.items.insert(draw_list_.items.begin(), behind_.items.begin(), behind_.items.end());
}

const DrawList& Engine::draw_list() {
  const Playback* scene = director_.shown();
  const Performance* cutscene = director_.shown_cutscene();
  dialogue_box_.clear();
  if (!scene && !cutscene) return draw_list_ = {};
  evaluate(*director_.shown_timeline(), scene ? scene->position() : Time(), captions, draw_list_,
           pacer_.leads());
  if (cutscene) {
    draw_backstage(cutscene->runner);
    dialogue_box_.draw(cutscene->runner, look_, *(scene ? shown_scene() : shown_script())->fonts,
                       shows_portrait(*shown_script(), cutscene->runner.dialogue()), draw_list_);
  }
  overlay_.draw(director_, draw_list_);
  return draw_list_;
}

const Picture& Engine::picture(Size target) {
  LoadedScene* scene = shown_scene();
  if (!scene && !shown_script()) return nothing_;
  SceneFrames* frames = scene && scene->frames ? &*scene->frames : nullptr;
  if (frames && loader_.settings.offline) {
    // Aimed again at each wake, because every buffer may have been busy with a stale frame.
    loader_.pool().wait_until([&] {
      frames->aim(shown_playhead(), director_.clock());
      return frames->has_current_frames();
    });
    follow_frames();
  }
  const auto frame_of = [this, frames](const SpriteItem& sprite) {
    if (sprite.track == script_track) return script_frame(*shown_script(), sprite, late_frames_);
    return frames ? frames->frame(sprite, late_frames_) : nullptr;
  };
  const Picture& picture =
      composer_.compose(draw_list(), *(scene ? scene : shown_script())->fonts, frame_of, target);
  fit_ = picture.fit;
  return picture;
}

void Engine::prepare_effects(const std::function<bool(const EffectUse&)>& prepare) {
  drawn_ = true;
  for (LoadedScene* load : loader_.resolved()) {
    for (const EffectUse& use : load->effects) {
      // One at a time for what has yet to start, so that whatever is on screen keeps moving.
      if (prepare(use) && load != shown_scene()) return;
    }
    load->effects_prepared = true;
  }
}

int Engine::option_at(Vec2 pixel) const {
  if (fit_.size.width == 0 || fit_.size.height == 0) return 0;
  return dialogue_box_.option_at({(pixel.x - fit_.x) * draw_list_.stage.width / fit_.size.width,
                                  (pixel.y - fit_.y) * draw_list_.stage.height / fit_.size.height});
}

}  // namespace flipbook::core
