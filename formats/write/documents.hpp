// From the data model to JSON. What was read from a file keeps its order, its spelling and the
// fields that are unknown to us.
#pragma once

#include "formats/project.hpp"

namespace flipbook::core {

struct Clip;
struct Cutscene;
struct Scene;

Json write_scene(const Scene& scene);
Json write_clip(const Clip& clip);
Json write_cutscene(const Cutscene& cutscene);

std::string format_json(const Json& json);  // indented for people, with a final newline

Named<Json> all_schemas();  // each is installed as schemas/<name>.schema.json

namespace codec {
struct Value;
Json write(Value value);  // null leaves the field out
}  // namespace codec

}  // namespace flipbook::core
