// The part of a long sound that one voice is about to play.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "player/audio/decoder.hpp"
#include "player/audio/sound.hpp"
#include "player/platform/executor.hpp"

namespace flipbook::core {

// Any thread may call any method. Only `decode` reads a file or waits for long.
class SoundStream : public std::enable_shared_from_this<SoundStream> {
 public:
  static constexpr std::int64_t chunk_frames = 16'384;
  static constexpr std::size_t most_chunks = 8;

  // Chunks by their index in the file, the most urgent first.
  struct Chunks {
    std::array<std::int64_t, most_chunks> indexes{};
    std::size_t count = 0;

    std::span<const std::int64_t> all() const { return std::span(indexes).first(count); }
    bool contains(std::int64_t index) const { return std::ranges::count(all(), index) > 0; }
    void add(std::int64_t index) {
      if (count < indexes.size() && !contains(index)) indexes[count++] = index;
    }
  };

  explicit SoundStream(std::shared_ptr<const Sound> sound) : sound_(std::move(sound)) {}

  // Any other chunk may be dropped. Returns whether all of these are ready.
  bool want(const Chunks& chunks);
  bool has(const Chunks& chunks) const;
  // Decodes the most urgent chunk that is lacking. False when there was none.
  bool decode();
  void decode_ahead(Executor& executor);  // all that is lacking; streams take turns, a chunk each
  // Frames of one chunk; silence when it is not ready.
  void copy(std::int64_t first, std::span<float> stereo) const;

  // After a failure, given once, the stream is silent.
  std::optional<Error> take_failure();

 private:
  struct Slot {
    std::int64_t index = -1;
    std::vector<float> stereo;
  };

  const Slot* find(std::int64_t index) const;
  std::optional<std::int64_t> first_lacking(const Chunks& chunks) const;
  Status read_chunk(std::int64_t index);

  std::shared_ptr<const Sound> sound_;
  std::atomic<bool> queued_ = false;

  std::mutex decoding_;  // guards the next three, and is taken before mutex_
  std::optional<Decoder> decoder_;
  std::vector<float> decoded_;
  bool failed_ = false;

  mutable std::mutex mutex_;
  Chunks wanted_;
  std::array<Slot, most_chunks> slots_;  // the oldest first: the mix may go back a little
  std::optional<Error> failure_;
};

}  // namespace flipbook::core
