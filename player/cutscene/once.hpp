// What a game remembers of the options that are offered only once.
//
// A number or a single key would not outlast an edit, so it keeps what each such option of a file
// said and where it stood, and pairs those with the file's as it now is. The untaken are kept too,
// lest one be mistaken for a taken one that is like it.
#pragma once

#include <map>

#include "formats/script/cutscene.hpp"

namespace flipbook::core {

struct OnceOption {
  std::string lid, text;
  // Fingerprints: of its choice's words, of all its options', and of the label that it stands
  // under.
  std::uint32_t prompt = 0, among = 0, under = 0;
  std::string go_to;  // none where another option of its choice leads there too
  bool taken = false;
};

using OnceOptions = std::vector<OnceOption>;
using OnceMemory = std::map<std::string, OnceOptions, std::less<>>;  // by cutscene

OnceOptions once_options_of(const Cutscene& cutscene);  // in the order of for_each_step

// Makes `remembered` begin with the file's options. Those that were taken and are gone follow.
void bring_up_to_date(OnceOptions& remembered, const OnceOptions& in_file);

// For an option of a step from code, which is known by its words and its choice's alone.
OnceOption& find_or_add(OnceOptions& remembered, const ScriptStep& choice,
                        const ChoiceOption& option);

}  // namespace flipbook::core
