#include "importer/pack/media/ogg_writer.hpp"

#include <algorithm>

#include "importer/pack/media/byte_writing.hpp"

namespace flipbook::core::importer {

void OggWriter::put(ogg_packet& packet) {
  ogg_stream_packetin(&stream_, &packet);
  for (ogg_page page{}; ogg_stream_pageout(&stream_, &page) != 0;) write(page);
}

void OggWriter::end_page() {
  for (ogg_page page{}; ogg_stream_flush(&stream_, &page) != 0;) write(page);
}

void OggWriter::put_page(ogg_page& page, long number) {
  constexpr int number_offset = 18;
  std::ranges::copy(low_byte_first(number, 4), page.header + number_offset);
  ogg_page_checksum_set(&page);
  write(page);
}

void OggWriter::write(const ogg_page& page) {
  out_.append(ByteView(page.header, page.header_len));
  out_.append(ByteView(page.body, page.body_len));
}

std::vector<std::string> loop_tags(LoopPoints loop) {
  if (loop == LoopPoints{}) return {};
  std::vector<std::string> tags{"LOOPSTART=" + std::to_string(loop.begin)};
  if (loop.end != never) tags.push_back("LOOPLENGTH=" + std::to_string(loop.end - loop.begin));
  return tags;
}

}  // namespace flipbook::core::importer
