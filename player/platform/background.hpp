#pragma once

namespace flipbook::core {

// Asks the system not to interrupt the game's thread when the calling thread wakes up.
void run_in_background();

}  // namespace flipbook::core
