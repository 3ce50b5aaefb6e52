#include "tools/check/story_survey.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/markup.hpp"
#include "formats/script/triggers.hpp"
#include "player/timeline/command.hpp"
#include "tools/translation/sub_folders.hpp"

namespace flipbook::core {
namespace {

// Their fields have the author's names, which may be "when" or "flag".
constexpr std::string_view free_form_fields[] = {"markers", "marks",  "speeds", "actors",
                                                 "params",  "values", "flags"};

std::optional<FlagValue> flag_value_of(const Json& json) {
  if (json.boolean()) return *json.boolean();
  if (json.number()) return *json.number();
  return json.string() ? std::optional<FlagValue>(*json.string()) : std::nullopt;
}

class Surveyor {
 public:
  explicit Surveyor(Project project = {}) : project_(std::move(project)) {}

  void read(const Json& document, const std::string& file) {
    file_ = file;
    if (!file.starts_with("tests/")) return visit(document, "", /*is_markup=*/false);
    for (const auto& [flag, value] : document["flags"].fields()) set(flag, flag_value_of(value));
    const std::string target = document["target"].text();
    survey_.started.insert({cutscene_file(file_stem(target)), scene_file(file_stem(target))});
  }

  StorySurvey finish() {
    for (auto& [name, reading] : placeholders_) {
      if (!scene_values_.contains(name)) survey_.flags[name].reads.push_back(std::move(reading));
    }
    return std::move(survey_);
  }

 private:
  static std::string within(const std::string& place, std::string_view field) {
    return fmt::format("{}{}{}", place, place.empty() ? "" : ".", field);
  }

  FlagUse& use(const std::string& flag) {
    FlagUse& found = survey_.flags[flag];
    found.is_named_as_flag = true;
    return found;
  }

  void note_value(const std::string& flag, const FlagValue& value) {
    if (const auto* text = std::get_if<std::string>(&value)) use(flag).texts.insert(*text);
    use(flag).is_reckoned_with |= std::holds_alternative<double>(value);
  }

  void set(const std::string& flag, ValueKind kind) {
    use(flag).set_to.insert(kind);
    use(flag).set_in.emplace(without_locale(file_));
  }

  void set(const std::string& flag, const std::optional<FlagValue>& value) {
    set(flag, value ? static_cast<ValueKind>(value->index()) : ValueKind::unknown);
    if (value) note_value(flag, *value);
  }

  void visit(const Json& json, const std::string& place, bool is_markup) {
    for (int i = 0; const Json& item : json.items())
      visit(item, fmt::format("{}[{}]", place, i++), is_markup);
    if (!json.object()) return;
    is_markup = is_markup || json["markup"] == Json(true);
    note_flags(json, place);
    note_links(json);
    if (is_markup) note_placeholders(json["text"].text(), place);
    for (const auto& entry : json["values"].fields()) scene_values_.insert(entry.first);
    for (const auto& [key, value] : json.fields()) {
      const bool is_ours = !key.starts_with("x-") && std::ranges::count(free_form_fields, key) == 0;
      if (is_ours && (value.array() || value.object())) visit(value, within(place, key), is_markup);
    }
  }

  void note_flags(const Json& json, const std::string& place) {
    note_expression(json, "when", place, "");
    if (const std::string* asked = json["if"].string())
      use(*asked).reads.push_back({file_, within(place, "if")});
    const std::string* flag = json["flag"].string();
    if (!flag) return;
    if (json["type"] == Json("set")) {
      if (!note_expression(json, "to", place, *flag)) set(*flag, ValueKind::unknown);
    } else if (json["type"] == Json("if") || file_ == triggers_file) {
      use(*flag).reads.push_back({file_, within(place, "flag")});
      if (const auto wanted = flag_value_of(json["equals"])) note_value(*flag, *wanted);
    } else {
      set(*flag, ValueKind::unknown);  // for all that is known of the game's own steps
    }
  }

