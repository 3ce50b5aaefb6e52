#include "player/timeline/event.hpp"

#include <array>

namespace flipbook::core {

const char* name_of(EventKind kind) {
  constexpr std::array names{"duck",        "unduck", "start",   "token",    "hold",
                             "end",         "error",  "warning", "reloaded", "lock",
                             "unlock",      "say",    "choice",  "chosen",   "dialog",
                             "closeDialog", "spawn",  "despawn", "ready"};
  return names[static_cast<int>(kind)];
}

const char* name_of(EndReason reason) {
  constexpr std::array names{"finished", "skipped", "rewound", "stopped", "failed"};
  return names[static_cast<int>(reason)];
}

}  // namespace flipbook::core
