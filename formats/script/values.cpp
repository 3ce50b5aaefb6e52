// How the small values of a cutscene are read.
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/script/codecs.hpp"

namespace flipbook::core::codec {

Codec<Spot> spot_point() {
  const auto numbers = list(number(-max_coordinate, max_coordinate));
  return {{Kind::spot_point, -max_coordinate, max_coordinate},
          [=](const Json& json, Spot& value, Reader& reader) {
            if (!json.array() || json.array()->size() < 2 || json.array()->size() > 3) {
              return reader.expected("[x, y] or [x, y, z]", json);
            }
            std::vector<double> axes;
            numbers.read(json, axes, reader);
            value.point = {axes[0], axes[1]};
            if (axes.size() == 3) value.z = axes[2];
          }};
}

Codec<Spot> spot() {
  const auto plain = spot_point();
  const auto name = label_text();
  return {{.kind = Kind::spot, .parts = {plain, name}},
          [=](const Json& json, Spot& value, Reader& reader) {
            if (json.array()) return plain.read(json, value, reader);
            if (json.string()) return name.read(json, value.name, reader);
            reader.expected("[x, y], or the name of a mark or an actor", json);
          }};
}

Codec<Facing> facing() {
  return choice<Facing>("direction", {facing_names.begin(), facing_names.end()});
}

Codec<double> pixels_a_second() {
  return number(0.01, max_coordinate);
}

Codec<double> whole_number(double min, double max) {
  auto whole = checked(number(min, max), [](double value, Reader& reader) {
    if (value != std::floor(value)) reader.expected("a whole number", value);
  });
  whole.kind = Kind::whole_number;
  return whole;
}

Codec<Time> step_duration() {
  return checked(milliseconds(), [](Time value, Reader& reader) {
    if (value == Time::zero() || value >= std::chrono::milliseconds(17)) return;
    reader.warning(fmt::format("{0} ms is less than a frame; for {0} seconds, write {1}",
                               format_ms(value), format_ms(value * 1000)));
  });
}

Codec<RouteItem> route_item() {
  using T = RouteItem;
  const Field<T> direction{"direction", &T::direction, facing(), "Which way.", Presence::required};
  std::vector<Codec<T>> tables;
  const auto add = [&](const char* name, const char* doc, const Fields<T>& fields) {
    tables.push_back(record(Fields<T>{tag("type", name, doc)} + fields));
  };
  add("move", "Walks in a straight line.",
      {direction, {"steps", &T::steps, number(0, 100'000), "How many tiles."}});
  add("turn", "Faces another way.", {direction});
  add("wait", "Stands still.",
      {{"duration", &T::duration, step_duration(), "In milliseconds.", Presence::required}});
  add("speed", "Sets the pace of the moves that follow.",
      {{"speed", &T::speed, either(pixels_a_second(), label_text()), "A name, or pixels a second.",
        Presence::required}});
  add("animate", "Plays an animation until the next move.",
      {{"animation", &T::animation, label_text(), "Its name.", Presence::required}});
  add("transparent", "Sets the actor's opacity.",
      {{"on", &T::on, boolean(), "False makes it opaque again."},
       {"opacity", &T::opacity, number(0, 1), "While it is on."}});
  return tagged<&T::type>("route item", tables);
}

}  // namespace flipbook::core::codec