  bool note_expression(const Json& owner, const char* field, const std::string& owner_place,
                       const std::string& into) {
    const Json& json = owner[field];
    // A number may be the `when` of one of the game's own steps, which is the game's to read.
    if (!flag_value_of(json) || (json.number() && into.empty())) return false;
    auto parsed = parse_expression(json.string() ? *json.string() : format_json_line(json));
    if (!parsed) return false;
    const std::string place = within(owner_place, field);
    for (const Expression::Node& node : parsed->nodes) {
      if (node.op == Expression::Op::flag) use(node.name()).reads.push_back({file_, place});
      if (node.op < Expression::Op::equal) continue;
      note_operand(node, parsed->nodes[node.left], parsed->nodes[node.right]);
      note_operand(node, parsed->nodes[node.right], parsed->nodes[node.left]);
    }
    if (const Expression::Node& root = parsed->nodes.back(); !into.empty()) {
      set(into, kinds_of(*parsed, [](const std::string&) { return ValueKind::unknown; }).back());
      if (root.op == Expression::Op::literal) note_value(into, root.value);
    }
    survey_.expressions[file_].push_back({place, std::move(*parsed), into});
    return true;
  }

  void note_operand(const Expression::Node& node, const Expression::Node& operand,
                    const Expression::Node& other) {
    using Op = Expression::Op;
    if (operand.op != Op::flag) return;
    if (other.op == Op::literal) return note_value(operand.name(), other.value);
    use(operand.name()).is_reckoned_with |= node.op > Op::unequal && node.op != Op::add;
  }

  void note_placeholders(const std::string& text, const std::string& place) {
    if (text.find('{') == std::string::npos) return;
    const Markup markup = parse_markup(text);
    std::set<std::string_view> names;
    for (const auto& placeholder : markup.placeholders) names.insert(markup.name(placeholder));
    for (const std::string_view name : names)
      placeholders_.emplace_back(name, FlagUse::Read{file_, within(place, "text")});
  }

  void note_links(const Json& json) {
    note_token(json["token"]);
    for (const Json& token : json["onEnd"].items()) note_token(token);
    const std::string caller(without_locale(file_));
    if (const std::string* scene = json["scene"].string())
      survey_.callers[scene_file(*scene)].insert(caller);
    const std::string* id = json["cutscene"].string();
    if (!id) return;
    const std::string named = cutscene_file(*id);
    if (file_ == triggers_file) survey_.started.insert(named);
    if (json["type"] != Json("call")) return;
    survey_.callers[named].insert(caller);
    survey_.callees[caller].insert(named);
  }

  void note_token(const Json& text) {
    const auto command = text.string() ? make_command(*text.string(), project_) : Error();
    if (!command) return;
    if (const auto* setting = std::get_if<SetFlag>(&command->action))
      set(setting->name, setting->value);
    if (const auto* clearing = std::get_if<ClearFlag>(&command->action)) use(clearing->name);
    if (const auto* playing = std::get_if<PlayCutscene>(&command->action))
      survey_.started.insert(cutscene_file(playing->id));
    if (const auto* showing = std::get_if<PlayScene>(&command->action))
      survey_.started.insert(scene_file(showing->id));

    const Token& token = command->token;
    const auto* verb = find_verb(project_, token.verb);
    for (std::size_t i = 0; verb && i < verb->second.args.size(); ++i) {
      const VerbArgument& declared = verb->second.args[i];
      std::string given = i < token.args.size() ? token.args[i] : "";
      for (const auto& [name, value] : token.named) {
        if (equal_ignoring_case(name, declared.name)) given = value;
      }
      if (declared.type == ArgumentType::flag && !given.empty()) set(given, ValueKind::unknown);
      if (declared.type == ArgumentType::cutscene) survey_.started.insert(cutscene_file(given));
      if (declared.type == ArgumentType::scene) survey_.started.insert(scene_file(given));
    }
  }

