#include "player/cutscene/script.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "player/cutscene/clusters.hpp"

namespace flipbook::core {
namespace {

void number_instructions(std::vector<Instruction>& instructions, Script& script) {
  for (Instruction& instruction : instructions) {
    instruction.index = static_cast<std::uint32_t>(script.by_index.size());
    script.by_index.push_back(&instruction);
    number_instructions(instruction.actions, script);
  }
}

}  // namespace

std::size_t SpokenLine::bytes_revealed(Time read) const {
  const auto count = std::min<std::size_t>(read / time_per_character, cluster_ends.size());
  return count == 0 ? 0 : cluster_ends[count - 1];
}

ScriptResolver::ScriptResolver(const ResolveContext& context, std::string file)
    : file_(std::move(file)),
      project_(context.project),
      language_(context.language.empty() ? project_.language : context.language),
      strings_(read_strings(context.files, language_, diagnostics).value_or(Strings())),
      assets_(context.files, context.sound_length, diagnostics) {}

std::shared_ptr<const Script> ScriptResolver::resolve(Cutscene cutscene, std::string id,
                                                      bool stand_ins) {
  const auto script = std::make_shared<Script>(Script{std::move(cutscene)});
  const Cutscene& source = script->source;
  for (std::uint32_t i = 0; i < source.steps.size(); ++i) {
    const ScriptStep& step = source.steps[i];
    script->steps.push_back(instruction_of(step, fmt::format("steps[{}]", i)));
    if (step.type == StepType::label) script->labels.emplace(step.name, i);
  }
  number_instructions(script->steps, *script);
  if (stand_ins) dress_stand_ins(*script);
  script->timeline = {.id = std::move(id),
                      .file = file_,
                      .stage = {project_.width, project_.height},
                      .background = transparent,
                      .pixel_art = project_.pixel_art,
                      .skippable = source.skippable,
                      .skip_hint = source.skip_hint,
                      .language = language_,
                      .hint_text = translate(skip_hint_lid, "Hold to skip", {file_, ""}),
                      .sequences = assets_.sequences};
  for (Sequence& sequence : script->timeline.sequences) sequence.stream = false;
  return script;
}

std::shared_ptr<const Instruction> ScriptResolver::resolve(ScriptStep step) {
  const auto both =
      std::make_shared<std::pair<ScriptStep, Instruction>>(std::move(step), Instruction());
  both->second = instruction_of(both->first, "step");
  return {both, &both->second};
}

void ScriptResolver::dress_stand_ins(Script& script) {
  script.stand_ins = true;
  if (!script.source.backdrop.empty())
    script.backdrop = assets_.image(script.source.backdrop, {file_, "backdrop"});
  for (const auto& [name, stand_in] : script.source.actors) {
    Costume& costume = script.costumes[name] = {&stand_in};
    for (const auto& [animation, clip] : stand_in.clips) {
      const Place place{file_, fmt::format("actors.{}.clips.{}", name, animation)};
      if (const auto sequence = assets_.clip(clip, place)) costume.clips[animation] = *sequence;
    }
  }
}

Instruction ScriptResolver::instruction_of(const ScriptStep& step, const std::string& place) {
  Instruction out{&step, place};
  const Place here{file_, place};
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
  std::ranges::stable_sort(out.actions, {}, [](const Instruction& one) { return one.step->start; });
  return out;
}

std::string ScriptResolver::translate(const std::string& lid,
                                      const std::optional<std::string>& text, const Place& place) {
  if (const auto found = strings_.find(lid); found != strings_.end()) return found->second;
  if (!text && !lid.empty()) {
    diagnostics.warnings.push_back(place.fault(
        fmt::format(R"("{}" is not in strings/{}.json, and there is no "text")", lid, language_)));
  }
  return text.value_or(lid);
}

SpokenLine ScriptResolver::line_of(const ScriptStep& step, const Place& place) {
  SpokenLine line{translate(step.speaker_lid, step.speaker, place),
                  translate(step.lid, step.text, place / "lid"),
                  strings_.contains(step.lid) ? language_ : project_.language};
  line.cluster_ends = cluster_ends(line.text);
  for (std::size_t i = 0; i < step.options.size(); ++i) {
    line.options.push_back(translate(step.options[i].lid, step.options[i].text,
                                     place / fmt::format("options[{}].lid", i)));
  }
  if (!step.portrait.empty()) line.portrait = assets_.image(step.portrait, place / "portrait");
  if (line.portrait) line.portrait_size = assets_.sequences[*line.portrait].size;
  if (!step.voice.empty()) assets_.sound(step.voice, place / "voice");
  return line;
}

std::shared_ptr<const Command> ScriptResolver::command_of(const std::string& token,
                                                          const Place& place) {
  auto command = make_command(token, project_);
  if (!command) {
    diagnostics.errors.push_back(place.fault(command.error().message));
    return nullptr;
  }
  if (auto warning = undeclared_verb(*command, project_))
    diagnostics.warnings.push_back(place.fault(std::move(*warning)));
  if (const SoundSpec* sound = command->sound()) assets_.sound(sound->src, place);
  return std::make_shared<const Command>(std::move(*command));
}

}  // namespace flipbook::core
