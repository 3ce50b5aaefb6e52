// Codecs for structs and for whole files, from a table of fields.
#pragma once

#include "formats/codec.hpp"

namespace flipbook::core::codec {

enum class Presence {
  optional,  // written only when it differs from its default
  stated,    // may be left out, but a new file states it
  required,
};

// What a field is, apart from the struct that holds it.
struct FieldInfo {
  std::string name;
  Presence presence = Presence::optional;
  Json schema;
};

template <class T>
struct Field {
  template <class Value, class Owner>
  Field(const char* name, Value Owner::* member, const Codec<Value>& codec, const char* doc,
        Presence presence = Presence::optional)
      : info{name, presence, codec.schema},
        read([member, inner = codec.read](const Json& json, T& owner, Reader& reader) {
          inner(json, owner.*member, reader);
        }),
        write([member, inner = codec.write](const T& owner) { return inner(owner.*member); }),
        same([member](const T& a, const T& b) { return a.*member == b.*member; }) {
    info.schema.set("description", doc);
  }

  // A field with one possible value, such as `kind`, which whoever chose this table has checked.
  Field(FieldInfo about, const Json& value)
      : info(std::move(about)),
        read([](const Json&, T&, Reader&) {}),
        write([value](const T&) { return value; }),
        same([](const T&, const T&) { return true; }) {}

  FieldInfo info;
  std::function<void(const Json&, T&, Reader&)> read;
  std::function<Json(const T&)> write;
  std::function<bool(const T&, const T&)> same;
};

// Calls `read` with the index and value of each known field, and reports missing ones. An unknown
// field is a warning, unless `claim` takes it.
void read_fields(const Json& json, std::span<const FieldInfo> fields, Reader& reader,
                 const std::function<void(std::size_t, const Json&)>& read,
                 const std::function<bool(const std::string&, const Json&)>& claim);
Json fields_schema(std::span<const FieldInfo> fields);

// Takes a field that is not in the table, or returns false.
template <class T>
using Claim = std::function<bool(const std::string& name, const Json& value, T& owner)>;

// T has an Origin. Writing starts from it, and touches only the fields whose value has changed.
template <class T>
Codec<T> record(std::vector<Field<T>> table, Claim<T> claim = {}) {
  const auto fields = std::make_shared<const std::vector<Field<T>>>(std::move(table));
  const auto infos = std::make_shared<std::vector<FieldInfo>>();
  for (const Field<T>& field : *fields) {
    FieldInfo& info = infos->emplace_back(field.info);
    const Json initial = field.write(T());
    if (info.presence == Presence::optional && !initial.is_null())
      info.schema.set("default", initial);
  }
  const auto read = [fields, infos, claim](const Json& json, T& value, Reader& reader) {
    value.origin = reader.origin(json);
    read_fields(
        json, *infos, reader,
        [&](std::size_t i, const Json& item) { (*fields)[i].read(item, value, reader); },
        [&](const std::string& name, const Json& item) {
          return claim && claim(name, item, value);
        });
  };
  const auto write = [fields, read](const T& value) {
    const bool is_new = !value.origin.json;
    Json json = is_new ? Json::Object() : *value.origin.json;
    T before;
    Diagnostics ignored;
    Reader reader(value.origin.json, "", ignored);
    if (!is_new) read(*value.origin.json, before, reader);
    for (const Field<T>& field : *fields) {
      const bool must_state = is_new && field.info.presence != Presence::optional;
      if (!must_state && field.same(value, before)) continue;
      if (Json written = field.write(value); written.is_null()) {
        json.erase(field.info.name);
      } else {
        json.set(field.info.name, std::move(written));
      }
    }
    return json;
  };
  return {read, write, fields_schema(*infos)};
}

FieldInfo version_info(Presence presence);

// False, with an error, when the file is of a newer version, whose fields may mean anything.
bool check_version(const Json& json, Reader& reader);

// Reads a whole file. `check` sees the value even after faults, so that all are reported together.
template <class T, class Check>
std::optional<T> read_document(Result<Json> json, const std::string& path, const Codec<T>& codec,
                               Diagnostics& diagnostics, Check check) {
  if (!json) {
    diagnostics.errors.push_back(json.error());
    return std::nullopt;
  }
  const auto root = std::make_shared<const Json>(std::move(*json));
  Reader reader(root, path, diagnostics);
  if (!check_version(*root, reader)) return std::nullopt;
  T value;
  codec.read(*root, value, reader);
  check(value, reader);
  if (reader.error_count() > 0) return std::nullopt;
  return value;
}

Json document_schema(const char* title, const Json& body);

}  // namespace flipbook::core::codec