  Project project_;
  StorySurvey survey_;
  std::string file_;
  Named<FlagUse::Read> placeholders_;
  std::set<std::string> scene_values_;  // which fill placeholders too
};

std::set<std::string> story_files(const CheckOptions& options) {
  std::vector<std::string> folders{"tests"}, locales = list_locales(*options.files);
  locales.emplace_back();
  std::set<std::string> paths{triggers_file};
  for (const std::string& locale : locales) {
    for (const char* home : {"scenes", "cutscenes"}) {
      folders.push_back(path_in_locale(locale, home));
      const auto below = search_sub_folders(*options.files, folders.back(), options.is_link);
      paths.insert(below->scripts.begin(), below->scripts.end());
    }
  }
  for (const std::string& folder : folders) {
    for (const std::string& id : list_stems(*options.files, folder, ".json"))
      paths.insert(fmt::format("{}/{}.json", folder, id));
  }
  for (const Target& target : options.targets) {
    if (target.kind != Target::Kind::clip) paths.insert(target.path);
  }
  return paths;
}

std::set<std::string> reached_by(const std::map<std::string, std::set<std::string>>& links,
                                 const std::string& file) {
  std::set<std::string> reached;
  for (std::vector open{std::string(without_locale(file))}; !open.empty();) {
    const auto found = links.find(open.back());
    open.pop_back();
    if (found == links.end()) continue;
    for (const std::string& next : found->second) {
      if (reached.insert(next).second) open.push_back(next);
    }
  }
  return reached;
}

}  // namespace

const FlagUse& StorySurvey::use_of(std::string_view flag) const {
  static const FlagUse none;
  const auto found = flags.find(flag);
  return found == flags.end() ? none : found->second;
}

std::set<std::string> StorySurvey::all_callers(const std::string& file) const {
  return reached_by(callers, file);
}

std::set<std::string> StorySurvey::all_callees(const std::string& file) const {
  return reached_by(callees, file);
}

bool StorySurvey::takes_flags_from_callers(const std::string& file,
                                           std::set<std::string> brings) const {
  const std::set<std::string> above = all_callers(file);
  if (above.empty() || started.contains(std::string(without_locale(file)))) return false;
  brings.emplace(without_locale(file));
  return std::ranges::any_of(flags, [&](const auto& entry) {
    const FlagUse& use = entry.second;
    return std::ranges::any_of(use.set_in, [&](auto& setter) { return above.contains(setter); }) &&
           std::ranges::any_of(use.reads, [&](auto& read) {
             return brings.contains(std::string(without_locale(read.file)));
           });
  });
}

std::shared_ptr<const StorySurvey> survey_story(const CheckOptions& options) {
  const FileSource& files = *options.files;
  return files.once("", [&] {
    Diagnostics ignored;
    Surveyor surveyor(read_project(files, ignored).value_or(Project()));
    for (const std::string& path : story_files(options)) {
      if (const auto json = read_json(files, path)) surveyor.read(*json, path);
    }
    return surveyor.finish();
  });
}

std::vector<WrittenExpression> expressions_of(const Json& document) {
  Surveyor surveyor;
  surveyor.read(document, "");
  return surveyor.finish().expressions[""];
}

std::vector<ValueKind> kinds_of(const Expression& expression,
                                const std::function<ValueKind(const std::string&)>& kind_of_flag) {
  using Op = Expression::Op;
  std::vector<ValueKind> kinds;
  kinds.reserve(expression.nodes.size());
  const auto kind_of = [&](const Expression::Node& node) {
    if (node.op == Op::literal) return static_cast<ValueKind>(node.value.index());
    if (node.op == Op::flag) return kind_of_flag(node.name());
    if (node.op >= Op::logical_not && node.op <= Op::greater) return ValueKind::truth;
    if (node.op != Op::add) return ValueKind::number;
    return std::max(std::min(kinds[node.left], kinds[node.right]), ValueKind::number);
  };
  for (const Expression::Node& node : expression.nodes) kinds.push_back(kind_of(node));
  return kinds;
}

}  // namespace flipbook::core
