#include "ambience.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <random>
#include <vector>

namespace {

constexpr int sample_rate = 22'050;

// Eight seconds of muffled noise that swells twice. The first lap only primes the filter, so that
// the loop has no seam.
std::vector<ALshort> make_wind() {
  std::vector<ALshort> samples(8 * sample_rate);
  double level = 0;
  for (int lap = 0; lap < 2; ++lap) {
    std::minstd_rand random;
    std::uniform_real_distribution noise(-1.0, 1.0);
    for (int i = 0; i < std::ssize(samples); ++i) {
      const double gust = 1 + 0.5 * std::sin(i * std::numbers::pi / (2 * sample_rate));
      level += (noise(random) - level) * 0.04 * gust;
      samples[i] = static_cast<ALshort>(12'000 * level * gust);
    }
  }
  return samples;
}

}  // namespace

Ambience::Ambience() : device_(alcOpenDevice(nullptr)) {
  if (device_) context_ = alcCreateContext(device_, nullptr);
  if (!context_) return;
  alcMakeContextCurrent(context_);
  const std::vector<ALshort> wind = make_wind();
  alGenBuffers(1, &buffer_);
  alBufferData(buffer_, AL_FORMAT_MONO16, wind.data(),
               static_cast<ALsizei>(wind.size() * sizeof wind[0]), sample_rate);
  alGenSources(1, &source_);
  alSourcei(source_, AL_BUFFER, static_cast<ALint>(buffer_));
  alSourcei(source_, AL_LOOPING, AL_TRUE);
  alSourcePlay(source_);
}

Ambience::~Ambience() {
  if (context_) {
    alDeleteSources(1, &source_);
    alDeleteBuffers(1, &buffer_);
    alcMakeContextCurrent(nullptr);
    alcDestroyContext(context_);
  }
  if (device_) alcCloseDevice(device_);
}

void Ambience::update(double seconds) {
  if (!context_) return;
  const float wanted = ducked ? 0.2F : 1;
  const auto most = static_cast<float>(3 * seconds);
  float gain = wanted;
  alGetSourcef(source_, AL_GAIN, &gain);
  if (gain == wanted) return;
  gain = std::clamp(wanted, gain - most, gain + most);
  alSourcef(source_, AL_GAIN, gain);
  if (gain == wanted) std::printf("wind at %.0f%%\n", 100 * gain);
}
