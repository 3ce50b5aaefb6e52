#include "player/audio/sound_stream.hpp"

#include <algorithm>
#include <utility>

namespace flipbook::core {

const SoundStream::Slot* SoundStream::find(std::int64_t index) const {
  const auto found = std::ranges::find(slots_, index, &Slot::index);
  return found == slots_.end() ? nullptr : &*found;
}

std::optional<std::int64_t> SoundStream::first_lacking(const Chunks& chunks) const {
  for (const std::int64_t index : chunks.all()) {
    if (!find(index)) return index;
  }
  return std::nullopt;
}

bool SoundStream::want(const Chunks& chunks) {
  const std::scoped_lock lock(mutex_);
  wanted_ = chunks;
  return !first_lacking(chunks);
}

bool SoundStream::has(const Chunks& chunks) const {
  const std::scoped_lock lock(mutex_);
  return !first_lacking(chunks);
}

bool SoundStream::decode() {
  const std::scoped_lock one_decoder(decoding_);
  std::unique_lock lock(mutex_);
  const auto index = first_lacking(wanted_);
  if (!index) return false;
  lock.unlock();
  const Status status = read_chunk(*index);
  lock.lock();
  if (!status) {
    failed_ = true;
    failure_ = status.error();
  }
  const auto spare =
      std::ranges::find_if(slots_, [&](const Slot& slot) { return !wanted_.contains(slot.index); });
  if (spare != slots_.end()) {
    spare->index = *index;
    spare->stereo.swap(decoded_);
    std::rotate(spare, spare + 1, slots_.end());
  }
  return true;
}

Status SoundStream::read_chunk(std::int64_t index) {
  decoded_.assign(2 * chunk_frames, 0);
  if (failed_) return {};
  if (!decoder_) {
    auto opened = Decoder::open(*sound_->files, sound_->path, sound_->index);
    if (!opened) return opened.error();
    decoder_.emplace(std::move(*opened));
  }
  const auto count = decoder_->read(index * chunk_frames, decoded_);
  return count ? Status() : count.error();
}

void SoundStream::copy(std::int64_t first, std::span<float> stereo) const {
  const std::scoped_lock lock(mutex_);
  if (const Slot* slot = find(first / chunk_frames)) {
    std::copy_n(&slot->stereo[2 * (first % chunk_frames)], stereo.size(), stereo.begin());
  } else {
    std::ranges::fill(stereo, 0.0F);
  }
}

std::optional<Error> SoundStream::take_failure() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(failure_, std::nullopt);
}

void SoundStream::decode_ahead(Executor& executor) {
  if (queued_.exchange(true)) return;
  executor.repeat(Lane::sound, [stream = shared_from_this(), &executor] {
    stream->queued_ = false;
    if (stream->decode()) stream->decode_ahead(executor);
    return false;
  });
}

}  // namespace flipbook::core
