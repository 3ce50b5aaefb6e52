#pragma once

#include <cstdint>
#include <list>
#include <unordered_map>
#include <utility>

namespace flipbook::core {

// Values by key. Beyond those of the last picture, it keeps the most recently used, up to a budget.
template <class Value>
class Recent {
 public:
  explicit Recent(std::size_t spare_bytes) : spare_bytes_(spare_bytes) {}

  // `make` returns the value and its cost in bytes. The value stays until the next `begin_picture`.
  template <class Make>
  Value& get(std::uint64_t key, const Make& make) {
    auto found = index_.find(key);
    if (found == index_.end()) {
      auto [value, bytes] = make();
      entries_.push_front({key, std::move(value), bytes, picture_ - 1});
      found = index_.emplace(key, entries_.begin()).first;
      bytes_ += bytes;
    }
    entries_.splice(entries_.begin(), entries_, found->second);
    Entry& entry = entries_.front();
    if (std::exchange(entry.picture, picture_) != picture_) bytes_in_use_ += entry.bytes;
    return entry.value;
  }

  void begin_picture() {
    for (; bytes_ > bytes_in_use_ + spare_bytes_; entries_.pop_back()) {
      bytes_ -= entries_.back().bytes;
      index_.erase(entries_.back().key);
    }
    bytes_in_use_ = 0;
    ++picture_;
  }

  std::size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    std::uint64_t key;
    Value value;
    std::size_t bytes;
    std::uint64_t picture;  // the last that used it
  };

  std::size_t spare_bytes_;
  std::size_t bytes_ = 0;
  std::size_t bytes_in_use_ = 0;
  std::uint64_t picture_ = 1;
  std::list<Entry> entries_;  // most recently used first
  std::unordered_map<std::uint64_t, typename std::list<Entry>::iterator> index_;
};

}  // namespace flipbook::core
