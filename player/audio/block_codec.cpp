// The samples of a WAV, an AIFF or a CAF.
#include <algorithm>
#include <utility>

#include "formats/base/edition.hpp"
#include "player/audio/block_decoders.hpp"
#include "player/audio/decoder.hpp"

namespace flipbook::core {
namespace {

BlockDecoder decoder_for(const SampleLayout& layout) {
  if (plays_only_packs) return plain_decoder(layout);
  switch (layout.coding) {
    case Coding::ima_adpcm:
      return ima_decoder(layout);
    case Coding::apple_ima:
      return apple_ima_decoder(layout);
    case Coding::microsoft_adpcm:
      return microsoft_adpcm_decoder(layout);
    case Coding::alac:
      return alac_decoder(layout);
    case Coding::gsm:
    case Coding::microsoft_gsm:
      return gsm_decoder(layout);
    case Coding::g721:
      return g721_decoder();
    case Coding::dwvw:
      return dwvw_decoder(layout);
    default:
      return plain_decoder(layout);
  }
}

class BlockCodec final : public SoundCodec {
 public:
  BlockCodec(FileCursor& file, SampleLayout layout) : file_(file), layout_(std::move(layout)) {
    rate = layout_.rate;
    speakers = layout_.speakers;
    if (layout_.is_plain()) {
      layout_.block_frames = std::max(1, 4096 / layout_.channels);
      layout_.block_bytes *= layout_.block_frames;
    }
    start_at(0);
  }

  std::optional<std::int64_t> measure() override { return layout_.frames; }

  std::optional<std::int64_t> read(std::int64_t first, float* into, std::int64_t frames) override {
    if (first >= layout_.frames) return 0;
    if (first < window_first_ || (layout_.blocks_stand_alone() && first >= window_end()))
      start_at(layout_.blocks_stand_alone() ? first / layout_.block_frames : 0);
    while (first >= window_end()) {
      if (!decode_block()) return std::nullopt;
    }
    frames = std::min({frames, window_end() - first, layout_.frames - first});
    std::copy_n(window_.begin() + (first - window_first_) * layout_.channels,
                frames * layout_.channels, into);
    return frames;
  }

 private:
  std::int64_t window_end() const { return window_first_ + std::ssize(window_) / layout_.channels; }

  void start_at(std::int64_t block) {
    decode_ = decoder_for(layout_);
    next_block_ = block;
    window_.clear();
    window_first_ = block * layout_.block_frames;
  }

  std::int64_t offset_of(std::int64_t block) const {
    const auto& starts = layout_.block_starts;
    if (!starts.empty()) return starts[std::min<std::int64_t>(block, std::ssize(starts) - 1)];
    return std::min(layout_.data.body + block * layout_.block_bytes, layout_.data.end());
  }

  bool decode_block() {
    const std::int64_t done = window_end() - window_first_;
    window_.erase(window_.begin(), window_.begin() + done * layout_.channels);
    window_first_ += done;
    const std::int64_t offset = offset_of(next_block_++);
    const std::string block = file_.bytes_at(offset, offset_of(next_block_) - offset);
    if (file_.failure() || !decode_(block, window_)) return false;
    if (layout_.coding == Coding::dwvw) return !block.empty();  // which has no blocks of its own
    window_.resize(layout_.block_frames * layout_.channels);
    return true;
  }

  FileCursor& file_;
  SampleLayout layout_;
  BlockDecoder decode_;
  std::int64_t next_block_ = 0;
  std::vector<float> window_;  // the frames last decoded
  std::int64_t window_first_ = 0;
};

}  // namespace

std::unique_ptr<SoundCodec> open_blocks(FileCursor& file, SampleLayout layout) {
  return std::make_unique<BlockCodec>(file, std::move(layout));
}

}  // namespace flipbook::core
