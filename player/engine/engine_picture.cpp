// What the engine shows, bottom first: a cutscene's backstage, a scene, the dialogue, the overlay.
#include "player/engine/engine.hpp"
#include "player/engine/parts.hpp"
#include "player/timeline/evaluate.hpp"

namespace flipbook::core {

void Engine::draw_backstage(const ScriptRunner& runner) {
  if (draw_list_.background.a == 255) return;
  behind_.stage = draw_list_.stage;
  behind_.pixel_art = draw_list_.pixel_art;
  behind_.items.clear();
  backstage_.draw(runner, look_, behind_);
  if (const Color own = std::exchange(draw_list_.background, behind_.background); own.a > 0) {
    behind_.items.emplace_back(RectItem{as_vec2(behind_.stage), {.anchor = {0, 0}}, own});
  }
  draw_list_.items.insert(draw_list_.items.begin(), behind_.items.begin(), behind_.items.end());
}

const DrawList& Engine::draw_list() {
  fill_draw_list();
  LoadedScene* owner = shown_scene() ? shown_scene() : shown_script();
  if (!owner || !owner->fonts->is_partial()) return draw_list_;
  // Some text, such as the skip hint, cannot be foreseen. It shows once its font has come.
  const std::shared_ptr<const FontSet> before = owner->fonts;
  for (const DrawItem& item : draw_list_.items) {
    const auto* text = std::get_if<TextItem>(&item);
    const Status had =
        text ? loader_.stores.late_fonts.supply(owner->fonts, *text->style, text->text, text->runs)
             : Status();
    if (!had && had.error().code != ErrorCode::pending) report_once(had.error());
  }
  if (owner->fonts != before) fill_draw_list();
  std::erase_if(draw_list_.items, [&](const DrawItem& item) {
    const auto* text = std::get_if<TextItem>(&item);
    return text && owner->fonts->lacks(*text->style, text->text, text->runs);
  });
  return draw_list_;
}

void Engine::fill_draw_list() {
  const Playback* scene = director_->shown();
  const Performance* cutscene = director_->shown_cutscene();
  dialogue_box_.clear();
  if (!scene && !cutscene) {
    draw_list_ = {};
    return;
  }
  const ShutGates none;
  evaluate(*director_->shown_timeline(), scene ? scene->playhead() : Playhead(), captions,
           draw_list_, pacer_.leads(), &director_->flags, scene ? scene->answers.shut : none);
  if (cutscene) {
    draw_backstage(cutscene->runner);
    // Damage past a portrait's header shows only when it is decoded.
    const RunningStep* open = cutscene->runner.dialogue();
    const LoadedScene& script = *shown_script();
    const auto* line = open ? &open->instruction->line : nullptr;
    const bool has_portrait =
        line && line->portrait && !(script.frames && script.frames->has_failed(*line->portrait));
    if (has_text) {
      // One set of fonts draws the whole picture, so a scene takes in those of its cutscene.
      if (auto both = scene ? shown_scene()->fonts->with(script.fonts->own()) : nullptr)
        shown_scene()->fonts = std::move(both);
      dialogue_box_.draw(cutscene->runner, look_, *(scene ? *shown_scene() : script).fonts,
                         has_portrait, draw_list_);
    }
  }
  overlay_.draw(*director_, draw_list_);
}

const Picture& Engine::picture(Size target, Grouping grouping) {
  LoadedScene *scene = shown_scene(), *script = shown_script();
  if (!scene && !script) return nothing_;
  if (loader_.settings.offline) {
    // Aimed again at each wake, because every buffer may have been busy with a stale frame.
    executor_.wait_until([this] {
      aim_frames();
      return has_current_frames();
    });
    follow_frames();
  }
  const auto frame_of = [this](const SpriteItem& sprite) {
    std::optional<SceneFrames>& frames = owner_of(sprite).frames;
    return frames ? frames->frame(sprite, late_frames_) : nullptr;
  };
  const DrawList& list = draw_list();
  const Picture& picture =
      composer_.compose(list, *(scene ? scene : script)->fonts, frame_of, target, grouping);
  fit_ = picture.fit;
  return picture;
}

bool Engine::has_current_frames() const {
  return std::ranges::all_of(std::array{shown_scene(), shown_script()},
                             [](const LoadedScene* load) {
                               return !load || !load->frames || load->frames->has_current_frames();
                             });
}

void Engine::prepare_effects(GlRenderer& renderer, const RenderTarget& target) {
  drawn_ = true;
  for (LoadedScene* load : loader_.resolved()) {
    for (const EffectUse& use : load->effects) {
      // One at a time for what has yet to start, so that whatever is on screen keeps moving.
      if (renderer.prepare(use, target) && load != shown_scene()) return;
    }
    load->effects_prepared = true;
  }
}

Status Engine::draw(GlRenderer& renderer, const RenderTarget& target) {
  prepare_effects(renderer, target);
  Status drawn = renderer.draw(picture(target.size), target);
  if (!drawn) report_once(drawn.error());
  return drawn;
}

void Engine::report_once(const Error& error) {
  if (draw_errors_.insert(describe(error)).second) report({{error}});
}

int Engine::option_at(Vec2 pixel) const {
  if (fit_.size.width == 0 || fit_.size.height == 0) return 0;
  return dialogue_box_.option_at({(pixel.x - fit_.x) * draw_list_.stage.width / fit_.size.width,
                                  (pixel.y - fit_.y) * draw_list_.stage.height / fit_.size.height});
}

}  // namespace flipbook::core
