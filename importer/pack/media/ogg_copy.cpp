// The pages of sound are copied whole, since where they end and what they state are its trims.
#include <optional>
#include <string_view>
#include <vector>

#include "importer/pack/media/byte_writing.hpp"
#include "importer/pack/media/ogg_writer.hpp"
#include "importer/pack/media/sound_writers.hpp"
#include "player/audio/ogg_index.hpp"
#include "player/audio/ogg_stream.hpp"

namespace flipbook::core::importer {
namespace {

std::string comment_block(LoopPoints loop) {
  const std::vector<std::string> tags = loop_tags(loop);
  std::string block = low_byte_first(0, 4) + low_byte_first(tags.size(), 4);  // no encoder's name
  for (const std::string& tag : tags) block.append(low_byte_first(tag.size(), 4)).append(tag);
  return block;
}

// Passes on the headers of a stream, with other comments.
class HeaderCopier {
 public:
  HeaderCopier(int serial, LoopPoints loop, OggWriter& out) : loop_(loop), out_(out) {
    ogg_stream_init(&stream_, serial);
  }
  HeaderCopier(const HeaderCopier&) = delete;
  HeaderCopier& operator=(const HeaderCopier&) = delete;
  ~HeaderCopier() { ogg_stream_clear(&stream_); }

  bool done() const { return done_; }

  void take(ogg_page& page) {
    ogg_stream_pagein(&stream_, &page);
    // Against the rules, sound may follow on the same page.
    for (ogg_packet packet{}; ogg_stream_packetout(&stream_, &packet) == 1;) {
      const std::string_view text = as_letters(ByteView(packet.packet, packet.bytes));
      const bool opus_tags = text.starts_with("OpusTags");
      std::string comments;
      if (opus_tags || text.starts_with("\3vorbis")) {
        comments = opus_tags ? "OpusTags" + comment_block(loop_)
                             : "\3vorbis" + comment_block(loop_) + '\1';
        packet.packet = reinterpret_cast<unsigned char*>(comments.data());
        packet.bytes = static_cast<long>(comments.size());
      }
      done_ = done_ || opus_tags || text.starts_with("\5vorbis");
      out_.put(packet);
    }
    if (done_) out_.end_page();
  }

 private:
  LoopPoints loop_;
  OggWriter& out_;
  ogg_stream_state stream_{};
  bool done_ = false;
};

// Whether the bytes from `begin` to `end` are as many as a page there says that it has.
bool has_length_of_page(FileCursor& file, std::int64_t begin, std::int64_t end) {
  constexpr int header_bytes = 27;
  const auto segments = static_cast<int>(little_endian(file.bytes_at(begin + header_bytes - 1, 1)));
  std::int64_t length = header_bytes + segments;
  for (const unsigned char size : file.bytes_at(begin + header_bytes, segments)) length += size;
  return begin + length == end;
}

// `end` is where the next link begins.
Status copy_link(FileCursor& file, std::int64_t begin, std::int64_t end, LoopPoints loop,
                 Spool& out) {
  OggPages pages(file);
  pages.go_to(begin);
  ogg_page* page = pages.next();
  if (!page) return file.failure().value_or(damage_at(file, begin));
  const int serial = ogg_page_serialno(page);
  OggWriter ogg(serial, out);
  HeaderCopier headers(serial, loop, ogg);
  long expected = ogg_page_pageno(page), renumbering = 0;
  std::int64_t read_to = begin;
  std::optional<std::int64_t> junk;  // since the stream's last page
  bool ended = false;
  for (; page && pages.offset() < end; page = pages.next()) {
    if (pages.offset() > read_to) junk = read_to;
    read_to = pages.offset() + page->header_len + page->body_len;
    if (ogg_page_serialno(page) != serial) continue;
    // Pages that are only missing were cut out, as from a broadcast.
    const long number = ogg_page_pageno(page);
    if (junk && number != expected) return damage_at(file, *junk);
    junk.reset();
    expected = number + 1;
    ended = ogg_page_eos(page) != 0;
    if (headers.done()) {
      ogg.put_page(*page, number + renumbering);
    } else {
      headers.take(*page);
      renumbering = ogg.pages() - expected;
    }
  }
  if (!ended && has_length_of_page(file, read_to, end)) return damage_at(file, read_to);
  return {};
}

}  // namespace

Status copy_ogg(FileCursor& file, const Hearing& heard, Spool& out) {
  const std::shared_ptr<const OggIndex> index = index_ogg(file);
  if (!index) return file.failure().value_or(damage_at(file, 0));
  const std::vector<OggLink>& links = index->links;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const std::int64_t end = i + 1 < links.size() ? links[i + 1].offset : file.size();
    const LoopPoints loop =
        heard.loop != LoopPoints{} && links[i].loop ? *links[i].loop : LoopPoints{};
    if (Status copied = copy_link(file, links[i].offset, end, loop, out); !copied) return copied;
  }
  return {};
}

}  // namespace flipbook::core::importer
