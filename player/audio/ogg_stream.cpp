#include "player/audio/ogg_stream.hpp"

#include <cstdio>

namespace flipbook::core {

void OggPages::go_to(std::int64_t offset) {
  ogg_sync_reset(&sync_);
  end_ = unread_ = offset;
}

ogg_page* OggPages::next() {
  constexpr long bytes_per_read = 8192;
  while (true) {
    const long step = ogg_sync_pageseek(&sync_, &page_);  // negative for bytes passed over
    end_ += step < 0 ? -step : step;
    if (step > 0) return &page_;
    if (step < 0) continue;
    char* buffer = ogg_sync_buffer(&sync_, bytes_per_read);
    file_.seek(unread_, SEEK_SET);
    const std::int64_t count = buffer ? file_.read(buffer, bytes_per_read) : 0;
    if (count == 0) return nullptr;
    unread_ += count;
    ogg_sync_wrote(&sync_, static_cast<long>(count));
  }
}

bool OggStream::take(ogg_page& page) {
  if (broken_ || ogg_stream_pagein(&state_, &page) != 0) return false;
  for (ogg_packet header{}; !ready_ && !broken_;) {
    const int status = ogg_stream_packetout(&state_, &header);
    if (status == 0) break;
    broken_ = status < 0 || !take_header(header);
  }
  return true;
}

std::optional<ogg_packet> OggStream::next_packet() {
  ogg_packet packet{};
  while (ready_) {
    // Negative at a gap in the pages, as a recording of a broadcast has after its headers.
    const int status = ogg_stream_packetout(&state_, &packet);
    if (status == 0) break;
    if (status > 0 && packet.bytes > 0) return packet;
  }
  return std::nullopt;
}

void OggStream::restart() {
  ogg_stream_reset(&state_);
  restart_decoder();
}

}  // namespace flipbook::core
