#include "formats/write/documents.hpp"

#include <cmath>

#include "formats/clip.hpp"
#include "formats/scene.hpp"
#include "formats/script/codecs.hpp"

namespace flipbook::core {
namespace codec {
namespace {

// Three decimals where they give the same flick back; every digit otherwise.
Json write_ms(Time time) {
  const double brief = std::round(to_ms(time) * 1000) / 1000;
  return from_ms(brief) == time ? brief : to_ms(time);
}

Json write_time_point(const TimePoint& point) {
  Json ms = write_ms(std::chrono::abs(point.offset));
  if (point.marker.empty()) return ms;
  if (point.offset == Time::zero()) return point.marker;
  return point.marker + (point.offset.count() < 0 ? '-' : '+') + format_json_line(ms);
}

Json write_point(Vec2 point, std::span<const std::string> anchor_names) {
  for (std::size_t i = 0; i < anchor_names.size(); ++i) {
    if (anchor_point(i) == point) return anchor_names[i];
  }
  return Json::Array{point.x, point.y};
}

Json write_ease(const Ease& ease) {
  if (ease.curve != Ease::Curve::bezier) return ease_name(ease);
  return Json::Array(ease.bezier.begin(), ease.bezier.end());
}

Json write_crop(const Crop& crop) {
  return Json::Array{crop.left, crop.top, crop.right, crop.bottom};
}

Json write_spot(const Spot& spot) {
  if (!spot.name.empty()) return spot.name;
  return spot.z ? Json::Array{spot.point.x, spot.point.y, *spot.z} : write_point(spot.point, {});
}

Json write_list(Value value) {
  Json::Array items(value.state());
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = write(value.part(i));
  if (value.shape.takes_one && items.size() < 2) return items.empty() ? Json() : items[0];
  return items;
}

Json write_named(Value value) {
  Json::Object items(value.state());
  for (std::size_t i = 0; i < items.size(); ++i)
    items[i] = {value.shape.key(value.address, i), write(value.part(i))};
  return items;
}

// Starts from what the record was read from, and touches only the fields whose value has changed.
Json write_record(Value value) {
  const Shape& shape = value.shape;
  const std::shared_ptr<const Json>& origin = shape.origin(value.address).json;
  const std::shared_ptr<void> original = shape.make();
  const Value before{shape, original.get()};
  Diagnostics ignored;
  if (Reader reader(origin, "", ignored); origin) read_record(*origin, before, reader);

  Json json = origin ? *origin : Json::Object();
  for (const FieldInfo& field : shape.fields) {
    const Value now = value.field(field);
    const bool must_state = !origin && field.presence != Presence::optional;
    if (!must_state && now.shape.same(now.address, before.field(field).address)) continue;
    Json written = write(now);
    written.is_null() ? json.erase(field.name) : json.set(field.name, std::move(written));
  }
  if (!shape.loose) return json;
  const Json old = write(before.field(*shape.loose)), loose = write(value.field(*shape.loose));
  for (const auto& [name, item] : old.fields()) {
    if (!loose.find(name)) json.erase(name);
  }
  for (const auto& [name, item] : loose.fields()) {
    if (item != old[name]) json.set(name, item);
  }
  return json;
}

Json write_shorthand(Value value) {
  Json json = write_record(value);
  const bool is_bare = !value.shape.origin(value.address).json && json.object()->size() == 1;
  return is_bare ? json.object()->front().second : json;
}

}  // namespace

Json write(Value value) {
  const auto& [shape, at] = value;
  switch (shape.kind) {
    case Kind::boolean:
      return as<bool>(at);
    case Kind::number:
    case Kind::whole_number:
      return as<double>(at);
    case Kind::image_side:
      return as<int>(at) == 0 ? Json() : as<int>(at);  // 0 is not stated
    case Kind::milliseconds:
      return write_ms(as<Time>(at));
    case Kind::expression:
      return as<Expression>(at).empty() ? Json() : as<Expression>(at).source;
    case Kind::text:
      return as<std::string>(at);
    case Kind::name:
      return as<std::string>(at).empty() ? Json() : as<std::string>(at);
    case Kind::color:
      return format_color(as<Color>(at));
    case Kind::point:
    case Kind::anchor:
      return write_point(as<Vec2>(at), shape.names);
    case Kind::choice:
      return shape.names[value.state()];
    case Kind::rate:
      return as<FrameRate>(at).den == 1 ? Json(as<FrameRate>(at).num)
                                        : format_rate(as<FrameRate>(at));
    case Kind::object:
      return as<Json>(at);
    case Kind::time_point:
      return write_time_point(as<TimePoint>(at));
    case Kind::ease:
      return write_ease(as<Ease>(at));
    case Kind::crop:
      return write_crop(as<Crop>(at));
    case Kind::loop:
      return as<Loop>(at) == Loop::pingpong ? shape.names[0] : Json(as<Loop>(at) == Loop::repeat);
    case Kind::spot:
    case Kind::spot_point:
      return write_spot(as<Spot>(at));
    case Kind::version:
      return format_version;
    case Kind::tag:
      return shape.names[0];
    case Kind::optional:
      return value.state() > 0 ? write(value.part()) : Json();
    case Kind::list:
      return write_list(value);
    case Kind::named:
      return write_named(value);
    case Kind::record:
      return write_record(value);
    case Kind::shorthand:
      return write_shorthand(value);
    case Kind::either:
    case Kind::tagged:
      return write(value.part());
    case Kind::reference:
      break;
  }
  return write({shape.target(), at});
}

}  // namespace codec

namespace {

// What fits on the rest of the line stays on it, so that a keyframe is one line of a diff.
void print_block(const Json& json, std::size_t indent, std::string& out) {
  constexpr std::size_t columns = 100;
  const std::size_t start = out.size();
  const std::size_t line_start = out.rfind('\n') + 1;
  const auto* items = json.array();
  const auto* fields = json.object();
  const std::size_t count = items ? items->size() : fields ? fields->size() : 0;
  if (count == 0 || (indent > 0 && count < columns)) {
    append_json_line(json, true, out);
    if (count == 0 || out.size() - line_start < columns) return;
    out.resize(start);
  }
  out += items ? '[' : '{';
  for (std::size_t i = 0; i < count; ++i) {
    out.append(i == 0 ? "\n" : ",\n").append(indent + 2, ' ');
    if (fields) out += format_json_line((*fields)[i].first) + ": ";
    print_block(items ? (*items)[i] : (*fields)[i].second, indent + 2, out);
  }
  out.append("\n").append(indent, ' ').append(items ? "]" : "}");
}

}  // namespace

// A shape's accessors serve the reader too, so they are not const. Writing changes nothing.
Json write_scene(const Scene& scene) {
  return codec::write({codec::scene_shape(), const_cast<Scene*>(&scene)});
}

Json write_clip(const Clip& clip) {
  return codec::write({codec::clip_shape(), const_cast<Clip*>(&clip)});
}

Json write_cutscene(const Cutscene& cutscene) {
  return codec::write({codec::cutscene_shape(), const_cast<Cutscene*>(&cutscene)});
}

std::string format_json(const Json& json) {
  std::string text;
  print_block(json, 0, text);
  return text + '\n';
}

}  // namespace flipbook::core
