// miniaudio 0.11.22 leaks a connection to PulseAudio, with its descriptors, each time that it fails
// to reach the server or to open a device there. A game with no device tries again and again.
#pragma once

namespace flipbook::core {

// Whether miniaudio would reach it.
bool pulse_server_answers();

// Frees a main loop and its context. Either may be null.
void close_pulse_connection(void* loop, void* context);

}  // namespace flipbook::core
