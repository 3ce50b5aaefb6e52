#pragma once

#include "player/audio/mailbox.hpp"

namespace flipbook::core {

// Plays what is posted on whichever device is the default, until `mailbox` is closed.
void play_on_device(Mailbox& mailbox, int rate, Executor& executor);

}  // namespace flipbook::core
