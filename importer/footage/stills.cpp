#include "importer/footage/stills.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "formats/disk.hpp"
#include "formats/names.hpp"

namespace flipbook::core::importer {
namespace {

namespace fs = std::filesystem;

// The number in `name`, if the pattern would write it just so.
std::optional<std::uint64_t> number_in(const std::string& name, const NamePattern& pattern) {
  std::uint64_t number = 0;
  if (!name.starts_with(pattern.before)) return std::nullopt;
  std::from_chars(name.data() + pattern.before.size(), name.data() + name.size(), number);
  const std::string written =
      fmt::format("{}{:0{}}{}", pattern.before, number, pattern.digits, pattern.after);
  return written == name ? std::optional(number) : std::nullopt;
}

void warn_of_gap(const std::vector<std::string>& names, const NamePattern& pattern,
                 const fs::path& input, const Observer& observer) {
  const auto gap = std::ranges::adjacent_find(names, [&](const auto& a, const auto& b) {
    return *number_in(a, pattern) + 1 != *number_in(b, pattern);
  });
  if (gap == names.end()) return;
  observer.warn({.file = input.string(),
                 .message = fmt::format("the numbers jump from {} to {}, which are shown in a row",
                                        gap[0], gap[1])});
}

class StillRenderer final : public Renderer {
 public:
  StillRenderer(const std::vector<fs::path>& files, const Framing& framing)
      : files_(files), framer_(framing) {}

  Status fetch(std::size_t picture) override {
    picture_ = picture;
    return {};
  }

  Status render(Planes& frame) override {
    Status read = reader_.read(DiskSource({}), files_[picture_].string(), image_);
    if (!read) return read;
    frame.assign(image_);
    return framer_.frame(frame, {}, image_.size());
  }

 private:
  const std::vector<fs::path>& files_;
  std::size_t picture_ = 0;
  ImageReader reader_;
  Image image_;
  Framer framer_;
};

class Stills final : public Footage {
 public:
  explicit Stills(std::vector<fs::path> files) : files_(std::move(files)) {}

  std::unique_ptr<Renderer> make_renderer(const Framing& framing) override {
    return std::make_unique<StillRenderer>(files_, framing);
  }

  void report_damage(const Observer& observer) const override {
    for (const fs::path& file : files_) {
      const auto own = read_image_size(DiskSource({}), file.string());
      if (!own || *own == size) continue;
      observer.warn({.file = file.string(),
                     .message = fmt::format("this is {}x{}, but the first picture is {}x{}; "
                                            "pictures of another size are fitted into that",
                                            own->width, own->height, size.width, size.height)});
      return;
    }
  }

 private:
  std::vector<fs::path> files_;
};

}  // namespace

std::optional<NamePattern> parse_name_pattern(const std::string& name) {
  const std::size_t percent = name.rfind('%');
  if (percent == std::string::npos) return std::nullopt;
  const std::size_t end = name.find_first_not_of("0123456789", percent + 1);
  if (end == std::string::npos || name[end] != 'd' || end > percent + 3) return std::nullopt;
  NamePattern pattern{name.substr(0, percent), name.substr(end + 1), 1};
  std::from_chars(&name[percent + 1], &name[end], pattern.digits);
  return pattern;
}

Result<std::vector<fs::path>> list_stills(const fs::path& input, const Observer& observer) {
  std::error_code ignored;
  const auto pattern = fs::is_directory(input, ignored)
                           ? std::nullopt
                           : parse_name_pattern(input.filename().string());
  const fs::path folder = pattern ? input.parent_path() : input;
  std::vector<std::string> names = DiskSource(folder).list("");
  std::erase_if(names, [&](const std::string& name) {
    return pattern ? !number_in(name, *pattern) : name.starts_with('.') || !is_image_name(name);
  });
  if (names.empty()) {
    return Error{
        ErrorCode::not_found, input.string(), "",
        pattern
            ? "no file matches this pattern"
            : "this folder holds no PNG, JPEG, BMP or TGA pictures; for videos, name the files"};
  }
  std::ranges::sort(names, natural_less);
  if (pattern) warn_of_gap(names, *pattern, input, observer);
  std::vector<fs::path> files;
  files.reserve(names.size());
  for (const std::string& name : names) files.push_back(folder / name);
  return files;
}

Result<std::unique_ptr<Footage>> open_stills(std::vector<fs::path> files, FrameRate rate) {
  const auto size = read_image_size(DiskSource({}), files.front().string());
  if (!size) return size.error();
  Cadence cadence = steady_cadence(files.size(), rate);
  std::unique_ptr<Footage> stills = std::make_unique<Stills>(std::move(files));
  stills->size = *size;
  stills->cadence = std::move(cadence);
  return stills;
}

}  // namespace flipbook::core::importer
