
#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "tools/render/run.hpp"

namespace flipbook::core {
namespace {

Result<ScriptedInput> parse_input(std::string_view text) {
  const auto wrong = [&](std::string_view why) {
    return usage_error(fmt::format("in \"{}\", {}", text, why));
  };
  // Both times may have a colon of their own, as in 0:01.5:seek=0:03.
  const std::size_t equals = text.find('=');
  const std::size_t colon = text.rfind(':', equals);
  if (colon == std::string_view::npos) return wrong("the time is missing; write it like 2s:skip");
  const auto at = parse_time(trim(text.substr(0, colon)));
  if (!at) return wrong(at.error().message);

  const std::vector<std::string> names{"skip",   "press", "release", "advance",
                                       "choose", "seek",  "stop"};
  const std::string name = to_lower(trim(text.substr(0, equals).substr(colon + 1)));
  const auto known = std::ranges::find(names, name);
  if (known == names.end()) {
    const std::string advice = did_you_mean(name, names);
    return wrong(fmt::format(
        "\"{}\" is not an input{}", name,
        advice.empty() ? "; use skip, press, release, advance, choose=N, seek=T or stop" : advice));
  }
  ScriptedInput input{*at, static_cast<ScriptedInput::Kind>(known - names.begin())};
  const std::string_view value =
      equals == std::string_view::npos ? "" : trim(text.substr(equals + 1));
  if (input.kind == ScriptedInput::Kind::seek) {
    const auto to = parse_time(value);
    if (!to)
      return wrong(value.empty() ? "seek needs a time, as in seek=1.5s" : to.error().message);
    input.seek_to = *to;
  } else if (input.kind == ScriptedInput::Kind::choose) {
    const auto number = parse_whole(value, 1, 1000);
    if (!number) return wrong("choose needs a number from 1, as in choose=2");
    input.choice = *number;
  } else if (equals != std::string_view::npos) {
    return wrong(name + " takes no value");
  }
  return input;
}

}  // namespace

Result<std::vector<ScriptedInput>> parse_inputs(std::string_view text) {
  std::vector<ScriptedInput> inputs;
  for (const std::string_view item : split_fields(text, ',')) {
    if (trim(item).empty()) continue;
    const auto input = parse_input(trim(item));
    if (!input) return input.error();
    inputs.push_back(*input);
  }
  return inputs;
}

}  // namespace flipbook::core
