#include "tests/importer/studio.hpp"

#include <cstring>
#include <sstream>

#include <fmt/core.h>

#include "formats/write/png_write.hpp"
#include "formats/write/save.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::test {
namespace {

std::vector<std::string> split_words(const std::string& line, std::vector<std::string> words = {}) {
  std::istringstream stream(line);
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

}  // namespace

void Studio::tool(const std::string& line) const {
  const Outcome outcome = run({split_words(line), path()});
  INFO(line << "\n" << outcome.out << outcome.err);
  REQUIRE(outcome.status == 0);
}

Command Studio::command(const std::string& line) const {
  return {split_words(line, {program("sceneimport")}), path()};
}

Outcome Studio::must(const std::string& line) const {
  Outcome outcome = sceneimport(line);
  INFO("sceneimport " << line << "\n" << outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome;
}

Json Studio::report(const std::string& line) const {
  const auto json = parse_json(must(line + " --json").out, "standard output");
  REQUIRE_OK(json);
  return *json;
}

Clip Studio::clip(const std::string& id) const {
  Diagnostics diagnostics;
  const auto read = read_clip(DiskSource(path()), "clips/" + id, diagnostics);
  if (!read) FAIL(describe(diagnostics.errors.front()));
  CHECK(diagnostics.warnings.empty());
  return *read;
}

Image Studio::image(const std::string& file) const {
  Image result;
  REQUIRE_OK(ImageReader().read(DiskSource(path()), file, result));
  return result;
}

Image Studio::frame(const std::string& id, std::size_t index) const {
  return image("clips/" + id + "/" + clip(id).frames.at(index).sprite);
}

void Studio::save(const std::string& file, const Image& picture) const {
  REQUIRE_OK(save_file(*this / file, *encode_png(picture)));
}

Numbers Studio::numbers(const std::string& id) const {
  Numbers shown;
  for (const ClipFrame& entry : clip(id).frames) {
    const Image picture = image("clips/" + id + "/" + entry.sprite);
    const auto [width, height] = picture.size();
    int number = 0;
    for (int bit = 0; bit < 12; ++bit) {
      if (pixel_at(picture, (2 * bit + 1) * width / 24, height / 2).g > 127) number |= 1 << bit;
    }
    shown.push_back(number);
  }
  return shown;
}

std::vector<std::int16_t> Studio::samples(const std::string& file) const {
  const TempDir scratch;
  ffmpeg(fmt::format("-i {} -f s16le {}", file, (scratch / "raw").string()));
  const std::string bytes = read_text(scratch / "raw");
  std::vector<std::int16_t> values(bytes.size() / 2);
  std::memcpy(values.data(), bytes.data(), 2 * values.size());
  return values;
}

Snapshot Studio::snapshot(const std::string& folder) const {
  Snapshot files;
  for (const auto& entry : fs::recursive_directory_iterator(*this / folder)) {
    // A digest, so that a failure prints something readable.
    const std::string content = entry.is_regular_file() ? read_text(entry.path()) : "";
    files[entry.path().lexically_relative(*this / folder).generic_string()] =
        fmt::format("{:x}", std::hash<std::string>()(content));
  }
  return files;
}

std::string numbered(const std::string& rate, int count) {
  return fmt::format(
      "-f lavfi -i nullsrc=s=12x2:r={},format=gray,trim=end_frame={},"
      "geq='255*mod(floor(N/pow(2,X)),2)',scale=96:32:flags=neighbor,setsar=1,format=yuv420p",
      rate, count);
}

std::string quadrants(int count) {
  return fmt::format(
      "-f lavfi -i nullsrc=s=64x32:r=10,format=gbrp,trim=end_frame={},"
      "geq=r='255*eq(lt(X,32),lt(Y,16))':g='255*gte(X,32)':b='255*gte(Y,16)'",
      count);
}

Numbers counting(int first, int count, int step) {
  Numbers numbers(count);
  for (int i = 0; i < count; ++i) numbers[i] = first + i * step;
  return numbers;
}

Color pixel_at(const Image& image, int x, int y) {
  const std::uint8_t* at = image.row(y) + 4 * x;
  return {at[0], at[1], at[2], at[3]};
}

Image filled(Size size, const std::function<Color(int x, int y)>& colour_at) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Color colour = colour_at(x, y);
      std::memcpy(image.row(y) + 4 * x, &colour, 4);
    }
  }
  return image;
}

int distance(Color a, Color b) {
  return std::max(
      {std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
}

int largest_difference(const Image& a, const Image& b) {
  REQUIRE(a.size() == b.size());
  const std::uint8_t* other = b.row(0);
  int largest = 0;
  for (const std::uint8_t value : a.bytes())
    largest = std::max(largest, std::abs(value - *other++));
  return largest;
}

double mean_difference(const Image& a, const Image& b) {
  REQUIRE(a.size() == b.size());
  const std::uint8_t* other = b.row(0);
  double sum = 0;
  for (const std::uint8_t value : a.bytes()) sum += std::abs(value - *other++);
  return sum / (0.75 * static_cast<double>(a.bytes().size()));
}

std::string corners(const Image& image) {
  const std::map<char, Color> known{
      {'R', {255, 0, 0}}, {'G', {0, 255, 0}}, {'B', {0, 0, 255}}, {'W', white}, {'K', black}};
  const auto [width, height] = image.size();
  std::string letters;
  for (const int corner : {0, 1, 2, 3}) {
    const Color colour =
        pixel_at(image, (1 + 2 * (corner % 2)) * width / 4, (1 + 2 * (corner / 2)) * height / 4);
    const auto match = std::ranges::find_if(
        known, [&](const auto& k) { return distance(k.second, colour) <= 10; });
    letters += match != known.end() ? std::string(1, match->first) : format_color(colour);
  }
  return letters;
}

double field(const Json& json, std::string_view name) {
  REQUIRE(json.find(name) != nullptr);
  return *json.find(name)->number();
}

}  // namespace flipbook::test
