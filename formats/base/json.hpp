// A JSON value that keeps the order of its fields. Only json.cpp includes the parser's header,
// which is slow to compile, and whose own ordered map takes quadratic time to fill.
#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "formats/base/error.hpp"
#include "formats/base/file_source.hpp"

namespace flipbook::core {

class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;

  Json() = default;  // null
  Json(bool value) : value_(value) {}
  Json(double value) : value_(value) {}
  Json(std::integral auto value) : value_(static_cast<double>(value)) {}
  Json(const char* value) : value_(std::string(value)) {}
  Json(std::string_view value) : value_(std::string(value)) {}
  Json(const std::string& value) : value_(value) {}
  Json(std::string&& value) : value_(std::move(value)) {}
  Json(Array value) : value_(std::move(value)) {}
  Json(Object value) : value_(std::move(value)) {}
  // Out of line, because they are recursive and large.
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  // Each is null when the value is of another type.
  const bool* boolean() const { return std::get_if<bool>(&value_); }
  const double* number() const { return std::get_if<double>(&value_); }
  const std::string* string() const { return std::get_if<std::string>(&value_); }
  const Array* array() const { return std::get_if<Array>(&value_); }
  const Object* object() const { return std::get_if<Object>(&value_); }
  bool is_null() const { return value_.index() == 0; }

  const Json* find(std::string_view key) const;  // null when absent, or when not an object
  void set(std::string_view key, Json value);    // in place, else last; makes this an object
  void erase(std::string_view key);

  // For JSON in which anything may be absent or of another type: each is then null or empty.
  const Json& operator[](std::string_view key) const;
  std::span<const Json> items() const { return array() ? *array() : std::span<const Json>(); }
  std::span<const Object::value_type> fields() const;
  std::string text() const { return string() ? *string() : ""; }

  bool operator==(const Json& other) const;

 private:
  std::variant<std::monostate, bool, double, std::string, Array, Object> value_;
};

// Other programs' files may write a field twice; in our own it is a slip.
enum class RepeatedFields { refuse, keep };

// Takes a byte-order mark, CRLF and comments. `file` is for errors, which give line and column.
Result<Json> parse_json(std::string_view text, const std::string& file,
                        RepeatedFields repeated = RepeatedFields::refuse);
Result<Json> read_json(const FileSource& files, const std::string& path,
                       RepeatedFields repeated = RepeatedFields::refuse);

std::string format_json_line(const Json& json);  // no spaces and no newline
void append_json_line(const Json& json, bool spaced, std::string& out);

// The JSON object that a model value was read from. The writer starts from it, which is how field
// order, spelling and unknown fields survive a save. It plays no part in comparing values.
struct Origin {
  std::shared_ptr<const Json> json;

  bool operator==(const Origin& /*other*/) const { return true; }
};

}  // namespace flipbook::core
