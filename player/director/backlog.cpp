#include "player/director/backlog.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

std::size_t bytes_of(const SaidLine& line) {
  std::size_t bytes = (line.text ? line.text->size() : 0) + (line.chosen ? line.chosen->size() : 0);
  for (const std::string* field : {&line.cutscene, &line.speaker, &line.speaker_lid, &line.mood,
                                   &line.portrait, &line.voice, &line.lid, &line.chosen_lid})
    bytes += field->size();
  for (const auto& [name, value] : line.named) {
    const auto* text = std::get_if<std::string>(&value);
    bytes += name.size() + (text ? text->size() : sizeof(double));
  }
  return bytes;
}

}  // namespace

ScriptStep SaidLine::step() const {
  ScriptStep step{.type = StepType::say,
                  .text = text,
                  .lid = lid,
                  .speaker = speaker,
                  .speaker_lid = speaker_lid,
                  .mood = mood,
                  .portrait = portrait,
                  .voice = voice,
                  .markup = markup};
  step.options.push_back({.text = chosen, .lid = chosen_lid});
  return step;
}

void Backlog::note(const std::string& cutscene, const RunningStep& line,
                   const ChoiceOption* chosen) {
  const ScriptStep& step = line.step();
  // There is one box, so an answer belongs to the last line, unless the game has cleared that.
  if (!chosen || current == 0) {
    lines.push_back({cutscene, step.speaker, step.speaker_lid, step.mood, step.portrait, step.voice,
                     step.lid, "", step.text, std::nullopt, step.markup, line.named});
    ++current;
  }
  if (chosen) {
    lines.back().chosen = chosen->text;
    lines.back().chosen_lid = chosen->lid;
  }
  trim();
}

void Backlog::take_back() {
  lines.resize(lines.size() - std::exchange(current, 0));
}

void Backlog::trim() {
  std::size_t bytes = 0;
  std::uint32_t kept = 0;
  for (; kept < std::min(lines.size(), max_backlog_lines); ++kept) {
    bytes += bytes_of(lines[lines.size() - 1 - kept]);
    if (bytes > max_backlog_bytes && kept > 0) break;
  }
  lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(kept));
  current = std::min(current, kept);
}

std::vector<WordedLine> word_backlog(const Backlog& backlog, const FileSource& files,
                                     const std::string& language, const Flags& flags) {
  std::vector<WordedLine> worded;
  if (backlog.lines.empty()) return worded;
  Diagnostics ignored;  // they were reported as the lines loaded
  const Project project = read_project(files, ignored).value_or(Project());
  // Only their paths are wanted, so no picture or sound is opened.
  ScriptResolver resolver(
      {files, project, language, [](const std::string&, bool, Diagnostics&) { return Sequence(); },
       [](const std::string&) { return Time(); }},
      "");
  const Script none;
  for (const SaidLine& said : backlog.lines) {
    const auto instruction = resolver.resolve(said.step(), none);
    const SpokenLine& line = instruction->line;
    Flags named = said.named;
    keep_named_flags(line, flags, named);
    const Speech speech(line, named);
    if (speech.plain_text.empty() && speech.plain_options[0].empty() && line.voice.empty())
      continue;
    worded.push_back({said.cutscene, line.speaker, line.role, speech.plain_text, line.voice,
                      speech.plain_options[0]});
  }
  return worded;
}

}  // namespace flipbook::core
