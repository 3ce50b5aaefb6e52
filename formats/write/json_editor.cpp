#include "formats/write/json_editor.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include <fmt/core.h>

// The text has been parsed, so nothing here can run past its end.
namespace flipbook::core {
namespace {

constexpr std::string_view line_ends = "\r\n";
constexpr std::string_view blanks = " \t";

// Past the spaces and comments at `at`. With `within_line`, it stops at the end of the line.
std::size_t past_filler(std::string_view text, std::size_t at, bool within_line = false) {
  while (at < text.size()) {
    if (text[at] == '/') {
      at = text[at + 1] == '*' ? text.find("*/", at + 2) + 2
                               : std::min(text.find_first_of(line_ends, at), text.size());
    } else if (text[at] == ' ' || text[at] == '\t' ||
               (!within_line && (text[at] == '\r' || text[at] == '\n'))) {
      ++at;
    } else {
      break;
    }
  }
  return at;
}

std::size_t past_scalar(std::string_view text, std::size_t at) {
  if (text[at] != '"') return std::min(text.find_first_of(",]}/ \t\r\n", at), text.size());
  for (++at; text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  return at + 1;
}

// The blanks that lead up to `at`, if nothing else is before it on its line.
std::optional<std::string_view> indent_at(std::string_view text, std::size_t at) {
  const std::size_t before = text.find_last_not_of(blanks, at - 1);
  if (text[before] != '\n' && text[before] != '\r') return std::nullopt;
  return text.substr(before + 1, at - before - 1);
}

// What stands between two values, if it is `mark` and blanks alone.
std::optional<std::string_view> plain_gap(std::string_view text, std::size_t begin, std::size_t end,
                                          char mark) {
  const std::string_view gap = text.substr(begin, end - begin);
  const auto is_plain = [&](char c) { return c == mark || c == ' ' || c == '\t'; };
  return std::ranges::all_of(gap, is_plain) ? std::optional(gap) : std::nullopt;
}

// The line end at `at`, or nothing.
std::string_view newline_at(std::string_view text, std::size_t at) {
  if (at >= text.size() || (text[at] != '\r' && text[at] != '\n')) return {};
  return text.substr(at, text.substr(at, 2) == "\r\n" ? 2 : 1);
}

}  // namespace

std::string place_of(const JsonPath& path) {
  std::string place;
  for (const auto& step : path) {
    const auto* name = std::get_if<std::string>(&step);
    place += name ? fmt::format("{}{}", place.empty() ? "" : ".", *name)
                  : fmt::format("[{}]", std::get<std::size_t>(step));
  }
  return place;
}

Result<JsonEditor> JsonEditor::open(std::string text, const std::string& file) {
  auto json = parse_json(text, file);
  if (!json) return json.error();
  JsonEditor editor;
  editor.newline_ = newline_at(text, text.find_first_of(line_ends));
  if (editor.newline_.empty()) editor.newline_ = "\n";
  std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  editor.text_ = std::move(text);
  editor.file_ = file;
  editor.json_ = std::make_unique<const Json>(std::move(*json));
  editor.root_ = std::make_unique<Span>();
  editor.measure(*editor.json_, at, *editor.root_);
  return editor;
}

void JsonEditor::measure(const Json& json, std::size_t& at, Span& span) const {
  span.json = &json;
  span.begin = past_filler(text_, at);
  if (!json.object() && !json.array()) {
    span.end = at = past_scalar(text_, span.begin);
    return;
  }
  const auto pass_mark = [&] { at = past_filler(text_, at) + 1; };
  span.parts.resize(json.fields().size() + json.items().size());
  for (std::size_t i = 0; i < span.parts.size(); ++i) {
    pass_mark();  // the bracket, or a comma
    Span& part = span.parts[i];
    if (json.object()) {
      span.part_named.emplace(json.fields()[i].first, i);
      part.name_begin = past_filler(text_, at);
      part.name_end = at = past_scalar(text_, part.name_begin);
      pass_mark();
    }
    measure(json.object() ? json.fields()[i].second : json.items()[i], at, part);
  }
  if (span.parts.empty()) pass_mark();
  pass_mark();
  span.end = at;
}

Status JsonEditor::set(const JsonPath& path, const std::string& name, const Json& value,
                       std::string_view after) {
  const auto index_in = [](const Span& object, std::string_view field) {
    const auto found = object.part_named.find(field);
    return found == object.part_named.end() ? object.parts.size() : found->second;
  };
  const Span* object = root_.get();
  for (const auto& step : path) {
    const auto* field = std::get_if<std::string>(&step);
    const std::size_t index = field ? index_in(*object, *field) : std::get<std::size_t>(step);
    const bool exists = index < object->parts.size() && (field || object->json->array());
    object = exists ? &object->parts[index] : nullptr;
    if (!object || replaced_.contains(object))
      return Error{ErrorCode::not_found, file_, place_of(path), "there is no such value"};
  }
  if (!object->json->object())
    return Error{ErrorCode::invalid, file_, place_of(path), "this is not an object"};

  std::string written;
  append_json_line(value, /*spaced=*/true, written);
  if (const std::size_t index = index_in(*object, name); index < object->parts.size()) {
    const Span* present = &object->parts[index];
    replaced_.erase(present);
    if (*present->json != value) replaced_.emplace(present, std::move(written));
    return {};
  }
  Additions& additions = added_[object];
  const auto [known, is_new] = additions.field_named.try_emplace(name, additions.fields.size());
  if (is_new) additions.fields.emplace_back();
  additions.fields[known->second] = {
      name, std::move(written), after.empty() ? object->parts.size() : index_in(*object, after)};
  return {};
}

std::string JsonEditor::field_text(const Addition& field, const Span* neighbour) const {
  std::string text = format_json_line(field.name);
  const auto colon =
      neighbour ? plain_gap(text_, neighbour->name_end, neighbour->begin, ':') : std::nullopt;
  if (colon && colon->ends_with("  ")) {  // the values stand in a column
    text += colon->substr(0, colon->find(':') + 1);
    text.resize(std::max(text.size() + 1, neighbour->begin - neighbour->name_begin), ' ');
  } else {
    text += colon.value_or(": ");
  }
  return text + field.value;
}

void JsonEditor::add_after(const Span& object, std::size_t index, std::span<const Addition> fields,
                           std::vector<Splice>& splices) const {
  const Span& neighbour = object.parts[index];
  const std::size_t next = past_filler(text_, neighbour.end, /*within_line=*/true);
  const bool has_comma = text_[next] == ',';
  const std::size_t line_end = has_comma ? past_filler(text_, next + 1, true) : next;
  const std::string_view newline = newline_at(text_, line_end);
  const auto indent = indent_at(text_, neighbour.name_begin);
  std::string added;
  if (indent && !newline.empty()) {
    // A comment at the end of the neighbour's line is the neighbour's.
    for (const Addition& field : fields) {
      added += fmt::format("{}{}{}{}", newline, *indent, field_text(field, &neighbour),
                           has_comma || &field != &fields.back() ? "," : "");
    }
    if (!has_comma) splices.push_back({neighbour.end, neighbour.end, ","});
    splices.push_back({line_end, line_end, std::move(added)});
    return;
  }
  const bool is_tight = neighbour.begin == neighbour.name_end + 1;
  const bool is_spaced =
      index == 0 ? !is_tight : text_[neighbour.name_begin - 1] != ',' && !(is_tight && indent);
  for (const Addition& field : fields)
    added += fmt::format(",{}{}", is_spaced ? " " : "", field_text(field, &neighbour));
  splices.push_back({neighbour.end, neighbour.end, std::move(added)});
}

void JsonEditor::add_last(const Span& object, std::span<const Addition> fields,
                          std::vector<Splice>& splices) const {
  const Span* last = object.parts.empty() ? nullptr : &object.parts.back();
  const std::size_t brace = object.end - 1;
  const auto brace_indent = indent_at(text_, brace);
  std::string added;
  // The outermost object is a list of entries, and those get a line each however it was typed.
  if (!brace_indent && &object != root_.get()) {
    if (last) return add_after(object, object.parts.size() - 1, fields, splices);
    for (const Addition& field : fields)
      added += fmt::format("{} {}", added.empty() ? "" : ",", field_text(field, nullptr));
    if (text_[brace - 1] != ' ') added += ' ';
    splices.push_back({object.begin + 1, object.begin + 1, std::move(added)});
    return;
  }
  const std::string deeper = fmt::format("{}{}", brace_indent.value_or(""),
                                         brace_indent.value_or("").ends_with('\t') ? "\t" : "  ");
  const auto indent = last ? indent_at(text_, last->name_begin) : std::nullopt;
  if (!brace_indent) added = newline_;
  for (const Addition& field : fields) {
    added += fmt::format("{}{}{}{}", indent.value_or(deeper), field_text(field, last),
                         &field == &fields.back() ? "" : ",", newline_);
  }
  if (last) splices.push_back({last->end, last->end, ","});
  const std::size_t at = brace - brace_indent.value_or("").size();
  splices.push_back({at, at, std::move(added)});
}

std::string JsonEditor::text() const {
  std::vector<Splice> splices;
  splices.reserve(replaced_.size() + added_.size());
  for (const auto& [span, value] : replaced_) splices.push_back({span->begin, span->end, value});
  for (const auto& [object, additions] : added_) {
    const std::size_t count = object->parts.size();
    std::map<std::size_t, std::vector<Addition>> groups;
    for (const Addition& field : additions.fields) groups[field.after].push_back(field);
    // These two would each put a comma after the last field.
    if (count > 0 && groups.contains(count - 1) && groups.contains(count)) {
      std::ranges::move(groups[count], std::back_inserter(groups[count - 1]));
      groups.erase(count);
    }
    for (const auto& [after, fields] : groups)
      after < count ? add_after(*object, after, fields, splices)
                    : add_last(*object, fields, splices);
  }
  std::ranges::stable_sort(splices, {}, &Splice::begin);
  std::string edited;
  std::size_t copied = 0;
  for (const Splice& splice : splices) {
    if (splice.begin < copied) continue;  // it is within a value that was replaced
    edited.append(text_, copied, splice.begin - copied).append(splice.text);
    copied = splice.end;
  }
  edited.append(text_, copied);
  // Last, since a field that goes may be the neighbour of one that has come.
  return erased_.empty() ? edited : open(std::move(edited), file_)->text_without(erased_);
}

std::string JsonEditor::text_without(const std::set<std::string>& names) const {
  constexpr char gone = '\0';  // which no JSON holds
  std::string marked = text_;
  std::size_t last_comma = 0;  // of the fields that stay
  for (std::size_t i = 0; i < json_->fields().size(); ++i) {
    const Span& field = root_->parts[i];
    const std::size_t comma = i + 1 < root_->parts.size() ? past_filler(text_, field.end) : 0;
    if (!names.contains(json_->fields()[i].first)) {
      last_comma = comma;
      continue;
    }
    if (comma > 0) marked[comma] = gone;
    std::size_t begin = field.name_begin;
    // A line that holds nothing else goes with it.
    if (!newline_at(text_, text_.find_first_not_of(", \t", field.end)).empty()) {
      const std::size_t before = text_.find_last_not_of(blanks, begin - 1);
      begin = before + 1;
      if (text_[before] == '\n') begin -= text_[before - 1] == '\r' ? 2 : 1;
    }
    marked.replace(begin, field.end - begin, field.end - begin, gone);
  }
  if (last_comma > 0) marked[last_comma] = gone;
  std::erase(marked, gone);
  return marked;
}

}  // namespace flipbook::core
