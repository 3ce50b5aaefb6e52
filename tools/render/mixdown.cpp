#include <algorithm>
#include <cmath>

#include <sndfile.h>

#include "formats/write/save.hpp"
#include "tools/render/render.hpp"

namespace flipbook::core {
namespace {

constexpr int mix_rate = 48'000;
constexpr Time longest_wav = std::chrono::hours(6);  // the format's sizes are 32 bits

// 32768, not 32767, so that 16-bit sources come out as they went in.
short to_pcm(float sample) {
  return static_cast<short>(std::clamp(std::lround(sample * 32768.0), -32768L, 32767L));
}

}  // namespace

Status write_mix(Run& run, Time length, const RenderOptions& options) {
  const std::string name = options.output.string();
  if (length > longest_wav)
    return Error{ErrorCode::limit, name, "", "a WAV file is limited to 6 hours; use --until"};
  return replace_file(options.output, [&](const std::filesystem::path& draft) -> Status {
    SF_INFO format{
        .samplerate = mix_rate, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    const std::unique_ptr<SNDFILE, decltype(&sf_close)> file(
        sf_open(draft.c_str(), SFM_WRITE, &format), sf_close);
    const auto failure = [&] {
      return Error{ErrorCode::io, name, "",
                   std::string("cannot write it: ") + sf_strerror(file.get())};
    };
    if (!file) return failure();

    const FrameRate samples{mix_rate, 1};
    const std::int64_t total = samples.index_at(length - Time(1)) + 1;
    std::vector<float> mix;
    std::vector<short> pcm;
    for (std::int64_t done = 0; done < total;) {
      const std::int64_t count = std::min<std::int64_t>(mix_rate / 10, total - done);
      done += count;
      run.advance_to(std::min(samples.start_of(done), length));
      mix.resize(2 * count);
      pcm.resize(2 * count);
      run.pull_audio(mix);
      std::ranges::transform(mix, pcm.begin(), to_pcm);
      if (sf_writef_short(file.get(), pcm.data(), count) != count) return failure();
      if (Status going = options.step(done, total); !going) return going;
    }
    return {};
  });
}

}  // namespace flipbook::core
