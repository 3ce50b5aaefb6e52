#include "player/cutscene/script.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/sort.hpp"
#include "formats/script/cast.hpp"
#include "player/timeline/resolve_wording.hpp"

namespace flipbook::core {

ScriptResolver::ScriptResolver(const ResolveContext& context, std::string file,
                               std::vector<std::string> own_types)
    : files_(context.files),
      own_types_(std::move(own_types)),
      file_(std::move(file)),
      project_(context.project),
      translate_(context.files, project_, context.language, diagnostics),
      assets_(
          {context.files, project_, context.language, context.open_sequence, context.sound_length},
          diagnostics) {}

std::shared_ptr<const Script> ScriptResolver::resolve(Cutscene cutscene, std::string id,
                                                      bool stand_ins) {
  const auto script = std::make_shared<Script>(Script{std::move(cutscene)});
  const Cutscene& source = script->source;
  script->timeline.id = id;
  script->once = once_options_of(source);
  lay_out(*script, instructions_of(source));
  script->stand_ins = stand_ins;
  for (const Scope& scope : script->scopes) {
    if (stand_ins) dress_stand_ins(*script, scope);
  }
  script->timeline = {.id = std::move(id),
                      .file = file_,
                      .stage = {project_.width, project_.height},
                      .background = transparent,
                      .pixel_art = project_.pixel_art,
                      .skippable = source.skippable,
                      .skip_hint = source.skip_hint,
                      .language = translate_.language(),
                      .hint_text = translate_.skip_hint(),
                      .sequences = assets_.sequences,
                      .markup_fonts = take_markup_fonts()};
  for (Sequence& sequence : script->timeline.sequences) sequence.stream = false;
  return script;
}

std::shared_ptr<const Instruction> ScriptResolver::resolve(ScriptStep step, const Script& script) {
  if (step.type == StepType::call) {
    const auto call = std::make_shared<Script>(Script{script.source, script.timeline});
    call->source.steps = {std::move(step)};
    call->stand_ins = script.stand_ins;
    call->backdrop = script.backdrop;
    call->costumes = script.costumes;
    lay_out(*call, {{.step = call->source.steps.data(), .place = "step", .brings = call.get()}});
    return call->is_whole ? std::shared_ptr<const Instruction>(call, call->steps.data()) : nullptr;
  }
  const auto both =
      std::make_shared<std::pair<ScriptStep, Instruction>>(std::move(step), Instruction());
  both->second = instruction_of(both->first, "step");
  return {both, &both->second};
}

std::vector<std::string> ScriptResolver::take_markup_fonts() {
  const std::set<std::string> named = std::exchange(assets_.markup_fonts, {});
  return {named.begin(), named.end()};
}

std::vector<std::string> ScriptResolver::files_in_markup(const ScriptStep& step) {
  std::vector<std::string> files;
  const auto add = [&](const std::string& lid, const std::optional<std::string>& authored) {
    const Markup markup = parse_markup(translate_.text(lid, authored.value_or("")));
    files.insert(files.end(), markup.images.begin(), markup.images.end());
    const std::vector<std::string> fonts = markup.fonts();
    files.insert(files.end(), fonts.begin(), fonts.end());
  };
  if (!step.markup) return files;
  add(step.lid, step.text);
  for (const ChoiceOption& option : step.options) add(option.lid, option.text);
  return files;
}

// Where the scopes before it have left something out.
void ScriptResolver::dress_stand_ins(Script& script, const Scope& scope) {
  if (!script.backdrop && !scope.source->backdrop.empty())
    script.backdrop = assets_.image(scope.source->backdrop, {scope.file, "backdrop"});
  for (const auto& [name, stand_in] : scope.source->actors) {
    const auto worn = script.costumes.find(name);
    if (worn != script.costumes.end() && !worn->second.clips.empty()) continue;
    Costume& costume = script.costumes[name] = {&stand_in};
    for (const auto& [animation, clip] : stand_in.clips) {
      const Place place{scope.file, fmt::format("actors.{}.clips.{}", name, animation)};
      if (const auto sequence = assets_.clip(clip, place)) costume.clips[animation] = *sequence;
    }
  }
}

Instruction ScriptResolver::instruction_of(const ScriptStep& step, const std::string& place) {
  Instruction out{&step, place};
  const Place here{file_, place};
  out.first_once = once_count_;
  for (const ChoiceOption& option : step.options) once_count_ += option.once ? 1 : 0;
  if (step.type == StepType::say || step.type == StepType::choice) out.line = line_of(step, here);
  if (step.type == StepType::token) out.command = command_of(step.token, here / "token");
  if (step.type == StepType::own) {
    out.json = format_json_line(*step.origin.json);
    for (const auto& [name, value] : *step.origin.json->object())
      out.fields.emplace_back(name, value.string() ? *value.string() : format_json_line(value));
  }
  for (std::size_t t = 0; t < step.tracks.size(); ++t) {
    for (std::size_t a = 0; a < step.tracks[t].actions.size(); ++a) {
      out.actions.push_back(instruction_of(step.tracks[t].actions[a],
                                           fmt::format("{}.tracks[{}].actions[{}]", place, t, a)));
    }
  }
  stable_sort_by(out.actions, [](const Instruction& one) { return one.step->start; });
  return out;
}

SpokenLine ScriptResolver::line_of(const ScriptStep& step, const Place& place) {
  SpokenLine line;
  const auto wording = [&](const auto& owner, const Place& where) {
    Wording words = resolve_wording(translate_(owner.lid, owner.text, where / "lid"), step.markup,
                                    where, assets_, diagnostics);
    for (const TextRun& run : words.runs) {
      if (run.icon && std::ranges::count(line.stills, *run.icon) == 0)
        line.stills.push_back(*run.icon);
    }
    return words;
  };
  line.text = wording(step, place);
  line.language = line.text.language;
  for (std::size_t i = 0; i < step.options.size(); ++i) {
    line.options.push_back(wording(step.options[i], place / fmt::format("options[{}]", i)));
    if (line.text.text.empty() && line.options[i].language == translate_.language())
      line.language = translate_.language();
  }
  cast(step, place, line);
  line.voice = assets_.locale.file(step.voice);
  if (!step.voice.empty())
    line.voice_length = assets_.sound(step.voice, place / "voice").value_or(Time());
  return line;
}

void ScriptResolver::cast(const ScriptStep& step, const Place& place, SpokenLine& line) {
  std::string lid = step.speaker_lid;
  const Portrait portrait = portrait_of(step, project_);
  line.role = {.mood = step.mood, .portrait = assets_.locale.file(portrait.path)};
  if (const Character* character = project_.character(step.speaker)) {
    line.role.cast = step.speaker;
    line.role.color = character->color;
    line.speaker = translate_.name(lid.empty() ? character->lid : lid, character->name);
    lid.clear();
  }
  if (line.speaker.empty()) line.speaker = translate_.name(lid, step.speaker);

  if (auto fault = mood_fault(step, project_))
    diagnostics.warnings.push_back((place / "mood").fault(std::move(*fault)));
  if (portrait.path.empty()) return;
  const std::string cast_file = project_file;
  line.portrait = assets_.portrait(portrait.path, portrait.cast_place.empty()
                                                      ? place / "portrait"
                                                      : Place{cast_file, portrait.cast_place});
  if (!line.portrait) return;
  line.portrait_size = assets_.sequences[*line.portrait].size;
  line.stills.push_back(*line.portrait);
}

std::shared_ptr<const Command> ScriptResolver::command_of(const std::string& token,
                                                          const Place& place) {
  auto command = resolve_token(token, project_, place, diagnostics);
  if (!command) return nullptr;
  if (SoundSpec* sound = command->sound()) {
    assets_.sound(sound->src, place);
    sound->set_file(assets_.locale.file(sound->src));
  }
  return std::make_shared<const Command>(std::move(*command));
}

}  // namespace flipbook::core
