// The pieces of the cutscene format that its source files share.
#pragma once

#include "formats/record.hpp"
#include "formats/script/cutscene.hpp"

namespace flipbook::core {
namespace codec {

Codec<Spot> spot();
Codec<Spot> spot_point();
Codec<Facing> facing();
Codec<double> pixels_a_second();
Codec<double> whole_number(double min, double max);
Codec<Time> step_duration();
Codec<RouteItem> route_item();

const Shape& step_shape();
const Shape& cutscene_shape();
const Shape& triggers_shape();

}  // namespace codec

// The rules that span fields: labels, speeds, step types, and what may stand in a timeline.
void check_steps(const Cutscene& cutscene, std::span<const std::string> own_types, Reader& reader);
void check_lone_step(const ScriptStep& step, const Cutscene& cutscene,
                     std::span<const std::string> own_types, Reader& reader);

}  // namespace flipbook::core
