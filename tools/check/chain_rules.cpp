// Which scenes lead to which, and the scenes and cutscenes that queue one another in a ring. A skip
// fires the same tokens, so it is no way out.
#include <algorithm>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

constexpr std::size_t most_calls_followed = 256;  // from one cutscene

// One scene on the way through a chain, and how many of its links have been followed.
struct ChainStep {
  std::string file;
  const Links* links = nullptr;
  std::size_t followed = 0;
};

void add_link(Links& links, const std::string& token, std::string place, const Project& project) {
  const auto command = make_command(token, project);
  if (!command) return;
  // A rewind fires no token, so it leads nowhere.
  if (const auto* scene = std::get_if<PlayScene>(&command->action); scene && !scene->rewind_speed) {
    links.next.emplace_back(scene_file(scene->id), std::move(place));
  } else if (const auto* cutscene = std::get_if<PlayCutscene>(&command->action)) {
    links.next.emplace_back(cutscene_file(cutscene->id), std::move(place));
  }
}

// The tokens that reach a scene from those that it nests, at the first track that could bring each.
void add_nested_links(Links& links, const SceneView& view, const Project& project) {
  std::set<const Command*> fired;
  for (const TimedCommand& cue : view.timeline.cues) {
    if (cue.is_certain()) fired.insert(cue.command.get());
  }
  std::set<const Timeline*> seen;
  for (const PlacedTrack& placed : view.tracks) {
    const auto* nest = placed.layer_as<SceneLayer>();
    if (!nest || !seen.insert(nest->clock.scene).second) continue;
    for (const TimedCommand& cue : nest->clock.scene->cues) {
      if (fired.erase(cue.command.get()) > 0)
        add_link(links, cue.command->text, (placed.place / "scene").path, project);
    }
  }
}

// `via` is the place of the outermost call that leads to this cutscene, or "".
void add_script_links(const Inspection& inspection, const Cutscene& cutscene,
                      const std::string& via, std::set<std::string>& called, Links& links) {
  bool is_sure = true;
  std::string doubtful = "?";  // the place of the last step with a `when`, and so of its actions
  for_each_step(cutscene, [&](const ScriptStep& step, const std::string& path) {
    using enum StepType;
    links.takes_time = links.takes_time || (step.type != token && step.type != set);
    is_sure = is_sure &&
              std::ranges::count(std::array{end, go_to, branch, choice, dialog}, step.type) == 0;
    if (!is_sure || path.starts_with(doubtful)) return;
    if (!step.when.empty()) {
      doubtful = path;
    } else if (step.type == token) {
      add_link(links, step.token, via.empty() ? path + ".token" : via, inspection.project);
    } else if (step.type == call && called.size() < most_calls_followed &&
               called.insert(step.name).second) {
      if (const auto callee = cutscene_in(inspection, cutscene_file(step.name)))
        add_script_links(inspection, *callee, via.empty() ? path + ".cutscene" : via, called,
                         links);
    }
  });
}

// One that was not asked about is read only for its links.
const Links& links_of(Inspection& inspection, const std::string& file) {
  if (inspection.links.contains(file)) return inspection.links[file];
  Diagnostics ignored;
  if (without_locale(file).starts_with("cutscenes/")) {
    if (const auto cutscene = read_cutscene(inspection.files, file, ignored))
      note_links(inspection, *cutscene, file);
  } else if (const auto scene = read_scene(inspection.files, file, ignored)) {
    const ResolveContext context = inspection.resolve_context();
    const Timeline timeline = resolve_scene(*scene, file, context, ignored);
    note_links(inspection, SceneView(*scene, timeline, context));
  }
  return inspection.links[file];
}

void report_ring(Inspection& inspection, std::span<const ChainStep> ring) {
  constexpr std::size_t most_named = 8;
  std::string names;
  for (const ChainStep& step : ring.first(std::min(ring.size(), most_named)))
    names += fmt::format("{} -> ", file_stem(step.file));
  names += fmt::format("{}{}", ring.size() > most_named ? "... -> " : "", file_stem(ring[0].file));
  const ChainStep& last = ring.back();
  const Place place{last.file, last.links->next[last.followed - 1].second};
  if (std::ranges::any_of(ring, [](const ChainStep& step) { return step.links->takes_time; })) {
    inspection.warning(
        place.fault(fmt::format("the chain {} never ends, even when skipped", names)));
  } else {
    inspection.error(place.fault(fmt::format("the chain {} never ends, and takes no time", names)));
  }
}

}  // namespace

void note_links(Inspection& inspection, const SceneView& view) {
  const Timeline& timeline = view.timeline;
  Links links{.takes_time = timeline.duration > Time::zero() || timeline.end_mode == EndMode::hold};
  for (const PlacedToken& token : tokens_of(view)) {
    if (token.is_conditional || (token.time && view.times(*token.time) > timeline.duration))
      continue;
    add_link(links, token.text, token.place.path, inspection.project);
  }
  add_nested_links(links, view, inspection.project);
  inspection.links[timeline.file] = std::move(links);
}

// Only the tokens before its first jump are sure to fire, and likewise those of what it calls.
void note_links(Inspection& inspection, const Cutscene& cutscene, const std::string& file) {
  Links links{.takes_time = false};
  std::set<std::string> called;
  add_script_links(inspection, cutscene, "", called, links);
  inspection.links[file] = std::move(links);
}

void check_chains(Inspection& inspection) {
  std::vector<std::string> starts;
  starts.reserve(inspection.links.size());
  for (const auto& entry : inspection.links) starts.push_back(entry.first);
  std::map<std::string, std::size_t> entered_at;  // the depth in `path`
  std::vector<ChainStep> path;
  const auto enter = [&](const std::string& file) {
    const auto [entry, is_new] = entered_at.try_emplace(file, path.size());
    if (is_new) return path.push_back({file, &links_of(inspection, file)});
    if (entry->second < path.size() && path[entry->second].file == file)
      report_ring(inspection, std::span(path).subspan(entry->second));
  };
  for (const std::string& start : starts) {
    for (enter(start); !path.empty();) {
      ChainStep& step = path.back();
      if (step.followed < step.links->next.size()) {
        enter(inspection.locale.file(step.links->next[step.followed++].first));
      } else {
        path.pop_back();
      }
    }
  }
}

const std::vector<Nesting>& nestings_of(const Inspection& inspection, const std::string& file) {
  static const std::vector<Nesting> none;
  const FileSource& files = inspection.files;  // which are frozen, and so keep the answer
  const auto all = files.once("", [&] {
    std::map<std::string, std::vector<Nesting>> by_file;
    for (const std::string& id : inspection.locale.stems(files, "scenes", ".json")) {
      const std::string outer = inspection.locale.file(scene_file(id));
      Diagnostics ignored;
      const Scene scene = read_scene(files, outer, ignored).value_or(Scene());
      for (const FoundTrack& found : all_tracks(scene)) {
        if (const auto* nest = std::get_if<SceneTrack>(found.track))
          by_file[inspection.locale.file(scene_file(nest->scene))].push_back(
              {outer, found.place, nest->values});
      }
    }
    return by_file;
  });
  return all->contains(file) ? all->at(file) : none;
}

}  // namespace flipbook::core
