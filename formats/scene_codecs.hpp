// The pieces of the scene format that its source files share.
#pragma once

#include "formats/codec.hpp"
#include "formats/scene.hpp"

namespace flipbook::core {
namespace codec {

Codec<TimePoint> time_point();
Codec<Ease> ease();
Codec<Vec2> anchor();
Codec<FlagValue> flag_value();
Codec<Expression> expression();
Codec<std::string> token_text(bool in_scene);  // where it cannot wait
Codec<TextStyle> text_style();
Codec<double> coordinate();
Codec<Crop> crop();
Codec<Gradient> gradient();
Codec<Camera> camera();
Codec<Track> track();  // a reference to track_shape()

}  // namespace codec

// The rules that span fields: names that refer to markers and tracks.
void check_references(const Scene& scene, Reader& reader);
void check_nesting(const Scene& scene, Reader& reader);

}  // namespace flipbook::core
