// Usage: bench_preload PACK TARGET THREADS
// Prints the milliseconds from playing TARGET to its start, and the bytes of frames that it then
// holds. It is the peer in scripts/bench-web.
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <thread>

#include <flipbook/flipbook.hpp>

int main(int argc, char** argv) try {
  using namespace std::chrono_literals;
  if (argc != 4) throw std::runtime_error("Usage: bench_preload PACK TARGET THREADS");
  const int threads = std::stoi(argv[3]);
  flipbook::Player player({.root = argv[1], .threads = threads, .audio = flipbook::Audio::off});
  const auto start = std::chrono::steady_clock::now();
  player.play(argv[2]);
  while (player.state().phase == flipbook::Phase::loading) {
    if (threads > 0) std::this_thread::sleep_for(1ms);
    player.update(0s);
  }
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  if (player.state().phase != flipbook::Phase::playing) throw std::runtime_error("it did not load");
  std::printf("%.1f %llu\n", taken.count(),
              static_cast<unsigned long long>(player.state().frame_bytes));
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
