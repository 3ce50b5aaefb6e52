// Which of a project's languages a pack holds.
#pragma once

#include <map>
#include <set>

#include "formats/clip.hpp"

namespace flipbook::core::importer {

// A project as it would be with only those: locales/ and strings/ list no others. It is for one
// thread, and takes the files not to change.
class PackLanguages final : public FileSource {
 public:
  explicit PackLanguages(const FileSource& files) : files_(files) {}

  // Keeps what serves those that are `wanted`, and the project's own. With none wanted, all stay.
  void choose(std::vector<std::string> wanted, const std::string& authored);

  // Each that has strings or a folder and ships, after the project's own.
  const std::vector<std::string>& shipped() const { return shipped_; }
  const std::set<std::string>& dropped() const { return dropped_; }  // files and folders
  bool is_dropped(std::string_view path) const;                      // or lies in one

  // Notes the languages of the captions, and takes out those that do not ship.
  void sift(Named<std::vector<Caption>>& captions);
  Status check_wanted() const;  // that each is the project's, once all captions have been sifted

  Result<std::uint64_t> size(const std::string& path) const override { return files_.size(path); }
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    return files_.read(path, offset, into);
  }
  std::vector<std::string> list(const std::string& folder) const override;

 private:
  Answer recall(const Question& question, const std::function<Answer()>& make) const override;
  std::vector<std::string> sifted(const std::vector<std::string>& names) const;

  const FileSource& files_;
  std::string authored_;
  std::vector<std::string> wanted_, shipped_;
  std::set<std::string> known_, dropped_;
  mutable std::map<Question, Answer> answers_;
};

}  // namespace flipbook::core::importer
