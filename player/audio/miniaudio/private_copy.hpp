// Compiles miniaudio into the file that includes this, which first says what more to leave out. All
// its functions are static, so the unused ones cost nothing and a game can have its own miniaudio.
#pragma once

#define MA_API static
#define MA_NO_ENCODING
#define MA_NO_ENGINE
#define MA_NO_FLAC
#define MA_NO_GENERATION
#define MA_NO_NODE_GRAPH
#define MA_NO_RESOURCE_MANAGER
#define MA_NO_WAV
#define MINIAUDIO_IMPLEMENTATION
#include <miniaudio.h>
