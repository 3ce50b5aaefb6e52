#include "formats/image/image.hpp"

#include <algorithm>
#include <array>

#include "formats/image/lcms.hpp"
#include "importer/pack/media/media.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

using namespace core;

const std::string author = "/home/ada/art";

// Adobe's RGB in effect, with the author's folder for its description.
std::string wide_profile() {
  const LcmsContext context = make_lcms_context();
  const cmsCIExyY white{0.3127, 0.329, 1};
  const cmsCIExyYTRIPLE corners{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
  const LcmsCurve curve(cmsBuildGamma(context.get(), 2.2));
  const std::array curves{curve.get(), curve.get(), curve.get()};
  const LcmsProfile profile(cmsCreateRGBProfileTHR(context.get(), &white, &corners, curves.data()));
  const std::unique_ptr<cmsMLU, LcmsFree<cmsMLUfree>> text(cmsMLUalloc(context.get(), 1));
  cmsSetProfileVersion(profile.get(), 2.1);  // whose texts are ASCII
  cmsMLUsetASCII(text.get(), "en", "US", author.c_str());
  cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, text.get());
  std::string bytes(4096, '\0');
  cmsUInt32Number length = 4096;
  REQUIRE(cmsSaveProfileToMem(profile.get(), bytes.data(), &length));
  REQUIRE(bytes.find(author) != std::string::npos);
  return bytes.substr(0, length);
}

// ImageMagick's built-in photograph.
std::string made_image(const std::string& format, std::vector<std::string> args = {}) {
  const TempDir dir;
  dir.write("wide.icc", wide_profile());
  args.insert(args.begin(), {"convert", "rose:", "-set", "comment", author});
  args.push_back(format + ":-");
  const Outcome outcome = run({args, dir.path()});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

Result<Bytes> try_packing_image(const std::string& file) {
  MemoryFiles files;
  files.put("art/a", file);
  return importer::pack_image(files, "art/a");
}

// Requires the same pixels, and no trace of the author.
std::string packed_image(const std::string& file) {
  const Result<Bytes> packed = try_packing_image(file);
  REQUIRE_OK(packed);
  Image before, after;
  REQUIRE_OK(ImageReader().decode(Bytes(file.begin(), file.end()), "before", before));
  REQUIRE_OK(ImageReader().decode(*packed, "after", after));
  CHECK(after.size() == before.size());
  CHECK(std::ranges::equal(after.bytes(), before.bytes()));
  CHECK(as_letters(*packed).find(author) == std::string::npos);
  return std::string(as_letters(*packed));
}

std::string pixels_by_imagemagick(const std::string& file) {
  const TempDir dir;
  dir.write("a", file);
  const Outcome outcome = run({{"convert", dir / "a", "-auto-orient", "-depth", "8", "rgba:-"}});
  CHECK(outcome.err.empty());
  REQUIRE(!outcome.out.empty());
  return outcome.out;
}

}  // namespace

TEST_CASE("a PNG or a JPEG keeps its pixels and its format, and does not grow") {
  const auto [format, args] = GENERATE(table<std::string, std::vector<std::string>>({
      {"png", {}},
      {"png", {"-colors", "12"}},
      {"png", {"-interlace", "PNG"}},
      {"png", {"-profile", "wide.icc"}},
      {"png", {"-set", "gamma", "1"}},
      {"png48", {}},
      {"png32", {"-alpha", "set", "-channel", "A", "-fx", "i>20?j/h:0"}},
      {"jpg", {}},
      {"jpg", {"-interlace", "JPEG"}},
      {"jpg", {"-colorspace", "CMYK"}},
      {"jpg", {"-profile", "wide.icc"}},
  }));
  CAPTURE(format, args);
  const std::string file = made_image(format, args) + author;
  const std::string packed = packed_image(file);
  CHECK(packed.substr(0, 3) == file.substr(0, 3));
  CHECK(packed.size() < file.size());
  if (format == "jpg" || args.empty())
    CHECK((pixels_by_imagemagick(packed) == pixels_by_imagemagick(file)));
}

TEST_CASE("a photograph on its side stays a JPEG, and stays upright") {
  using namespace std::string_literals;
  const std::string exif =
      "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0"s + author;
  const std::string file =
      made_image("jpg").insert(2, "\xff\xe1\0"s + static_cast<char>(exif.size() + 2) + exif);
  const std::string packed = packed_image(file);
  CHECK(packed.starts_with("\xff\xd8"));
  CHECK(outline_image(Bytes(packed.begin(), packed.end()), "")->size == Size{46, 70});
  CHECK((pixels_by_imagemagick(packed) == pixels_by_imagemagick(file)));
}

TEST_CASE("a BMP or a TGA becomes a smaller PNG") {
  const std::string file = made_image(GENERATE("bmp", "tga"), {"-orient", "TopLeft"});
  const std::string packed = packed_image(file);
  CHECK(packed.starts_with("\x89PNG"));
  CHECK(packed.size() < file.size());
  CHECK((pixels_by_imagemagick(packed) == pixels_by_imagemagick(made_image("png"))));
}

TEST_CASE("an image that is cut short is refused by name") {
  const std::string file = made_image(GENERATE("png", "jpg", "bmp", "tga"));
  const Result<Bytes> packed = try_packing_image(file.substr(0, file.size() * 2 / 3));
  REQUIRE(!packed);
  CHECK(packed.error().file == "art/a");
}

}  // namespace flipbook::test
