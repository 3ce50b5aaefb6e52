// A project in an empty folder, with ffmpeg to make footage and to serve as a second opinion.
#pragma once

#include "formats/base/color.hpp"
#include "formats/clip.hpp"
#include "formats/image/image.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

using namespace core;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

using Numbers = std::vector<int>;
using Snapshot = std::map<std::string, std::string>;  // content by path

// Command lines are split at spaces, and no shell sees them.
class Studio : public TempDir {
 public:
  void tool(const std::string& line) const;  // another maker's program, which must succeed
  void ffmpeg(const std::string& line) const { tool("ffmpeg -v error -y " + line); }
  Command command(const std::string& line) const;
  Outcome sceneimport(const std::string& line) const { return run(command(line)); }
  Outcome must(const std::string& line) const;  // stops the test unless it succeeds
  Json report(const std::string& line) const;   // the same, with --json

  Clip clip(const std::string& id) const;
  Image image(const std::string& file) const;
  Image frame(const std::string& id, std::size_t index = 0) const;
  void save(const std::string& file, const Image& picture) const;
  Numbers numbers(const std::string& id) const;  // that its frames show; see `numbered`
  std::vector<std::int16_t> samples(const std::string& file) const;  // interleaved
  Snapshot snapshot(const std::string& folder = ".") const;
};

// ffmpeg inputs. The first is 96x32, and each picture shows its number in 12 black and white bars.
std::string numbered(const std::string& rate, int count);
// 64x32: red and lime above, blue and white below.
std::string quadrants(int count = 2);

Numbers counting(int first, int count, int step = 1);
Color pixel_at(const Image& image, int x, int y);
Image filled(Size size, const std::function<Color(int x, int y)>& colour_at);
int distance(Color a, Color b);  // the largest in any channel
int largest_difference(const Image& a, const Image& b);
double mean_difference(const Image& a, const Image& b);
std::string corners(const Image& image);  // "RGBW" for upright `quadrants`
double field(const Json& json, std::string_view name);

}  // namespace flipbook::test
