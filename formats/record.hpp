// Codecs for structs and for whole files, from a table of fields.
#pragma once

#include "formats/base/edition.hpp"
#include "formats/codec.hpp"

namespace flipbook::core::codec {

// Where a member or a base class lies in a T. Offsets keep the tables plain data, with no code
// for each field.
template <class T>
std::ptrdiff_t offset_in(const auto& part_of) {
  static const T sample{};
  return reinterpret_cast<const std::byte*>(&part_of(sample)) -
         reinterpret_cast<const std::byte*>(&sample);
}

FieldInfo member_at(std::ptrdiff_t offset, const char* name, const Shape& shape, const char* doc,
                    Presence presence);

template <class T>
struct Field : FieldInfo {
  template <class Type, class Owner>
  Field(const char* called, Type Owner::* pointer, const Codec<Type>& codec, const char* about,
        Presence need = Presence::optional)
      : FieldInfo(member_at(offset_in<T>([&](const T& owner) -> auto& { return owner.*pointer; }),
                            called, codec, plays_only_packs ? "" : about, need)) {}
  Field(FieldInfo constant) : FieldInfo(std::move(constant)) {}
};

// T is only there to keep one struct's fields out of another's table.
template <class T>
struct Fields : std::vector<FieldInfo> {
  Fields() = default;
  Fields(std::initializer_list<Field<T>> fields) {
    for (const FieldInfo& field : fields) push_back(field);
  }
};

template <class T>
Fields<T> operator+(Fields<T> some, const Fields<T>& more) {
  for (const FieldInfo& field : more) some.push_back(field);
  return some;
}

// The fields of a base class, as T's.
template <class T, class Base>
Fields<T> inherited(const Fields<Base>& fields) {
  const std::ptrdiff_t base = offset_in<T>([](const T& whole) -> const Base& { return whole; });
  Fields<T> all;
  all.assign(fields.begin(), fields.end());
  for (FieldInfo& field : all) *field.offset += base;
  return all;
}

FieldInfo version(Presence presence = Presence::optional);
// The field that says which table reads an object. This table's has the value `name`.
FieldInfo tag(const char* field, const char* name, const char* doc,
              Presence presence = Presence::required);
const FieldInfo* tag_of(const Shape& table);

void read_record(const Json& json, Value value, Reader& reader);
void read_shorthand(const Json& json, Value value, Reader& reader);
const FieldInfo& required_field(const Shape& table);  // the first

// T has an Origin, which keeps the object that it was read from.
template <class T>
Codec<T> record(const Fields<T>& fields) {
  Codec<T> codec(Shape{.kind = Kind::record,
                       .fields = fields,
                       .parse = read_record,
                       .origin = [](void* at) -> Origin& { return as<T>(at).origin; }});
  if constexpr (!plays_only_packs)
    codec.make = []() -> std::shared_ptr<void> { return std::make_shared<T>(); };
  return codec;
}

// A record whose one required field may stand for it: "sepia" for { "preset": "sepia" }.
template <class T>
Codec<T> shorthand(const Fields<T>& fields) {
  Codec<T> codec = record(fields);
  codec.kind = Kind::shorthand;
  codec.parse = read_shorthand;
  return codec;
}

// Has the tag of an object say which of the shape's `parts` reads it; errors call that a `noun`.
// A last table that has no tag reads all the others.
void choose_by_tag(Shape& shape, const char* noun);

// One struct with a table for each value of its enum `Which`, in their order.
template <auto Which, class T>
Codec<T> tagged(const char* noun, const std::vector<Codec<T>>& tables) {
  using Enum = std::remove_cvref_t<decltype(T().*Which)>;
  Codec<T> codec(
      Shape{.kind = Kind::tagged,
            .parts = {tables.begin(), tables.end()},
            .state = [](void* at) { return static_cast<std::size_t>(as<T>(at).*Which); },
            .set_state = [](void* at, std::size_t i) { as<T>(at).*Which = static_cast<Enum>(i); },
            .part = [](void* at, std::size_t) { return at; }});
  choose_by_tag(codec, noun);
  return codec;
}

// For a shape that holds itself. `target` is not called until there is something to read.
template <class T>
Codec<T> reference(const char* name, const Shape& (*target)()) {
  return {{.kind = Kind::reference, .names = {name}, .target = target},
          [=](const Json& json, T& value, Reader& reader) {
            Value{target(), &value}.read(json, reader);
          }};
}

// False, with an error, when the file is of a newer version, whose fields may mean anything.
bool check_version(const Json& json, Reader& reader);

// Reads a whole file. `check` sees the value even after faults, so that all are reported together.
template <class T, class Check = void (*)(const T&, Reader&)>
std::optional<T> read_document(
    Result<Json> json, const std::string& path, const Shape& shape, Diagnostics& diagnostics,
    Check check = [](const T&, Reader&) {}, std::span<const std::string> own_tags = {}) {
  if (!json) {
    diagnostics.errors.push_back(json.error());
    return std::nullopt;
  }
  const auto root = std::make_shared<const Json>(std::move(*json));
  Reader reader(root, path, diagnostics);
  reader.own_tags.assign(own_tags.begin(), own_tags.end());
  if (!check_version(*root, reader)) return std::nullopt;
  T value;
  Value{shape, &value}.read(*root, reader);
  check(value, reader);
  if (reader.error_count() > 0) return std::nullopt;
  return value;
}

// Warns when the `id` of a scene or a cutscene is not the name of its file.
void check_file_name(const std::string& id, const char* noun, Reader& reader);

}  // namespace flipbook::core::codec
