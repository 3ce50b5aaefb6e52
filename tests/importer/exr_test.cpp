// EXR as renderers write it. 21.586% of white's light is 128 in sRGB, and 3.19% is 50.
#include <list>

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfMultiPartOutputFile.h>
#include <OpenEXR/ImfOutputPart.h>
#include <OpenEXR/ImfPartType.h>
#include <OpenEXR/ImfRgbaFile.h>
#include <OpenEXR/ImfStandardAttributes.h>

#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

constexpr float light_128 = 0.21586F;
constexpr float light_50 = 0.0319F;
constexpr Color lit{128, 50, 255};

// Each channel is flat.
struct ExrPart {
  std::map<std::string, float> channels;
  Imf::Header header{16, 16};
};

std::map<std::string, float> lit_layer(const std::string& prefix = "") {
  return {{prefix + "R", light_128}, {prefix + "G", light_50}, {prefix + "B", 7}};
}

void save_exr(const Studio& studio, std::vector<ExrPart> parts) {
  std::vector<Imf::Header> headers;
  for (ExrPart& part : parts) {
    part.header.setName("part" + std::to_string(headers.size()));
    part.header.setType(Imf::SCANLINEIMAGE);
    for (const auto& [name, value] : part.channels) part.header.channels().insert(name, Imf::FLOAT);
    headers.push_back(part.header);
  }
  Imf::MultiPartOutputFile file((studio / "v.exr").string().c_str(), headers.data(),
                                static_cast<int>(headers.size()));
  for (int index = 0; ExrPart& part : parts) {
    Imf::FrameBuffer buffer;
    const Imath::Box2i window = part.header.dataWindow();
    std::list<std::vector<float>> planes;
    for (const auto& [name, value] : part.channels) {
      planes.emplace_back((window.size().x + 1) * (window.size().y + 1), value);
      buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, planes.back().data(), window));
    }
    Imf::OutputPart output(file, index++);
    output.setFrameBuffer(buffer);
    output.writePixels(window.size().y + 1);
  }
}

Color baked_colour(const Studio& studio, const std::string& options = "") {
  studio.must("v.exr --force " + options);
  return pixel_at(studio.frame("v"), 8, 8);
}

}  // namespace

TEST_CASE("an EXR's light gets the curve of sRGB, however it is compressed") {
  const Studio studio;
  for (int method = 0; method <= Imf::DWAB_COMPRESSION; ++method) {
    INFO(method);
    ExrPart part{lit_layer()};
    part.header.compression() = static_cast<Imf::Compression>(method);
    save_exr(studio, {part});
    CHECK(distance(baked_colour(studio), lit) <= (method < Imf::DWAA_COMPRESSION ? 0 : 1));
  }
  save_exr(studio, {{lit_layer()}});
  studio.tool("exrmaketiled -m -t 7 5 v.exr tiled.exr");
  studio.must("tiled.exr");
  CHECK(pixel_at(studio.frame("tiled"), 15, 15) == lit);
}

TEST_CASE("an EXR's alpha is divided out of its light, unless it is said to be straight") {
  const Studio studio;
  save_exr(studio, {{{{"R", light_128 / 4}, {"G", light_50 / 4}, {"B", -1}, {"A", 0.25F}}}});
  CHECK(baked_colour(studio) == Color{128, 50, 0, 64});
  CHECK(baked_colour(studio, "--alpha premultiplied") == Color{128, 50, 0, 64});
  CHECK(baked_colour(studio, "--alpha straight") == Color{66, 22, 0, 64});
}

TEST_CASE("an EXR may be grey, or have its colour at half the resolution") {
  const Studio studio;
  save_exr(studio, {{{{"Y", light_128}}}});
  CHECK(baked_colour(studio) == Color{128, 128, 128});
  {
    Imf::RgbaOutputFile file((studio / "v.exr").string().c_str(), 16, 16, Imf::WRITE_YC);
    const std::vector flat(16 * 16, Imf::Rgba(light_128, light_50, light_128));
    file.setFrameBuffer(flat.data(), 1, 16);
    file.writePixels(16);
  }
  CHECK(distance(baked_colour(studio), {128, 50, 128}) <= 2);
}

TEST_CASE("an EXR shows its display window, wherever its data lies") {
  const Studio studio;
  ExrPart part{lit_layer(), {Imath::Box2i({10, 20}, {25, 35}), Imath::Box2i({-4, 24}, {13, 90})}};
  part.channels["A"] = 1;
  save_exr(studio, {part});
  studio.must("v.exr");
  const auto expected = [](int x, int y) { return x < 4 && y >= 4 ? lit : transparent; };
  CHECK(largest_difference(studio.frame("v"), filled({16, 16}, expected)) == 0);
}

TEST_CASE("of an EXR's layers and parts, the finished picture is taken") {
  const Studio studio;
  const std::map<std::string, float> pass{{"A.Diffuse.R", 1}, {"A.Diffuse.G", 1}, {"A.Depth.Z", 9}};
  ExrPart layered{lit_layer("View Layer.Combined.")};
  save_exr(studio, {{pass}, layered});
  CHECK(baked_colour(studio) == lit);
  layered.channels.insert(pass.begin(), pass.end());
  save_exr(studio, {layered});
  CHECK(baked_colour(studio) == lit);

  save_exr(studio, {{pass}, {lit_layer("A.Gloss.")}});
  const Outcome unclear = studio.sceneimport("v.exr --force");
  CHECK(unclear.status == 1);
  CHECK_THAT(unclear.err, has_text("layers A.Diffuse, A.Gloss"));
}

TEST_CASE("an EXR's primaries are converted") {
  const Studio studio;
  // By the matrix from BT.709 to BT.2020 in ITU-R BT.2087.
  const float r = light_128, g = light_50, b = light_128;
  ExrPart part{{{"R", 0.6274F * r + 0.3293F * g + 0.0433F * b},
                {"G", 0.0691F * r + 0.9195F * g + 0.0114F * b},
                {"B", 0.0164F * r + 0.0880F * g + 0.8956F * b}}};
  Imf::addChromaticities(part.header,
                         {{0.708F, 0.292F}, {0.170F, 0.797F}, {0.131F, 0.046F}, {0.3127F, 0.329F}});
  save_exr(studio, {part});
  CHECK(distance(baked_colour(studio), {128, 50, 128}) <= 1);
}

}  // namespace flipbook::test
