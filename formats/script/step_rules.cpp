// The rules of a cutscene that span fields.
#include <set>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/script/codecs.hpp"

namespace flipbook::core {
namespace {

void visit_steps(const ScriptStep& step, const std::string& place, const StepVisitor& visit) {
  visit(step, place);
  for (std::size_t t = 0; t < step.tracks.size(); ++t) {
    for (std::size_t a = 0; a < step.tracks[t].actions.size(); ++a) {
      visit_steps(step.tracks[t].actions[a],
                  fmt::format("{}{}tracks[{}].actions[{}]", place, place.empty() ? "" : ".", t, a),
                  visit);
    }
  }
}

class StepRules {
 public:
  StepRules(const Cutscene& cutscene, std::span<const std::string> own_types, Reader& reader)
      : cutscene_(cutscene), types_(step_type_names()), reader_(reader) {
    types_.insert(types_.end(), own_types.begin(), own_types.end());
    types_.insert(types_.end(), cutscene.step_types.begin(), cutscene.step_types.end());
    for (const auto& [name, speed] : default_speeds) speeds_.emplace_back(name);
    for (const auto& [name, speed] : cutscene.speeds) speeds_.push_back(name);
  }

  void collect_labels() {
    for (std::size_t i = 0; i < cutscene_.steps.size(); ++i) {
      const ScriptStep& step = cutscene_.steps[i];
      if (step.type != StepType::label || step.name.empty()) continue;
      if (label_set_.insert(step.name).second) {
        labels_.push_back(step.name);
      } else {
        fault(fmt::format("steps[{}].name", i),
              fmt::format("there is already a label \"{}\"", step.name));
      }
    }
  }

  void check(const ScriptStep& step, const std::string& place) {
    const Reader::Step here(reader_, place);
    if (!step.origin.json) return;
    check_position_in_file(step, place.find("tracks[") != std::string::npos);
    check_label(step.type == StepType::go_to ? "label" : "goto", step.go_to);
    check_label("else", step.otherwise);
    if (step.speed) check_speed("speed", *step.speed);
    for (std::size_t i = 0; i < step.route.size(); ++i) {
      check_speed(fmt::format("route[{}].speed", i), step.route[i].speed);
    }
    if (step.speed && step.duration) advise("speed", "duration is given too, and speed is ignored");
    check_fields(step);
  }

 private:
  void fault(const std::string& field, std::string message) {
    const Reader::Step step(reader_, field);
    reader_.error(std::move(message));
  }

  void advise(const std::string& field, std::string message) {
    const Reader::Step step(reader_, field);
    reader_.warning(std::move(message));
  }

  void check_label(const std::string& field, const std::string& name) {
    if (name.empty() || label_set_.contains(name)) return;
    fault(field, fmt::format("unknown label \"{}\"{}", name, reader_.suggest(name, labels_)));
  }

  void check_speed(const std::string& field, const NumberOrName& speed) {
    const auto* name = std::get_if<std::string>(&speed);
    if (!name || name->empty() || speed_of(cutscene_, speed)) return;
    fault(field, fmt::format("unknown speed \"{}\"{}", *name, reader_.suggest(*name, speeds_)));
  }

  void check_position_in_file(const ScriptStep& step, bool in_timeline) {
    const bool is_call = step.type == StepType::call;
    if (is_call && step.parallel && !in_timeline)
      fault("parallel", "a call cannot run in parallel; it returns before the next step starts");
    if (in_timeline && (step.type == StepType::label || step.type == StepType::sync || is_call)) {
      fault("type", fmt::format("a {} cannot be in a timeline; put it before or after",
                                types_[static_cast<std::size_t>(step.type)]));
    }
    for (const char* field : {"start", "pause"}) {
      if (!in_timeline && step.type != StepType::own && step.origin.json->find(field))
        advise(field, fmt::format("{} has no effect outside a timeline", field));
    }
  }

  void check_own_type(const std::string& type) {
    if (type.empty() || std::ranges::count(types_, type) > 0) return;
    const std::string advice = reader_.suggest(type, types_);
    fault("type",
          fmt::format("unknown step type \"{}\"{}", type,
                      advice.empty() ? "; if it is the game's own, list it in stepTypes" : advice));
  }

