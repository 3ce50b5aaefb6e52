#pragma once

#include <string>

namespace flipbook::core {

// The unique name of PulseAudio's default output, or empty where there is no such server.
std::string pulse_default_sink();

}  // namespace flipbook::core
