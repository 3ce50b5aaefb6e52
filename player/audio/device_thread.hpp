#pragma once

#include "player/audio/mailbox.hpp"

namespace flipbook::core {

// Opens the default device and plays what is posted, until `mailbox` is closed.
void play_on_device(Mailbox& mailbox, int rate);

}  // namespace flipbook::core
