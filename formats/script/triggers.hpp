// triggers.json: what starts each cutscene. Fields are documented in docs/cutscenes.md.
#pragma once

#include "formats/base/json.hpp"
#include "formats/base/time.hpp"
#include "formats/expression.hpp"

namespace flipbook::core {

inline constexpr const char* triggers_file = "triggers.json";

struct Trigger {
  enum class On { zone_enter, first_visit, flag_set, event };

  std::string cutscene;
  On on = On::event;
  std::string room;          // empty for any
  std::vector<double> zone;  // x, y, width and height
  std::string flag;
  std::string name;  // of the event
  Expression when;
  bool repeat = false;
  Time cooldown{};  // from the cutscene's end; 0 for none
  Origin origin;

  bool operator==(const Trigger&) const = default;
};

// The file is a list, or an object with the list under "triggers". None when there is no file;
// nothing when it has errors.
std::optional<std::vector<Trigger>> read_triggers(const FileSource& files,
                                                  Diagnostics& diagnostics);

}  // namespace flipbook::core
