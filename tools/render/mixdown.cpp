#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "formats/write/save.hpp"
#include "system/files.hpp"
#include "tools/render/render.hpp"

namespace flipbook::core {
namespace {

constexpr int mix_rate = 48'000;
constexpr Time longest_wav = std::chrono::hours(6);  // the format's sizes are 32 bits

void put(std::string& bytes, std::int64_t number, int count) {
  for (int i = 0; i < count; ++i) bytes += static_cast<char>(number >> 8 * i);
}

// Of 16-bit stereo.
std::string wav_header(std::int64_t frames) {
  constexpr std::int64_t frame_bytes = 4, whole_numbers = 1;
  std::string header = "RIFF";
  put(header, 36 + frame_bytes * frames, 4);
  header += "WAVEfmt ";
  put(header, 16, 4);
  put(header, whole_numbers, 2);
  put(header, 2, 2);
  put(header, mix_rate, 4);
  put(header, frame_bytes * mix_rate, 4);
  put(header, frame_bytes, 2);
  put(header, 16, 2);
  header += "data";
  put(header, frame_bytes * frames, 4);
  return header;
}

// 32768, not 32767, so that 16-bit sources come out as they went in.
std::int64_t to_pcm(float sample) {
  return std::llround(std::clamp(sample * 32768.0, -32768.0, 32767.0));
}

}  // namespace

Status write_mix(Run& run, Time length, const RenderOptions& options) {
  const std::string name = options.output.string();
  if (length > longest_wav)
    return Error{ErrorCode::limit, name, "", "a WAV file is limited to 6 hours; use --until"};
  return replace_file(options.output, [&](const fs::path& draft) -> Status {
    const FrameRate samples{mix_rate, 1};
    const std::int64_t total = samples.index_at(length - Time(1)) + 1;
    std::error_code failure;
    OpenFile file = create_file(draft, IfPresent::fail, failure);
    const auto write = [&](const std::string& bytes) {
      if (std::fwrite(bytes.data(), bytes.size(), 1, file.get()) != 1)
        failure = last_system_error();
    };
    if (file) write(wav_header(total));
    std::vector<float> mix;
    std::string pcm;
    for (std::int64_t done = 0; !failure && done < total;) {
      const std::int64_t count = std::min<std::int64_t>(mix_rate / 10, total - done);
      done += count;
      run.advance_to(std::min(samples.start_of(done), length));
      mix.resize(2 * count);
      run.pull_audio(mix);
      pcm.clear();
      for (const float sample : mix) put(pcm, to_pcm(sample), 2);
      write(pcm);
      if (Status going = options.step(done, total); !going) return going;
    }
    if (!failure && std::fclose(file.release()) != 0) failure = last_system_error();
    return failure ? system_failure(name, "write it", failure) : Status();
  });
}

}  // namespace flipbook::core
