// Each format is one table, which is plain description. The reader (codec.hpp), the writer and the
// schemas (write/), and the editor's forms each walk it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/project.hpp"

namespace flipbook::core {

class Reader;

namespace codec {

// The function that makes each, such as codec::number, says which C++ type holds it.
enum class Kind {
  // These are plain: the editor has a control for each.
  boolean,
  number,
  image_side,
  milliseconds,
  text,
  name,  // a text that is left out when it is empty
  color,
  point,
  choice,
  time_point,
  anchor,
  // These are not.
  expression,
  whole_number,
  rate,
  object,
  ease,
  crop,
  loop,
  spot,
  spot_point,
  version,
  tag,
  // The rest are made of other shapes.
  optional,
  list,
  named,
  record,
  shorthand,
  either,
  tagged,
  reference,
};

inline bool is_plain(Kind kind) {
  return kind <= Kind::anchor;
}

enum class Presence {
  optional,  // written only when it differs from its default
  stated,    // may be left out, but a new file states it
  required,
};

struct Shape;
struct Value;

struct FieldInfo {
  std::string_view name;
  std::shared_ptr<const Shape> shape;
  const char* doc = nullptr;
  Presence presence = Presence::optional;
  std::optional<std::ptrdiff_t> offset;  // in its owner; none for a version or a tag
};

// How a value appears in JSON, and how to reach it in memory.
struct Shape {
  Kind kind;
  double min = 0, max = 0;         // of its numbers; or of a list's length, which its rule checks
  std::vector<std::string> names;  // that may stand for it, or that tell its `parts` apart
  std::vector<Shape> parts;        // what it holds, or each thing that it may be
  std::vector<FieldInfo> fields;
  bool open = false;       // a record's other fields are the game's own
  bool takes_one = false;  // a list's only item may stand for it
  const Shape& (*target)() = nullptr;

  std::function<void(const Json&, Value, Reader&)> parse;  // after a fault, the value is harmless
  bool (*same)(void*, void*) = nullptr;

  // The state is how many things an optional or a list holds, or else which of several it is.
  std::size_t (*state)(void*) = nullptr;
  void (*set_state)(void*, std::size_t) = nullptr;
  void* (*part)(void*, std::size_t) = nullptr;
  std::string& (*key)(void*, std::size_t) = nullptr;  // of a named part

  // Of a record. Its loose values stand among its fields, under names of the user's own.
  std::shared_ptr<void> (*make)() = nullptr;
  Origin& (*origin)(void*) = nullptr;
  std::shared_ptr<const FieldInfo> loose;

  const Shape& inner() const { return kind == Kind::optional ? parts[0] : *this; }
};

template <class T>
T& as(void* address) {
  return *static_cast<T*>(address);
}

// Something in memory, with its shape.
struct Value {
  const Shape& shape;
  void* address;

  void read(const Json& json, Reader& reader) const { shape.parse(json, *this, reader); }
  std::size_t state() const { return shape.state(address); }
  void set_state(std::size_t state) const { shape.set_state(address, state); }
  Value part(std::size_t index = 0) const {
    return {shape.parts[shape.parts.size() > 1 ? state() : 0], shape.part(address, index)};
  }
  Value field(const FieldInfo& field) const {
    return {*field.shape, static_cast<std::byte*>(address) + field.offset.value_or(0)};
  }
};

const Shape& project_shape();
const Shape& clip_shape();
const Shape& manifest_shape();
const Shape& scene_shape();
const Shape& track_shape();
const Shape& fx_shape();
const Shape& transition_shape();
const Shape& scene_test_shape();

}  // namespace codec
}  // namespace flipbook::core
