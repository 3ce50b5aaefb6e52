#include "player/cutscene/likeness.hpp"

#include <algorithm>

#include "formats/base/names.hpp"
#include "formats/base/sort.hpp"

namespace flipbook::core {
namespace {

std::uint32_t folded(std::uint64_t hash) {
  return static_cast<std::uint32_t>(hash ^ (hash >> 32));
}

// A sum over its fields, so that their order does not matter.
std::uint64_t hash_of(const Json& json, bool is_step) {
  std::uint64_t hash = 0;
  if (const Json::Array* items = json.array()) {
    for (const Json& item : *items)
      hash = fingerprint_of(std::to_string(hash) + ',' + std::to_string(hash_of(item, false)));
  } else if (const Json::Object* fields = json.object()) {
    for (const auto& [name, value] : *fields) {
      const bool is_placing =
          is_step && (name == "parallel" || name == "start" || name == "pause" || name == "when");
      if (!is_placing && !name.starts_with("x-"))
        hash += fingerprint_of(std::to_string(hash_of(value, false)) + name);
    }
  } else {
    hash = fingerprint_of(format_json_line(json));
  }
  return hash;
}

std::vector<std::pair<char, char>> sorted_bigrams(std::string_view text) {
  const std::string padded = '\n' + to_lower(text) + '\n';
  std::vector<std::pair<char, char>> bigrams;
  for (std::size_t i = 1; i < padded.size(); ++i) bigrams.emplace_back(padded[i - 1], padded[i]);
  heap_sort(bigrams);
  return bigrams;
}

}  // namespace

std::uint32_t key_of(const Command& command) {
  Token token = command.token;
  token.verb = to_lower(token.verb);
  heap_sort(token.named);
  return folded(fingerprint_of(format_token(token)));
}

std::uint32_t key_of(const ScriptStep& step) {
  if (!step.origin.json) return folded(fingerprint_of(sketch_of(step).type + '/' + step.name));
  if (step.type != StepType::set) return folded(hash_of(*step.origin.json, /*is_step=*/true));
  std::string value = step.value.source;
  std::erase(value, ' ');
  return (folded(fingerprint_of("set/" + step.flag)) & flag_part_of_key) |
         (folded(fingerprint_of(value)) & ~flag_part_of_key);
}

StepSketch sketch_of(const ScriptStep& step) {
  const bool is_own = step.type == StepType::own;
  StepSketch sketch{is_own ? step.own_type : step_type_names()[static_cast<int>(step.type)],
                    step.actor + step.name + step.lid, step.text.value_or("")};
  for (const ChoiceOption& option : step.options)
    sketch.words += '|' + option.text.value_or(option.lid);
  return sketch;
}

double similarity(std::string_view a, std::string_view b) {
  const auto first = sorted_bigrams(a), second = sorted_bigrams(b);
  std::vector<std::pair<char, char>> common;
  std::ranges::set_intersection(first, second, std::back_inserter(common));
  return 2 * static_cast<double>(common.size()) / static_cast<double>(first.size() + second.size());
}

}  // namespace flipbook::core
