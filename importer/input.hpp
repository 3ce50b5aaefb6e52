// Telling the kinds of input apart.
#pragma once

#include "importer/options.hpp"
#include "importer/sheets/sheet.hpp"
#include "importer/stills/sequence.hpp"

namespace flipbook::core::importer {

enum class InputKind { video, picture, stills, sheet, playlist };

class Input {
 public:
  // Finds its files, and decodes no video. `observer` must outlive it and its footage.
  static Result<Input> find(const fs::path& path, const BakeOptions& options,
                            const Observer& observer);

  InputKind kind() const { return kind_; }
  const fs::path& path() const { return path_; }
  const std::vector<fs::path>& files() const { return files_; }
  std::vector<std::string> tags() const;             // "" for the whole, then those of a sheet
  std::optional<SheetCanvas> shared_canvas() const;  // of the tags of a sheet with pivots
  Result<std::string> hash();                        // of its files, which are read once
  // Whether a clip that records this hash was baked from the input as it is now.
  Result<bool> has_hash(const std::string& recorded);
  Result<std::unique_ptr<Footage>> open(const BakeOptions& options, int threads) const;

 private:
  Input(fs::path path, const Observer& observer) : path_(std::move(path)), observer_(&observer) {}

  InputKind kind_ = InputKind::video;
  fs::path path_;
  const Observer* observer_;
  std::vector<fs::path> files_;
  Sequence stills_;
  std::shared_ptr<const Sheet> sheet_;
  std::optional<std::string> hash_;
  // Flipbook 0.1.0 read fewer stills, and one page of a sheet. None where it hashed as we do.
  std::vector<fs::path> first_release_files_;
  std::optional<std::string> first_release_hash_;
};

// Those that Input would read, with none of them judged or decoded.
std::vector<fs::path> files_of_input(const fs::path& input);

// "intro" for intro.mp4, intro/ and intro_%04d.png.
std::string default_id(const fs::path& input);

}  // namespace flipbook::core::importer
