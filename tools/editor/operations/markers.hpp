// Named times. A marker is named by its index in Scene::markers.
#pragma once

#include "tools/editor/operations/timing.hpp"

namespace flipbook::core::editing {

std::size_t add_marker(Scene& scene, Time at);  // "marker1", "marker2" and so on

// Every time that uses it follows. A name that is taken changes nothing, and returns false.
bool rename_marker(Scene& scene, std::size_t index, const std::string& name);

// A source marker moves through its footage.
void move_marker(Scene& scene, std::size_t index, Time to, const Timing& timing);

// The times that used it become plain ones, and stay where they are.
void remove_marker(Scene& scene, std::size_t index, const Timing& timing);

}  // namespace flipbook::core::editing
