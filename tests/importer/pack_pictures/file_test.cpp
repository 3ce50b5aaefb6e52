#include <flipbook/flipbook.hpp>
#include <fmt/core.h>

#include "formats/image/bytes.hpp"
#include "tests/importer/pack_pictures/reel.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

using core::Bytes;
using core::packed::PackedClip;

// Bit by bit, as ISO 3309 has it.
std::uint32_t plain_crc(const Bytes& bytes) {
  std::uint32_t crc = ~0U;
  for (const std::uint8_t byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

Bytes joined(std::initializer_list<Bytes> parts) {
  Bytes all;
  for (const Bytes& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Bytes words(std::initializer_list<std::size_t> numbers) {
  Bytes bytes;
  for (const std::size_t number : numbers) {
    for (int i = 0; i < 4; ++i) bytes.push_back(static_cast<std::uint8_t>(number >> 8 * i));
  }
  return bytes;
}

// One picture of 20x16 in one layer, put together as the manual says.
struct ByHand {
  Bytes file() const {
    const Bytes header =
        joined({{'F', 'B', 'C', 'L', 'I', 'P', '\r', '\n'}, words({version, width, 16, 1})});
    const Bytes index = words({0, pictures, stated_bytes.value_or(layer.size()), plain_crc(layer)});
    return joined({header, layer, index, words({1, plain_crc(joined({header, index}))})});
  }

  std::size_t version = 1, width = 20, pictures = 1;
  std::optional<std::size_t> stated_bytes;
  Bytes layer;
};

Bytes png_sheet(std::uint8_t tile, core::Size size = {16, 16}) {
  const std::string png = numbered_png(7, size);
  return joined(
      {{1, 1, 1, static_cast<std::uint8_t>(2 * tile), static_cast<std::uint8_t>(png.size() | 0x80),
        static_cast<std::uint8_t>(png.size() >> 7)},
       Bytes(png.begin(), png.end())});
}

// Why it cannot be read through; empty when it can.
std::string fault_of(const Bytes& file) {
  MemoryFiles files;
  files.put("a.fbclip", file);
  const auto clip = PackedClip::open(files, "a.fbclip");
  if (!clip) return describe(clip.error());
  core::Image image;
  for (std::uint32_t i = 0; i < clip->pictures(); ++i) {
    if (const core::Status decoded = clip->decode(i, image); !decoded)
      return describe(decoded.error());
  }
  return {};
}

// Tiles that each change at times of their own.
Rgba flicker(int x, int y, int t) {
  const int period = 1 + scatter(x / 16, y / 16) % 23;
  return meadow(x + (t + scatter(y / 16, x / 16)) / period * 5, y);
}

}  // namespace

TEST_CASE("a large picture is decoded in pieces, over a neighbour or with none") {
  const Reel reel({1040, 1350}, 2,
                  [](int x, int y, int t) { return Rgba{x / 16, y / 16, y > 700 ? t : 0, 255}; });
  const Packed packed(reel, core::Quality::exact);
  const auto clip = PackedClip::open(packed.files, Packed::path);
  REQUIRE_OK(clip);
  const core::Image earlier = packed.picture(0);
  for (const core::Image* neighbour : {&earlier, static_cast<const core::Image*>(nullptr)}) {
    core::Image image;
    const core::Pieces work = clip->begin_decoding(1, image, {0, neighbour});
    REQUIRE_FALSE(work().has_value());
    REQUIRE_OK(core::finish(work));
    CHECK(std::ranges::equal(image.bytes(), reel.picture(1).bytes()));
    CHECK(image.opaque);
  }
}

TEST_CASE("a packed clip that is made by hand from the manual plays") {
  MemoryFiles files;
  files.put("a.fbclip", ByHand{.layer = png_sheet(1)}.file());
  const auto clip = PackedClip::open(files, "a.fbclip");
  REQUIRE_OK(clip);
  core::Image image;
  REQUIRE_OK(clip->decode(0, image));
  CHECK(image.size() == core::Size{20, 16});
  CHECK(frame_number(image.row(15) + 4 * 19) == 7);
  CHECK(core::little_endian(image.row(15) + 4 * 15, 4) == 0);
  CHECK(!image.opaque);
}

TEST_CASE("a packed clip whose checksums vouch for a lie is refused") {
  const Bytes good = png_sheet(0);
  CHECK(fault_of(ByHand{.layer = good}.file()).empty());
  CHECK_THAT(fault_of(ByHand{.version = 2, .layer = good}.file()),
             has_text("version 2, from a newer Flipbook"));
  CHECK_THAT(fault_of(ByHand{.width = 4'000'000'000, .layer = good}.file()),
             has_text("over the limit"));
  CHECK_THAT(fault_of(ByHand{.pictures = 2, .layer = good}.file()), has_text("out of place"));
  CHECK_THAT(fault_of(ByHand{.stated_bytes = 4'000'000'000, .layer = good}.file()),
             has_text("do not fill it"));
  CHECK_THAT(fault_of(ByHand{.layer = png_sheet(2)}.file()), has_text("makes no sense"));
  CHECK_THAT(fault_of(ByHand{.layer = png_sheet(0, {16, 8})}.file()), has_text("stated size"));
  CHECK(fault_of(ByHand{.layer = joined({good, good})}.file()) ==
        "a.fbclip: picture 0: the packed clip is damaged: two sheets hold one tile");
}

TEST_CASE("any flipped byte or cut in a packed clip is an error that names it") {
  const Reel reel({32, 20}, 3, [](int x, int y, int t) {
    Rgba colour = flicker(x + 9 * t, y, t);
    colour[3] = 9 * x;
    return colour;
  });
  const Bytes whole = Packed(reel, core::Quality::low).bytes;
  REQUIRE(fault_of(whole).empty());
  std::size_t named = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    Bytes flipped = whole;
    flipped[at] ^= static_cast<std::uint8_t>(1 << at % 8);
    named += fault_of(flipped).starts_with("a.fbclip: ");
    named +=
        fault_of({whole.begin(), whole.begin() + static_cast<int>(at)}).starts_with("a.fbclip: ");
  }
  CHECK(named == 2 * whole.size());
}

TEST_CASE("a picture takes few reads and is the same in any order, however its tiles come and go") {
  const Reel reel({160, 96}, 70, flicker);
  Packed packed(reel, core::Quality::exact);
  int reads = 0;
  packed.files.before_read = [&](const std::string&) { ++reads; };
  const auto clip = PackedClip::open(packed.files, Packed::path);
  core::Image image;
  for (int i = 0; i < 70; ++i) {
    const int t = (69 + 37 * i) % 70;
    reads = 0;
    REQUIRE_OK(clip->decode(t, image));
    CHECK(reads <= 7 + 60 / 24);  // the round spans of up to 64 pictures, and layers of 24 tiles
    CHECK(std::ranges::equal(image.bytes(), reel.picture(t).bytes()));
  }
}

TEST_CASE("a picture is the same whichever neighbour it borrows from") {
  const Reel reel({83, 53}, 12, [](int x, int y, int t) {
    Rgba colour = flicker(x, y, t);
    if (t % 4 == 2 && x > 20) colour = y > 24 ? Rgba{} : Rgba{colour[0], colour[1], colour[2], x};
    return colour;
  });
  const Packed packed(reel, core::Quality::high);
  const auto clip = PackedClip::open(packed.files, Packed::path);
  for (int t = 0; t < 12; ++t) {
    const core::Image alone = packed.picture(t);
    for (std::size_t other = 0; other < 12; ++other) {
      core::Image neighbour = packed.picture(static_cast<int>(other)), beside;
      REQUIRE_OK(clip->decode(t, beside, {other, &neighbour}));
      REQUIRE_OK(clip->decode(t, neighbour, {other, &neighbour}));
      CHECK(std::ranges::equal(beside.bytes(), alone.bytes()));
      CHECK(std::ranges::equal(neighbour.bytes(), alone.bytes()));
      CHECK(neighbour.opaque == (t % 4 != 2));
    }
  }
}

TEST_CASE("a packed 1080p clip streams in 64 MiB, and one that disagrees with clip.json fails") {
  const TempDir project;
  // With no layers, every picture is transparent.
  const Bytes header =
      joined({{'F', 'B', 'C', 'L', 'I', 'P', '\r', '\n'}, words({1, 1920, 1080, 40})});
  project.write(Packed::path, core::as_letters(joined({header, words({0, plain_crc(header)})})));
  const auto play = [&](Player& player, int first) {
    std::string frames = fmt::format("\"{}\"", first);
    for (int i = 1; i < 40; ++i) frames += fmt::format(",\"{}\"", first + i);
    project.write(
        "clips/a/clip.json",
        R"({"stream": true, "packed": {"file": "frames.fbclip"}, "frames": [)" + frames + "]}");
    player.play("a");
    player.update(Time());
  };

  Player player({.root = project.path(), .audio = Audio::off});
  play(player, 0);
  constexpr std::uint64_t frame = std::uint64_t{1920} * 1080 * 4;
  while (player.state().frame_bytes < 8 * frame) player.update(Time());
  player.update(std::chrono::milliseconds(500));
  CHECK(player.state().frame_bytes == 8 * frame);

  Player other({.root = project.path(), .audio = Audio::off, .offline = true});
  play(other, 1);
  std::string errors;
  while (const auto event = other.poll()) errors += event->error.text;
  CHECK_THAT(
      errors,
      has_text(
          R"(frames.fbclip: it does not go with its clip.json, which names the picture "40")"));
}

}  // namespace flipbook::test
