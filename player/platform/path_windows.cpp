// The text of a path. Nothing here asks the system.
#include <algorithm>
#include <utility>
#include <vector>

#include "formats/base/portable_names.hpp"
#include "player/platform/filesystem.hpp"

namespace flipbook::core::fs {
namespace {

bool starts_with_drive(std::string_view text) {
  return text.size() >= 2 && text[1] == ':' && (text[0] | 0x20) >= 'a' && (text[0] | 0x20) <= 'z';
}

bool starts_with_share(std::string_view text) {
  return text.size() > 2 && text.starts_with("//") && text[2] != '/';
}

std::size_t end_of_name(std::string_view text, std::size_t start) {
  return std::min(text.find('/', start), text.size());
}

std::size_t end_of_slashes(std::string_view text, std::size_t start) {
  return std::min(text.find_first_not_of('/', start), text.size());
}

// "C:", "//server/share" or nothing.
std::string_view volume_of(std::string_view text) {
  if (starts_with_drive(text)) return text.substr(0, 2);
  if (!starts_with_share(text)) return {};
  return text.substr(0, end_of_name(text, end_of_name(text, 2) + 1));
}

}  // namespace

path::path(std::string text) : text_(std::move(text)) {
  std::ranges::replace(text_, '\\', '/');
  if (text_.starts_with("//?/UNC/")) text_.erase(2, 6);
  if (text_.starts_with("//?/") && starts_with_drive(text_.substr(4))) text_.erase(0, 4);
  root_length_ = end_of_slashes(text_, volume_of(text_).size());
}

path path::names(std::string text) {
  path result;
  result.text_ = std::move(text);
  return result;
}

bool path::is_absolute() const {
  return root_length_ > 2 && !volume_of(text_).empty();
}

path path::parent_path() const {
  const std::string above = text_.substr(0, text_.size() - filename().text_.size());
  path parent = *this;
  parent.text_.resize(std::max(above.find_last_not_of('/') + 1, root_length_));
  return parent;
}

path path::filename() const {
  return names(text_.substr(std::max(text_.rfind('/') + 1, root_length_)));
}

path path::stem() const {
  const std::string name = filename().text_;
  const std::size_t dot = name.rfind('.');
  return names(dot == 0 || name == ".." ? name : name.substr(0, dot));
}

path path::extension() const {
  return names(filename().text_.substr(stem().text_.size()));
}

path path::lexically_normal() const {
  const std::string volume(volume_of(std::string_view(text_).substr(0, root_length_)));
  const bool has_top = is_absolute() || root_length_ > volume.size();
  path normal = has_top ? volume + '/' : volume;
  for (const path& name : relative_path()) {
    if (name.text_ == ".") continue;
    if (name.text_ == ".." && normal.has_filename() && normal.filename().text_ != "..") {
      normal = normal.parent_path();
    } else if (name.text_ != ".." || !has_top) {
      normal /= name;
    }
  }
  return normal.empty() && !empty() ? "." : normal;
}

path path::lexically_relative(const path& base) const {
  if (root_path() != base.root_path()) return {};
  auto [own, other] = std::ranges::mismatch(*this, base);
  int ups = 0;
  for (; other != base.end(); ++other) ups += *other == ".." ? -1 : *other == "." ? 0 : 1;
  if (ups < 0) return {};
  path relative;
  for (; ups > 0; --ups) relative /= "..";
  for (; own != end(); ++own) relative /= *own;
  return relative.empty() ? "." : relative;
}

path path::lexically_proximate(const path& base) const {
  const path relative = lexically_relative(base);
  return relative.empty() ? *this : relative;
}

path& path::replace_extension(const path& ending) {
  text_.resize(text_.size() - extension().text_.size());
  if (!ending.empty() && !ending.text_.starts_with('.')) text_ += '.';
  text_ += ending.text_;
  return *this;
}

path& path::operator/=(const path& more) {
  if (empty() || more.is_absolute()) return *this = more;
  if (more.text_.starts_with('/')) return *this = std::string(volume_of(text_)) + more.text_;
  if (!has_relative_path() && is_absolute() && !text_.ends_with('/')) *this = text_ + '/';
  text_ += has_filename() ? '/' + more.text_ : more.text_;
  return *this;
}

std::weak_ordering path::compare(const path& other) const {
  const auto folded = [](const path& whole) {
    std::vector<std::string> elements{fold_case(whole.root_path().lexically_normal().text_)};
    for (const path& name : whole.relative_path()) elements.push_back(fold_case(name.text_));
    return elements;
  };
  return folded(*this) <=> folded(other);
}

path::iterator path::begin() const {
  return {*this, 0};
}

path::iterator path::end() const {
  return {*this, text_.size()};
}

path path::iterator::operator*() const {
  if (is_at_root()) return whole_->root_path();
  return names(whole_->text_.substr(start_, end_of_name(whole_->text_, start_) - start_));
}

path::iterator& path::iterator::operator++() {
  const std::string& text = whole_->text_;
  start_ = is_at_root() ? whole_->root_length_ : end_of_slashes(text, end_of_name(text, start_));
  return *this;
}

path::iterator path::iterator::operator++(int) {
  const iterator before = *this;
  ++*this;
  return before;
}

}  // namespace flipbook::core::fs
