// A pack at the far end of a line that the test works by hand.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include <flipbook/flipbook.hpp>

namespace flipbook::test {

// It forgets all that it may, as soon as it may.
class SlowPack final : public Files {
 public:
  explicit SlowPack(std::string pack) : bytes(std::move(pack)), states_(bytes.size()) {}

  bool is_remote() override { return true; }
  std::optional<std::uint64_t> size(const std::string& path) override {
    return path == "game.fbpack" ? std::optional(bytes.size()) : std::nullopt;
  }
  std::vector<std::string> list(const std::string& /*folder*/) override { return {}; }

  bool has_arrived(const std::string& /*path*/, std::uint64_t offset, std::uint64_t count,
                   bool keep) override {
    const auto part = states_of(offset, count);
    wishes_.push_back(part);
    for (State& state : part) {
      state.kept |= keep;
      state.asked = true;
    }
    return is_broken || std::ranges::all_of(part, &State::here);
  }

  bool read(const std::string& /*path*/, std::uint64_t offset, std::span<std::byte> into) override {
    const bool is_here = std::ranges::all_of(states_of(offset, into.size()), &State::here);
    early_reads += is_here || is_broken ? 0 : 1;
    if (is_here) std::memcpy(into.data(), bytes.data() + offset, into.size());
    return is_here;
  }

  // One round trip, which brings the first `most` bytes of what was asked for since the last.
  void deliver(std::size_t most = SIZE_MAX) {
    for (State& state : states_) state.here &= std::exchange(state.asked, false) || state.kept;
    const std::size_t room = most;
    for (const std::span<State> wish : std::exchange(wishes_, {})) {
      for (State& state : wish) {
        if (state.here || most == 0 || is_broken) continue;
        state.here = state.was_sent = true;
        --most;
      }
    }
    trips += most < room ? 1 : 0;
  }

  std::size_t sent(std::size_t offset = 0, std::size_t count = SIZE_MAX) {
    return std::ranges::count(states_of(offset, count), true, &State::was_sent);
  }

  const std::string bytes;
  bool is_broken = false;
  int early_reads = 0;
  int trips = 0;  // that brought something

 private:
  struct State {
    bool here = false, kept = false, asked = false, was_sent = false;
  };

  std::span<State> states_of(std::size_t offset, std::size_t count) {
    return std::span(states_).subspan(offset, std::min(count, bytes.size() - offset));
  }

  std::vector<State> states_;  // of each byte
  std::vector<std::span<State>> wishes_;
};

}  // namespace flipbook::test
