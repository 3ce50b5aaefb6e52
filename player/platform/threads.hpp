// What the executor asks of the system.
#pragma once

namespace flipbook::core {

bool can_start_threads();
int core_count();  // that this process may use

// Asks the system not to interrupt the game's thread when the calling thread wakes up. A refusal
// only costs latency.
void run_in_background();

}  // namespace flipbook::core
