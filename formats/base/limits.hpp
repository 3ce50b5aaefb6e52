// Input past one of these is refused at once, by name.
#pragma once

#include <chrono>
#include <cstdint>

#include "formats/base/time.hpp"

namespace flipbook::core {

inline constexpr std::uint64_t kibibyte = 1024;
inline constexpr std::uint64_t mebibyte = 1024 * kibibyte;
inline constexpr std::uint64_t gibibyte = 1024 * mebibyte;

inline constexpr int format_version = 1;
inline constexpr std::uint64_t max_json_bytes = 16 * mebibyte;
inline constexpr int max_json_depth = 64;
inline constexpr int max_image_side = 16'384;
inline constexpr std::int64_t max_clip_frames = 1'000'000;
inline constexpr Time max_scene_duration = std::chrono::hours(24);
inline constexpr int max_nesting = 16;                   // groups and scenes, one within another
inline constexpr std::size_t max_tracks = 100'000;       // of a scene, with all that it nests
inline constexpr std::size_t max_nested_cues = 100'000;  // that those give it, in all their passes
inline constexpr double max_coordinate = 10'000'000;     // stage pixels, degrees and FX params

inline constexpr std::uint64_t amber_ram_bytes = 1 * gibibyte;
inline constexpr std::uint64_t red_ram_bytes = 3 * gibibyte;  // also the largest default budget

// A streamed clip holds this much in decoded frames, or min_stream_frames where those are larger.
inline constexpr std::uint64_t stream_window_bytes = 128 * mebibyte;
inline constexpr std::uint64_t min_stream_frames = 4;

}  // namespace flipbook::core
