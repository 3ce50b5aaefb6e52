// An Ogg file's pages, and the Vorbis or Opus packets in them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <ogg/ogg.h>

#include "player/audio/file_cursor.hpp"

namespace flipbook::core {

class OggPages {
 public:
  explicit OggPages(FileCursor& file) : file_(file) { ogg_sync_init(&sync_); }
  OggPages(const OggPages&) = delete;
  OggPages& operator=(const OggPages&) = delete;
  ~OggPages() { ogg_sync_clear(&sync_); }

  void go_to(std::int64_t offset);
  // Valid until the next call, and null at the end. It passes over whatever is not a whole page.
  ogg_page* next();
  std::int64_t offset() const { return end_ - page_.header_len - page_.body_len; }  // of that page

 private:
  FileCursor& file_;
  ogg_sync_state sync_{};
  ogg_page page_{};
  std::int64_t end_ = 0;     // of the last page
  std::int64_t unread_ = 0;  // the first byte that sync_ has not been given
};

// One stream of sound among the pages, and its decoder: Vorbis or Opus.
class OggStream {
 public:
  struct Format {
    int rate = 0;
    int channels = 0;
    std::int64_t lead_in = 0;  // frames at the start that are not part of the sound
    std::int64_t warm_up = 0;  // frames after a restart that may differ; `count` can raise it
    std::string comments;
  };

  explicit OggStream(int serial) { ogg_stream_init(&state_, serial); }
  OggStream(const OggStream&) = delete;
  OggStream& operator=(const OggStream&) = delete;
  virtual ~OggStream() { ogg_stream_clear(&state_); }

  bool take(ogg_page& page);  // false for a page of another stream
  // Null until it has had all of its headers.
  const Format* format() const { return ready_ ? &format_ : nullptr; }
  // Of sound, from the pages taken so far. Valid until the next call.
  std::optional<ogg_packet> next_packet();

  // The frames that `decode` would give. Use one or the other, on each packet in turn.
  virtual std::int64_t count(ogg_packet& packet) = 0;
  virtual bool decode(ogg_packet& packet, std::vector<float>& interleaved) = 0;
  void restart();  // the next page will not follow the last

 protected:
  Format format_;
  bool ready_ = false;

 private:
  virtual bool take_header(ogg_packet& packet) = 0;
  virtual void restart_decoder() = 0;

  ogg_stream_state state_{};
  bool broken_ = false;  // a header was
};

// Null unless `page` is the first of a Vorbis or Opus stream. It has yet to be taken.
std::unique_ptr<OggStream> stream_opened_by(const ogg_page& page);

}  // namespace flipbook::core
