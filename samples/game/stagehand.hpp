// Carries the world to a cutscene's stage, and back.
#pragma once

#include <flipbook/flipbook.hpp>

#include "world.hpp"

// Before each update while the hero is free, since a trigger may start a cutscene in any.
void report_world(World& world, flipbook::Player& player);

// After each update of a cutscene, and once more at its unlock.
void copy_stage(const flipbook::Stage& stage, World& world);
