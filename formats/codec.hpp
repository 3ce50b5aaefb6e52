// The pieces that the tables are made of, and how each is read. Objects are in record.hpp.
#pragma once

#include <algorithm>
#include <span>

#include "formats/base/color.hpp"
#include "formats/base/edition.hpp"
#include "formats/base/time.hpp"
#include "formats/shape.hpp"

namespace flipbook::core {

// Knows where in a file reading has got to, and reports faults there.
class Reader {
 public:
  Reader(std::shared_ptr<const Json> root, std::string file, Diagnostics& diagnostics)
      : root_(std::move(root)), file_(std::move(file)), diagnostics_(diagnostics) {}

  // Steps into a field or an item for as long as it lives.
  class Step {
   public:
    Step(Reader& reader, std::string_view field);
    Step(Reader& reader, std::size_t index);
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { place_.resize(length_); }

   private:
    std::string& place_;
    std::size_t length_;
  };

  void error(std::string message, ErrorCode code = ErrorCode::invalid);
  void warning(std::string message);
  void expected(std::string_view what, const Json& found);
  // did_you_mean, until so much is wrong that comparing would take quadratic time.
  std::string suggest(std::string_view name, std::span<const std::string> candidates) const;

  std::size_t error_count() const { return error_count_; }
  const std::string& file() const { return file_; }
  Origin origin(const Json& part) const { return {{root_, &part}}; }

  std::vector<std::string> own_tags;  // that go to the table with no tag, even if another has them

 private:
  std::shared_ptr<const Json> root_;
  std::string file_;
  std::string place_;
  Diagnostics& diagnostics_;
  std::size_t error_count_ = 0;
};

// The shape of a T.
template <class T>
struct Codec : codec::Shape {
  explicit Codec(Shape shape) : Shape(std::move(shape)) {
    // Only the writers compare.
    if constexpr (!plays_only_packs)
      same = [](void* a, void* b) { return codec::as<T>(a) == codec::as<T>(b); };
  }
  Codec(Shape shape, const auto& read_typed) : Codec(std::move(shape)) {
    parse = [read_typed](const Json& json, codec::Value value, Reader& reader) {
      read_typed(json, codec::as<T>(value.address), reader);
    };
  }

  void read(const Json& json, T& value, Reader& reader) const {
    parse(json, {*this, &value}, reader);
  }
};

namespace codec {

Codec<bool> boolean();
Codec<double> number(double min, double max);
Codec<int> image_side();
Codec<Time> milliseconds();  // 0 to the longest scene
Codec<std::string> text();
Codec<std::string> label_text();  // any text but an empty one
Codec<std::string> id();
Codec<std::string> path();  // read as a clean path from the project's root
Codec<Color> color();
Codec<Quality> quality();
Codec<Vec2> point(double min, double max);

// The index of `json` among `names`, ignoring letter case; past the last when it is none of them.
std::size_t find_name(const Json& json, std::span<const std::string> names);
// The same, but an unknown name is an error, which calls it a `noun`.
std::optional<std::size_t> read_name(const Json& json, std::string_view noun,
                                     std::span<const std::string> names, Reader& reader);

void read_optional(const Json& json, Value value, Reader& reader);
void read_list(const Json& json, Value value, Reader& reader);
void read_named(const Json& json, Value value, Reader& reader);
void read_either(const Json& json, Value value, Reader& reader);

// `names` are in the order of the enumerators.
template <class Enum>
Codec<Enum> choice(std::string_view noun, const std::vector<std::string>& names) {
  return Codec<Enum>(
      Shape{.kind = Kind::choice,
            .names = names,
            .parse =
                [noun](const Json& json, Value value, Reader& reader) {
                  if (auto i = read_name(json, noun, value.shape.names, reader))
                    value.set_state(*i);
                },
            .state = [](void* at) { return static_cast<std::size_t>(as<Enum>(at)); },
            .set_state = [](void* at, std::size_t i) { as<Enum>(at) = static_cast<Enum>(i); }});
}

template <class T, class Maybe = std::optional<T>>
Codec<Maybe> optional(const Codec<T>& inner) {
  return Codec<Maybe>(Shape{
      .kind = Kind::optional,
      .parts = {inner},
      .parse = read_optional,
      .state = [](void* at) -> std::size_t { return as<Maybe>(at).has_value(); },
      .set_state = [](void* at, std::size_t n) { as<Maybe>(at) = n > 0 ? Maybe(T()) : Maybe(); },
      .part = [](void* at, std::size_t) -> void* { return &*as<Maybe>(at); }});
}

template <class T, class List = std::vector<T>>
Codec<List> list(const Codec<T>& item) {
  return Codec<List>(
      Shape{.kind = Kind::list,
            .parts = {item},
            .parse = read_list,
            .state = [](void* at) { return as<List>(at).size(); },
            .set_state = [](void* at, std::size_t n) { as<List>(at).resize(n); },
            .part = [](void* at, std::size_t i) -> void* { return &as<List>(at)[i]; }});
}

template <class T>
Codec<std::vector<T>> one_or_list(const Codec<T>& item) {
  auto all = list(item);
  all.takes_one = true;
  return all;
}

// An object whose field names are the user's own.
template <class T>
Codec<Named<T>> named(const Codec<T>& item) {
  auto all = list<T, Named<T>>(item);
  all.kind = Kind::named;
  all.parse = read_named;
  all.part = [](void* at, std::size_t i) -> void* { return &as<Named<T>>(at)[i].second; };
  all.key = [](void* at, std::size_t i) -> auto& { return as<Named<T>>(at)[i].first; };
  return all;
}

// The one whose type of JSON is found, or else the first.
template <class... T>
Codec<std::variant<T...>> either(const Codec<T>&... kinds) {
  using Any = std::variant<T...>;
  return Codec<Any>(
      Shape{.kind = Kind::either,
            .parts = {kinds...},
            .parse = read_either,
            .state = [](void* at) { return as<Any>(at).index(); },
            .set_state =
                [](void* at, std::size_t i) {
                  ((i-- == 0 ? void(as<Any>(at).template emplace<T>()) : void()), ...);
                },
            .part =
                [](void* at, std::size_t) {
                  return std::visit([](auto& held) -> void* { return &held; }, as<Any>(at));
                }});
}

// Adds a rule, which is asked only about values that were read without a fault.
template <class T, class Rule>
Codec<T> checked(Codec<T> inner, Rule rule) {
  inner.parse = [parse = inner.parse, rule](const Json& json, Value value, Reader& reader) {
    const std::size_t before = reader.error_count();
    parse(json, value, reader);
    if (reader.error_count() == before) rule(as<T>(value.address), reader);
  };
  return inner;
}

}  // namespace codec
}  // namespace flipbook::core
