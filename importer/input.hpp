// Telling the kinds of input apart.
#pragma once

#include "importer/footage/sheet.hpp"
#include "importer/options.hpp"
#include "importer/stills/sequence.hpp"

namespace flipbook::core::importer {

class Input {
 public:
  // Finds its files, and decodes no video. `observer` must outlive it and its footage.
  static Result<Input> find(const std::filesystem::path& path, const Observer& observer);

  const std::filesystem::path& path() const { return path_; }
  std::vector<std::string> tags() const;  // "" for the whole, then those of a sheet
  Result<std::string> hash();             // of all its files, which are read once
  // Whether a clip that records this hash was baked from the input as it is now.
  Result<bool> has_hash(const std::string& recorded);
  Result<std::unique_ptr<Footage>> open(const BakeOptions& options, int threads) const;

 private:
  Input(std::filesystem::path path, const Observer& observer)
      : path_(std::move(path)), observer_(&observer) {}

  std::filesystem::path path_;
  const Observer* observer_;
  std::vector<std::filesystem::path> files_;
  std::optional<Sequence> stills_;
  std::optional<Sheet> sheet_;
  std::optional<std::string> hash_;
};

// Those that Input would read, with none of them judged or decoded.
std::vector<std::filesystem::path> files_of_input(const std::filesystem::path& input);

// "intro" for intro.mp4, intro/ and intro_%04d.png.
std::string default_id(const std::filesystem::path& input);

}  // namespace flipbook::core::importer
