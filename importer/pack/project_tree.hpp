// A project's files and folders, and which of them no pack may hold.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "formats/base/exact_case.hpp"
#include "importer/store/glob.hpp"
#include "importer/store/system.hpp"
#include "player/platform/disk.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

enum class Barred { no, footage, tests, trash, backup, hidden, checksums, pack, cache, sources };

const char* barred_name(Barred why);

bool is_pack_file(const fs::path& file);  // by its name, or by how it starts

// Other threads may use only its `files`.
class ProjectTree {
 public:
  // Reads each clip.json, to learn what is footage.
  explicit ProjectTree(const fs::path& project_root);
  // Of a pack, from which only a target's reach can be found.
  ProjectTree(fs::path pack_root, std::shared_ptr<const FileSource> entries)
      : root(std::move(pack_root)), files(std::move(entries)), is_pack_(true) {}

  bool is_pack() const { return is_pack_; }
  bool is_file(const std::string& path) const;
  bool is_folder(const std::string& path) const;
  // As paths, sorted. A link that leads back up is not among them.
  std::vector<std::string> children(const std::string& folder) const;

  Barred barred(const std::string& path) const;  // a file or a folder, and whatever it links to

  // Visits each file that `glob` matches. A barred folder is visited in place of what it holds.
  void expand(const Glob& glob, const std::function<void(const std::string&)>& visit,
              const std::string& folder = "") const;

  const fs::path root;
  const ExactCase files;

 private:
  void find_footage(const std::string& id, const std::string& folder);
  Barred barred_by_name(const std::string& path) const;

  bool is_pack_ = false;
  fs::path real_root_;
  std::set<FileIdentity> footage_;
  mutable std::map<std::string, Barred> barred_folders_;  // of those that were asked about
};

}  // namespace flipbook::core::importer
