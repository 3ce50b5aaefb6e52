// Changes fields of a JSON text that a person wrote, and keeps every other byte of it.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/base/json.hpp"

namespace flipbook::core {

// The way to a value: the name of a field, or the index of an item, at each level.
using JsonPath = std::vector<std::variant<std::string, std::size_t>>;

std::string place_of(const JsonPath& path);  // "tracks[2].mask"

// Paths are those of the text as it was opened. Any number of changes take linear time together.
class JsonEditor {
 public:
  // Takes what parse_json does. `file` is for errors.
  static Result<JsonEditor> open(std::string text, const std::string& file);

  const Json& json() const { return *json_; }  // as it was opened

  // Gives a field of the object at `path` a value; one that it has already keeps its spelling. A
  // new field follows the field `after`, or else comes last, and is laid out like its neighbour.
  Status set(const JsonPath& path, const std::string& name, const Json& value,
             std::string_view after = {});

  void erase(const std::string& name) { erased_.insert(name); }  // a field of the outermost object

  std::string text() const;

 private:
  // Where a value is in the text.
  struct Span {
    std::size_t name_begin = 0, name_end = 0;  // of a field's, with its quotes
    std::size_t begin = 0, end = 0;
    const Json* json = nullptr;
    std::vector<Span> parts;
    std::map<std::string_view, std::size_t> part_named;
  };
  struct Addition {
    std::string name, value;
    std::size_t after = 0;  // the index of a part; past them all to come last
  };
  struct Additions {
    std::vector<Addition> fields;
    std::map<std::string, std::size_t> field_named;
  };
  struct Splice {
    std::size_t begin = 0, end = 0;
    std::string text;
  };

  JsonEditor() = default;

  void measure(const Json& json, std::size_t& at, Span& span) const;
  std::string text_without(const std::set<std::string>& names) const;
  std::string field_text(const Addition& field, const Span* neighbour) const;
  void add_after(const Span& object, std::size_t index, std::span<const Addition> fields,
                 std::vector<Splice>& splices) const;
  void add_last(const Span& object, std::span<const Addition> fields,
                std::vector<Splice>& splices) const;

  std::string text_;
  std::string file_;
  std::string newline_;
  std::unique_ptr<const Json> json_;
  std::unique_ptr<Span> root_;
  std::map<const Span*, std::string> replaced_;
  std::map<const Span*, Additions> added_;  // by object
  std::set<std::string> erased_;
};

}  // namespace flipbook::core
