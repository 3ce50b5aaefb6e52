// What a whole project does with its flags and its cutscenes. It is read from the JSON, so that a
// file with a slip in it still counts.
#pragma once

#include <map>
#include <set>

#include "formats/expression.hpp"
#include "tools/check/check.hpp"

namespace flipbook::core {

enum class ValueKind { truth, number, text, unknown };  // the first three as in FlagValue

struct FlagUse {
  struct Read {
    std::string file, place;
  };

  std::vector<Read> reads;
  std::set<ValueKind> set_to;     // none when the project never sets it
  std::set<std::string> set_in;   // files
  std::set<std::string> texts;    // that it is set to, or compared with
  bool is_reckoned_with = false;  // as a number
  bool is_named_as_flag = false;  // and not only by placeholders
};

struct WrittenExpression {
  std::string place;
  Expression expression;
  std::string into;  // the flag of a `set`; empty for a condition
};

struct StorySurvey {
  std::map<std::string, FlagUse, std::less<>> flags;
  std::map<std::string, std::vector<WrittenExpression>> expressions;  // by file
  // Files outside locales/, by file. A scene is no callee, but has callers: the cutscenes that play
  // it, and the scenes that nest it.
  std::map<std::string, std::set<std::string>> callers, callees;
  std::set<std::string> started;  // the files that a trigger, a token or a test plays

  const FlagUse& use_of(std::string_view flag) const;  // an empty one, where there is none
  // All that call it, or that it calls, however many calls lie between.
  std::set<std::string> all_callers(const std::string& file) const;
  std::set<std::string> all_callees(const std::string& file) const;
  // Whether only its callers play it, and one of them sets a flag that it reads, or that is read by
  // one of the files that it `brings` in.
  bool takes_flags_from_callers(const std::string& file, std::set<std::string> brings) const;
};

// Of every scene, cutscene, trigger and test, and of the targets. Frozen files keep the answer.
std::shared_ptr<const StorySurvey> survey_story(const CheckOptions& options);
std::vector<WrittenExpression> expressions_of(const Json& document);

// Of each node, as far as it follows from the operators and from `kind_of_flag`.
std::vector<ValueKind> kinds_of(const Expression& expression,
                                const std::function<ValueKind(const std::string&)>& kind_of_flag);

}  // namespace flipbook::core
