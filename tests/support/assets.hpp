// Small clips and sounds whose content says where it came from.
#pragma once

#include <functional>
#include <string>

#include "formats/image/image.hpp"

namespace flipbook::test {

// Takes a file of a project: MemoryFiles::put or TempDir::write.
using PutFile = std::function<void(const std::string& path, std::string_view content)>;

// An opaque PNG whose red and green are the low and high bytes of `number`. Blue is a pattern.
std::string numbered_png(int number, core::Size size);
int frame_number(const std::uint8_t* rgba);

// clips/<id>/ with frames numbered from 0. `fields` are more of clip.json, as in R"("fps": 10)".
void put_numbered_clip(const PutFile& put, const std::string& id, int frames, core::Size size,
                       const std::string& fields);

// 48 kHz, 16-bit mono, in which every sample is `level`.
std::string steady_wav(int milliseconds, std::int16_t level);

core::Image read_png(const std::string& file);

}  // namespace flipbook::test
