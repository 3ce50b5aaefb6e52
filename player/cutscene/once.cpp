#include "player/cutscene/once.hpp"

#include <algorithm>

#include "formats/base/names.hpp"
#include "player/cutscene/likeness.hpp"

namespace flipbook::core {
namespace {

// What makes two options the same one. Each thing that their places share adds 1.
constexpr int same_lid = 20, same_text = 10, reworded = 5, best_likeness = same_lid + same_text + 4;
constexpr double mended_similarity = 0.8;

// The text comes first, since a lid may be added later.
std::uint32_t print_of(const std::optional<std::string>& text, const std::string& lid) {
  return static_cast<std::uint32_t>(fingerprint_of(text.value_or(lid)));
}

OnceOption once_option_of(const ScriptStep& choice, const ChoiceOption& option) {
  OnceOption once{option.lid, option.text.value_or(""), print_of(choice.text, choice.lid)};
  for (const ChoiceOption& other : choice.options) once.among += print_of(other.text, other.lid);
  if (std::ranges::count(choice.options, option.go_to, &ChoiceOption::go_to) == 1)
    once.go_to = option.go_to;
  return once;
}

int places_shared(const OnceOption& a, const OnceOption& b) {
  return (a.prompt == b.prompt) + (a.among == b.among) + (a.under == b.under) +
         (a.go_to == b.go_to);
}

bool is_unchanged(const OnceOption& a, const OnceOption& b) {
  return places_shared(a, b) == 4 && a.lid == b.lid && a.text == b.text;
}

// 0 for two different options. Texts are weighed only when `least` asks for no more than that.
double likeness(const OnceOption& a, const OnceOption& b, int least) {
  const int words = (!a.lid.empty() && a.lid == b.lid ? same_lid : 0) +
                    (!a.text.empty() && a.text == b.text ? same_text : 0);
  if (words > 0) return words + places_shared(a, b);
  if (least >= same_text || a.go_to != b.go_to || (!a.lid.empty() && !b.lid.empty())) return 0;
  if (reworded + places_shared(a, b) < least) return 0;
  const double alike = a.text.empty() ? 0 : similarity(a.text, b.text);
  const bool is_same = (!a.go_to.empty() && a.under == b.under) || alike >= mended_similarity ||
                       is_typo_of(a.text, b.text);
  return is_same ? reworded + places_shared(a, b) + alike / 2 : 0;
}

}  // namespace

OnceOptions once_options_of(const Cutscene& cutscene) {
  OnceOptions all;
  std::uint32_t under = 0;
  for_each_step(cutscene, [&](const ScriptStep& step, const std::string& /*place*/) {
    if (step.type == StepType::label) under = print_of(std::nullopt, step.name);
    for (const ChoiceOption& option : step.options) {
      if (option.once) all.emplace_back(once_option_of(step, option)).under = under;
    }
  });
  return all;
}

void bring_up_to_date(OnceOptions& remembered, const OnceOptions& in_file) {
  if (std::ranges::mismatch(in_file, remembered, is_unchanged).in1 == in_file.end()) return;
  OnceOptions now = in_file;
  std::vector<bool> paired(now.size());
  // The surest pairs first.
  for (int least = best_likeness; least >= reworded; --least) {
    std::erase_if(remembered, [&](const OnceOption& old) {
      std::size_t best = 0;
      double most = 0;
      for (std::size_t i = 0; i < now.size(); ++i) {
        const double score = paired[i] ? 0 : likeness(old, now[i], least);
        if (score > most) best = i;
        most = std::max(most, score);
      }
      if (most < least) return false;
      paired[best] = true;
      now[best].taken = old.taken;
      return true;
    });
  }
  for (const OnceOption& gone : remembered) {
    if (gone.taken) now.push_back(gone);
  }
  remembered = std::move(now);
}

OnceOption& find_or_add(OnceOptions& remembered, const ScriptStep& choice,
                        const ChoiceOption& option) {
  const OnceOption wanted = once_option_of(choice, option);
  for (OnceOption& known : remembered) {
    if (known.prompt == wanted.prompt && likeness(known, wanted, same_text) > 0) return known;
  }
  return remembered.emplace_back(wanted);
}

}  // namespace flipbook::core
