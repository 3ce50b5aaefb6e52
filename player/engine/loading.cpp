#include "player/engine/loading.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "player/cutscene/file_fingerprint.hpp"
#include "player/director/playback.hpp"
#include "player/engine/parts.hpp"
#include "player/engine/sightings.hpp"
#include "player/engine/targets.hpp"
#include "player/platform/machine_memory.hpp"
#include "player/timeline/resolve.hpp"

namespace flipbook::core {
namespace {

std::vector<EffectUse> effects_of(const Timeline& timeline, const Request& request) {
  const auto over_stage =
      timeline.background.a == 255 ? std::nullopt : std::optional(Blend::normal);
  std::vector<EffectUse> uses;
  const auto add = [&](const EffectUse& use) {
    const auto is_same = [&](const EffectUse& other) {
      return other.preset == use.preset && other.blend == use.blend &&
             other.in_group == use.in_group;
    };
    if (std::ranges::none_of(uses, is_same)) uses.push_back(use);
  };
  // An FX track within a group, and a track's effects unless it is a sprite with one, are drawn
  // on a surface.
  const std::span own(timeline.layers);
  for (const TimelineLayer* layer : timeline.all_layers()) {
    if (const auto* fx = std::get_if<FxLayer>(&layer->content)) {
      const bool is_own =
          !std::less()(layer, own.data()) && std::less()(layer, own.data() + own.size());
      add({fx->effect.preset, is_own ? over_stage : std::nullopt, !is_own});
      continue;
    }
    const Visual& visual = *layer->visual();
    if (!visual.finish) continue;
    const std::vector<EffectLook>& effects = visual.finish->effects;
    const bool is_quad = effects.size() == 1 && std::holds_alternative<SpriteLayer>(layer->content);
    for (const EffectLook& effect : effects)
      add({effect.preset, is_quad ? std::optional(visual.blend) : std::nullopt, !is_quad});
  }
  if (request.rewind_speed) add({rewind_preset(), over_stage});
  return uses;
}

// Without decoding, this finds the scenes that would fail to preload for want of a picture.
Status find_pictures(const Timeline& timeline) {
  for (const Sequence& clip : timeline.sequences) {
    for (std::size_t i = 0; i < clip.reader->count && !clip.stream; ++i) {
      if (Status found = clip.reader->find(i); !found) return found;
    }
  }
  return {};
}

}  // namespace

void add_markup_fonts(const FileSource& files, const Locale& locale,
                      const std::vector<std::string>& paths, std::shared_ptr<const FontSet>& fonts,
                      Diagnostics& diagnostics) {
  FontSet::ByPath found;
  for (const std::string& path : paths) {
    if (fonts->own().contains(path)) continue;
    const auto font = read_font(files, locale.file(path));
    if (font) {
      found[path] = *font;
    } else {
      diagnostics.warnings.push_back(font.error());
      diagnostics.warnings.back().message += ", so the text that names it has another font";
    }
  }
  if (auto more = fonts->with(found)) fonts = std::move(more);
}

Litter take_apart(LoadedScenes dropped) try {
  Litter litter;
  for (auto& scene : dropped) {
    if (scene->frames) scene->frames->take_apart(litter);
    litter.push_back(std::move(scene));
  }
  return litter;
} catch (const std::bad_alloc&) {
  return {};  // and all of it goes at once
}

bool Loading::go_on() {
  Attempt attempt(stores_.remote.get());
  try {
    if (do_next()) next_ = static_cast<Next>(static_cast<int>(next_) + 1);
  } catch (const std::exception& failure) {
    load_->diagnostics.errors.push_back(
        {ErrorCode::limit, load_->request.target.path, "",
         std::string("the system ran short while loading it: ") + failure.what()});
    next_ = Next::done;
  }
  if (next_ != Next::done) {
    std::ranges::move(attempt.missed, std::back_inserter(load_->missed));
    // All that the survey found is asked for together.
    if (!waits() || next_ == Next::fetch) return true;
    start_over();
    return false;
  }
  load_->missed.clear();
  // Every read of a pack that cannot be opened fails for the same reason.
  std::vector<Error>& errors = load_->diagnostics.errors;
  errors.erase(std::ranges::unique(errors).begin(), errors.end());
  load_->stage =
      load_->diagnostics.can_play() ? SceneLoad::Stage::resolved : SceneLoad::Stage::failed;
  return false;
}

// It keeps its sounds, which are slow to load, and can only have come out right.
void Loading::start_over() {
  LoadedScene& load = *load_;
  next_ = Next::open;
  is_open_ = false;
  scene_.reset();
  cutscene_.reset();
  fetched_->clear();
  wanted_sequences_.clear();
  wanted_sounds_.clear();
  load.resolver.reset();
  load.timeline.reset();
  load.script.reset();
  load.fonts.reset();
  load.absent_parts.clear();
  load.diagnostics = {};
}

bool Loading::stop_waiting() {
  if (!load_->cancelled && !stores_.remote->have_arrived(load_->missed)) return false;
  load_->missed.clear();
  return true;
}

// True when that part of the work is over.
bool Loading::do_next() {
  if (load_->cancelled && next_ < Next::inherit) return true;
  switch (next_) {
    case Next::open:
      if (!is_open_) open();
      project_ = read_project(*stores_.files, load_->diagnostics).value_or(Project());
      break;
    case Next::survey:
      // Only where the game's thread does the loading must no piece of it be long.
      if (!stores_.executor.has_threads() && !load_->settings.offline) survey();
      break;
    case Next::fetch:
      return !fetch();
    case Next::resolve:
      resolve();
      break;
    case Next::fonts:
      if (load_->timeline) load_fonts();
      break;
    case Next::inherit:
      inherit();
      break;
    case Next::make_room:  // first, so that what goes does not count against the budget
      if (!litter_.empty()) litter_.pop_back();
      return litter_.empty();
    default:
      if (can_play()) book_frames();
  }
  return true;
}

bool Loading::can_play() const {
  return !load_->cancelled && load_->diagnostics.can_play();
}

void Loading::open() {
  LoadedScene& load = *load_;
  Attempt attempt(stores_.remote.get());
  const Target& target = load.request.target;
  const bool is_draft =
      target.kind == Target::Kind::scene && target.path == load.settings.draft.file;
  locale_ = Locale(*stores_.files, load.settings.language);
  file_ = is_draft ? target.path : localised(target, locale_).path;
  if (is_draft) {
    scene_ = load.settings.draft.scene;
  } else if (target.kind != Target::Kind::clip) {
    auto json =
        target.is_text() ? parse_json(target.json, file_) : read_json(*stores_.files, file_);
    if (json) load.fingerprint = fingerprint_of_file(*json);
    if (!json) {
      load.diagnostics.errors.push_back(json.error());
    } else if (target.is_cutscene()) {
      cutscene_ =
          read_cutscene(std::move(*json), file_, load.diagnostics, load.settings.step_types);
    } else if (auto scene = read_scene(std::move(*json), file_, load.diagnostics)) {
      scene_ = std::make_shared<const Scene>(std::move(*scene));
    }
  }
  load.missed = std::move(attempt.missed);
  if (waits()) return start_over();
  is_open_ = true;
  load.ducks = !scene_ || scene_->duck;
  load.stage = SceneLoad::Stage::opened;
}

// Resolves it without its clips, images and sounds, to learn which those are, and asks for its
// fonts.
void Loading::survey() {
  const ResolveContext context{
      *stores_.files, project_, load_->settings.language,
      [&](const std::string& path, bool is_clip, Diagnostics&) -> std::optional<Sequence> {
        wanted_sequences_.emplace_back(path, is_clip);
        return std::nullopt;
      },
      [&](const std::string& path) {
        wanted_sounds_.push_back(path);
        return Time();
      }};
  Diagnostics ignored;
  std::vector<std::string> fonts = project_.fonts;
  if (scene_) {
    const Timeline timeline = resolve_scene(*scene_, file_, context, ignored);
    fonts.insert(fonts.end(), timeline.fonts.begin(), timeline.fonts.end());
    fonts.insert(fonts.end(), timeline.markup_fonts.begin(), timeline.markup_fonts.end());
    for (const std::string& clip : timeline.heard_clips) wanted_sounds_.push_back(clip);
  }
  if (cutscene_) {
    const auto script = ScriptResolver(context, file_, load_->settings.step_types)
                            .resolve(*cutscene_, "", load_->settings.stand_ins);
    const std::vector<std::string>& named = script->timeline.markup_fonts;
    fonts.insert(fonts.end(), named.begin(), named.end());
  }
  for (const std::string& font : fonts) stores_.files->has_arrived(locale_.file(font), {});
  if (load_->request.target.kind != Target::Kind::clip) return;
  wanted_sequences_.emplace_back(file_, true);
  wanted_sounds_.push_back(file_);
}

// Opens one clip or image that the survey found, or reads on in a sound. False when none is left.
bool Loading::fetch() {
  if (!wanted_sequences_.empty()) {
    const auto& [path, is_clip] = wanted_sequences_.back();
    auto& [sequence, found] = (*fetched_)[wanted_sequences_.back()];
    sequence = sequences_in(*stores_.files)(path, is_clip, found);
    // Until it is open, a clip's folder stands for its sound.
    if (is_clip && std::erase(wanted_sounds_, path) > 0 && sequence && sequence->audio)
      wanted_sounds_.push_back(locale_.file(*sequence->audio));
    wanted_sequences_.pop_back();
    return true;
  }
  if (wanted_sounds_.empty()) return false;
  if (!sound_in_hand_) sound_in_hand_ = stores_.sounds.begin_loading(wanted_sounds_.back());
  if (const auto sound = sound_in_hand_()) {
    if (*sound) load_->sounds.push_back(**sound);  // which keeps it in the bank
    sound_in_hand_ = nullptr;
    wanted_sounds_.pop_back();
  }
  return true;
}

void Loading::resolve() {
  // An open-ended cutscene goes on using these two after this is gone.
  const auto open_sequence = [fetched = fetched_, open = sequences_in(*stores_.files)](
                                 const std::string& path, bool is_clip, Diagnostics& diagnostics) {
    auto known = fetched->extract({path, is_clip});
    if (!known) return open(path, is_clip, diagnostics);
    diagnostics.take(known.mapped().second);
    return std::move(known.mapped().first);
  };
  const auto sound_length = [&stores = stores_, &load = *load_](const std::string& path) {
    const auto measure = [&]() -> Result<Time> {
      const auto sound = stores.sounds.load(path);
      if (!sound) return sound.error();
      if (!load.settings.rehearses) load.sounds.push_back(*sound);
      return (*sound)->length();
    };
    return load.settings.rehearses ? *stores.files->once(path, measure) : measure();
  };
  LoadedScene& load = *load_;
  const Target& target = load.request.target;
  load.timeline =
      timeline_of({*stores_.files, project_, load.settings.language, open_sequence, sound_length});
  if (load.timeline) {
    load.effects = effects_of(*load.timeline, load.request);
    warn_of_absent_parts(load, load.script ? load.script->by_index : Instructions(),
                         load.diagnostics);
    return;
  }
  for (Error& error : load.diagnostics.errors) {
    const bool is_own_file = error.file == target.path && error.place.empty();
    if (error.code == ErrorCode::not_found && is_own_file && !target.is_text())
      error = target_not_found(*stores_.files, target);
  }
}

// Null when the target's own file could not be read.
std::shared_ptr<const Timeline> Loading::timeline_of(const ResolveContext& context) {
  LoadedScene& load = *load_;
  const Target& target = load.request.target;
  if (cutscene_) {
    ScriptResolver& resolver = load.resolver.emplace(context, file_, load.settings.step_types);
    load.script = resolver.resolve(std::move(*cutscene_), target.id(), load.settings.stand_ins);
    load.diagnostics.take(resolver.diagnostics);
    if (!load.request.open_ended) load.resolver.reset();
    load.fingerprint += load.script->called_print;
    if (load.script->is_whole) return {load.script, &load.script->timeline};
    load.script.reset();  // without its callee, it would do only half of what belongs together
    return nullptr;
  }
  std::optional<Timeline> timeline;
  if (scene_) {
    timeline = resolve_scene(*scene_, file_, context, load.diagnostics);
  } else if (target.kind == Target::Kind::clip) {
    timeline = resolve_clip(file_, context, load.diagnostics);
  } else if (target.kind == Target::Kind::scene) {
    check_presets_of_invalid_scene(context, file_, load.diagnostics);
  }
  if (!timeline) return nullptr;
  timeline->id = target.id();
  if (timeline->is_clip) load.fingerprint = fingerprint_of(format_ms(timeline->duration));
  return std::make_shared<const Timeline>(std::move(*timeline));
}

void Loading::load_fonts() {
  LoadedScene& load = *load_;
  std::vector<std::string> paths = load.timeline->fonts;
  paths.insert(paths.end(), {load.settings.hint_font, load.settings.dialogue_font});
  const std::array all{paths, project_.fonts, locale_.folders()};
  if (stores_.fonts.first == all) load.fonts = stores_.fonts.second.lock();
  if (!load.fonts) {
    const auto fonts = core::load_fonts(*stores_.files, paths, project_.fonts, locale_);
    load.fonts = fonts ? *fonts : std::make_shared<const FontSet>();
    if (fonts) stores_.fonts = {all, *fonts};
    if (!fonts) load.diagnostics.errors.push_back(fonts.error());
  }
  add_markup_fonts(*stores_.files, locale_, load.timeline->markup_fonts, load.fonts,
                   load.diagnostics);
  if (const Status had = stores_.late_fonts.supply(load); !had)
    load.diagnostics.errors.push_back(had.error());
  for (const Error& warning : load.fonts->warnings()) load.diagnostics.warnings.push_back(warning);
  if (load.settings.forgiving) load.diagnostics = {};
}

void Loading::inherit() {
  if (can_play() && !dropped_.empty()) {
    for (const Sequence& clip : load_->timeline->sequences) {
      for (std::size_t i = 0; i < clip.reader->count; ++i)
        inherited_.push_back(stores_.scheduler.find(*clip.reader, i));
    }
  }
  litter_ = take_apart(std::move(dropped_));
}

void Loading::book_frames() {
  LoadedScene& load = *load_;
  if (load.settings.frames == FramePolicy::none) {
    if (const Status found = find_pictures(*load.timeline); !found)
      load.diagnostics.errors.push_back(found.error());
    return;
  }
  Scheduler& scheduler = stores_.scheduler;
  scheduler.forget_released();
  const std::optional<std::uint64_t> budget = load.settings.memory_budget;
  Outlook start{first_playhead(*load.timeline, load.request)};
  if (load.script) sight_opening(*load.script, start.sightings);
  const SceneFrames::Terms terms{
      load.script ? FramePolicy::preload : load.settings.frames,
      budget ? *budget : default_memory_budget(scheduler.ledger.resident.now()), bool(load.script),
      bool(stores_.remote)};
  load.frames.emplace(scheduler, load.timeline, terms, std::move(start));
}

}  // namespace flipbook::core
