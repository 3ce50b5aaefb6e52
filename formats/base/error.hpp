// Errors are values. Library code prints nothing, throws nothing and never exits.
#pragma once

#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

namespace flipbook::core {

enum class ErrorCode {
  not_found,    // a file, id or name that does not exist
  io,           // the system refused a read or a write
  invalid,      // a file that is damaged or breaks its format
  unsupported,  // a newer version, or a feature that this build or machine lacks
  limit,        // past a stated limit, or out of space
  usage,        // a wrong argument, option or order of calls
  cancelled,
  pending,  // a remote file has yet to arrive
};

struct Error {
  ErrorCode code = ErrorCode::invalid;
  std::string file;     // as the user would name it; may be empty
  std::string place;    // "line 3, column 7" or "tracks[2].ease"; may be empty
  std::string message;  // one sentence: lower-case start, no full stop
  bool minor = false;   // a scene or cutscene still plays, without the file that this is about

  bool operator==(const Error&) const = default;
};

// "file: place: message", without the parts that are empty.
std::string describe(const Error& error);

// With only a message, for a caller that knows the file to add.
inline Error usage_error(std::string message) {
  return {.code = ErrorCode::usage, .message = std::move(message)};
}
inline Error limit_error(std::string message) {
  return {.code = ErrorCode::limit, .message = std::move(message)};
}
inline Error unsupported_error(std::string message) {
  return {.code = ErrorCode::unsupported, .message = std::move(message)};
}

inline Error of_file(const std::string& path, Error error) {
  error.file = path;
  return error;
}

// What the system refused: "cannot read it: permission denied".
Error system_failure(const std::string& file, std::string_view doing, std::error_code cause);
std::error_code last_system_error();

// A value, or the reason why there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}
  Result(Error error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() { return std::get<0>(state_); }
  const T& operator*() const { return std::get<0>(state_); }
  T* operator->() { return &std::get<0>(state_); }
  const T* operator->() const { return &std::get<0>(state_); }
  const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

// Success (`return {};`), or the reason for a failure.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }
  const Error& error() const { return *error_; }

 private:
  std::optional<Error> error_;
};

// Gives `field` the value, where there is one.
template <class Field, class T>
Status assign(Field& field, Result<T> result) {
  if (!result) return result.error();
  field = std::move(*result);
  return {};
}

// Collects everything that is wrong with a file, so that it is all reported together.
struct Diagnostics {
  std::vector<Error> errors;
  std::vector<Error> warnings;

  bool can_play() const;          // every error is minor
  void take(Diagnostics& other);  // moves its findings to the end of these
};

}  // namespace flipbook::core
