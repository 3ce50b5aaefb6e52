// Counts the bytes of a player's frames.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "formats/base/geometry.hpp"

namespace flipbook::core {

inline std::uint64_t frame_bytes(Size size) {
  return std::uint64_t{4} * size.width * size.height;
}

class Tally {
 public:
  std::uint64_t now() const { return now_; }
  std::uint64_t peak() const { return peak_; }

 private:
  friend class Charge;
  std::atomic<std::uint64_t> now_ = 0;
  std::atomic<std::uint64_t> peak_ = 0;
};

// Bytes that count towards a tally for as long as this lives.
class Charge {
 public:
  Charge() = default;
  Charge(Tally& tally, std::uint64_t bytes) : tally_(&tally), bytes_(bytes) {
    const std::uint64_t total = tally.now_ += bytes;
    for (auto peak = tally.peak();
         peak < total && !tally.peak_.compare_exchange_weak(peak, total);) {
    }
  }
  Charge(Charge&& other) noexcept { *this = std::move(other); }
  Charge& operator=(Charge&& other) noexcept {
    std::swap(tally_, other.tally_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Charge() {
    if (tally_) tally_->now_ -= bytes_;
  }

  explicit operator bool() const { return tally_ != nullptr; }

 private:
  Tally* tally_ = nullptr;
  std::uint64_t bytes_ = 0;
};

struct Ledger {
  Tally promised;  // what loads have been granted, decoded or not; the budget is checked against it
  Tally resident;
};

}  // namespace flipbook::core
