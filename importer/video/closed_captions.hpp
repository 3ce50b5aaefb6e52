// CEA-608 captions: pairs of bytes that type on a screen, from a track of their own or from inside
// the pictures (ATSC A/53).
#pragma once

#include <span>
#include <vector>

#include "formats/clip.hpp"
#include "importer/video/av.hpp"

namespace flipbook::core::importer {

class ClosedCaptions {
 public:
  // Each pair follows a byte that says which field it is in. Times may come in any order.
  void add(Time time, std::span<const std::uint8_t> triples);
  void add_from_picture(const AVPacket& coded, const AVStream& stream);  // without decoding it
  void add_from_picture(const AVFrame& decoded, const AVStream& stream);

  // Of the first of the four channels that has any.
  Result<std::vector<Caption>> decode() const;

 private:
  struct Pair {
    Time time{};
    int field = 0;
    std::uint8_t first = 0;  // both have a parity bit on top
    std::uint8_t second = 0;
  };

  std::vector<Pair> pairs_of(int channel) const;

  std::vector<Pair> pairs_;
};

}  // namespace flipbook::core::importer