  void check_choice(const ScriptStep& step) {
    const Json* listed = step.origin.json->find("options");
    if (listed && listed->array() && step.options.empty())
      fault("options", "a choice needs at least one option");
    for (std::size_t i = 0; i < step.options.size(); ++i) {
      const ChoiceOption& option = step.options[i];
      check_label(fmt::format("options[{}].goto", i), option.go_to);
      if (!option.text && option.lid.empty())
        fault(fmt::format("options[{}]", i), R"(an option needs "text" or "lid")");
    }
    const double* branch = step.skip_branch ? std::get_if<double>(&*step.skip_branch) : nullptr;
    if (step.skip_branch && (!branch || *branch > static_cast<double>(step.options.size()))) {
      fault("skipBranch",
            fmt::format("expected the number of an option, from 1 to {}", step.options.size()));
    }
  }

  void check_fields(const ScriptStep& step) {
    const auto needs = [&](bool has, const char* what) {
      if (!has) reader_.error(fmt::format("this step needs {}", what));
    };
    const int ways =
        step.to.has_value() + !step.path.empty() + step.by.has_value() + !step.follow.empty();
    switch (step.type) {
      case StepType::branch:
        needs(!step.flag.empty() || step.origin.json->find("when"), R"("when" or "flag")");
        return needs(!step.go_to.empty() || !step.otherwise.empty(), R"("goto" or "else")");
      case StepType::set:
        if (trim(step.flag) != step.flag) fault("flag", "a name cannot start or end with a space");
        return;
      case StepType::say:
        return needs(step.text || !step.lid.empty(), R"("text" or "lid")");
      case StepType::choice:
        return check_choice(step);
      case StepType::dialog:
        if (step.skip_branch && std::holds_alternative<std::string>(*step.skip_branch))
          check_label("skipBranch", std::get<std::string>(*step.skip_branch));
        return;
      case StepType::move:
        return needs(ways == 1, R"(either "to" or "path")");
      case StepType::face:
        return needs(step.direction.has_value() != step.to.has_value(),
                     R"(either "direction" or "to")");
      case StepType::camera:
        return needs(ways == 1 || (ways == 0 && step.zoom),
                     R"(one of "to", "path", "by" and "follow", or just "zoom")");
      case StepType::own:
        return check_own_type(step.own_type);
      default:
        return;
    }
  }

  const Cutscene& cutscene_;
  std::vector<std::string> types_, speeds_, labels_;
  std::set<std::string> label_set_;
  Reader& reader_;
};

}  // namespace

void for_each_step(const Cutscene& cutscene, const StepVisitor& visit) {
  for (std::size_t i = 0; i < cutscene.steps.size(); ++i) {
    visit_steps(cutscene.steps[i], fmt::format("steps[{}]", i), visit);
  }
}

bool goes_straight_on(const ScriptStep& step) {
  const auto jumps = [](const ChoiceOption& option) { return !option.go_to.empty(); };
  const auto always_offered = [](const ChoiceOption& option) {
    return option.if_flag.empty() && option.when.empty() && !option.once;
  };
  if (!step.when.empty() && step.type != StepType::branch) return true;
  switch (step.type) {
    case StepType::end:
    case StepType::go_to:
      return false;
    case StepType::branch:
      return step.go_to.empty() || step.otherwise.empty();
    case StepType::choice:
      return step.parallel || !std::ranges::all_of(step.options, jumps) ||
             std::ranges::none_of(step.options, always_offered);
    default:
      return true;
  }
}

void check_steps(const Cutscene& cutscene, std::span<const std::string> own_types, Reader& reader) {
  StepRules rules(cutscene, own_types, reader);
  rules.collect_labels();
  for_each_step(cutscene, std::bind_front(&StepRules::check, &rules));
}

void check_lone_step(const ScriptStep& step, const Cutscene& cutscene,
                     std::span<const std::string> own_types, Reader& reader) {
  StepRules rules(cutscene, own_types, reader);
  visit_steps(step, "", std::bind_front(&StepRules::check, &rules));
}

}  // namespace flipbook::core
