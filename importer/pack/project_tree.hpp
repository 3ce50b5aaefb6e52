// A project's files and folders, and which of them no pack may hold.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "importer/store/system.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {

enum class Barred { no, footage, tests, trash, backup, hidden, checksums, pack, cache };

const char* barred_name(Barred why);

// `*` and `?` stand for any characters, and for one, within a name.
bool matches_name(std::string_view pattern, std::string_view name);

bool is_pack_file(const std::filesystem::path& file);  // by its name, or by how it starts

class ProjectTree {
 public:
  // Reads each clip.json, to learn what is footage.
  explicit ProjectTree(const std::filesystem::path& project_root);

  bool is_file(const std::string& path) const;
  bool is_folder(const std::string& path) const;
  // As paths, sorted. A link that leads back up is not among them.
  std::vector<std::string> children(const std::string& folder) const;

  Barred barred(const std::string& path) const;  // a file or a folder, and whatever it links to

  // Visits each file that `glob` matches, or that is in a folder that it matches. `**` stands for
  // any folders. A folder that is barred is visited in place of what it holds.
  void expand(const std::string& glob, const std::function<void(const std::string&)>& visit) const;

  const std::filesystem::path root;
  const DiskSource files;

 private:
  void find_footage(const std::string& folder);
  Barred barred_place(const std::string& path) const;
  void expand(const std::string& path, std::span<const std::string_view> rest,
              std::set<std::string>& found) const;

  std::filesystem::path real_root_;
  std::set<FileIdentity> footage_;
};

}  // namespace flipbook::core::importer
