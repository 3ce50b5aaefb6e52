// What a project's scenes, cutscenes, triggers, strings and settings reach.
#pragma once

#include <map>
#include <set>

#include "formats/clip.hpp"
#include "importer/footage/observer.hpp"
#include "importer/pack/project_tree.hpp"
#include "player/timeline/sequence.hpp"

namespace flipbook::core::importer {

struct Use {
  std::string file;
  std::string place;

  // `error`, with who would have missed the file that it is about.
  Error blame(Error error) const;
};

enum class FileKind {
  settings,
  scene,
  cutscene,
  triggers,
  strings,
  effect,
  font,
  image,
  sound,
  data
};

const char* kind_name(FileKind kind);

struct ReachedFile {
  FileKind kind = FileKind::data;
  Use use;                          // the first
  std::optional<std::string> text;  // what ships in its place
};

struct ReachedClip {
  Use use;
  Clip clip;
  core::Sequence sequence;  // its reader is of the tree's files
};

struct Reach {
  Project project;
  std::map<std::string, ReachedFile> files;  // by path
  std::map<std::string, ReachedClip> clips;  // by folder
  std::set<std::string> other_languages;     // their files and folders, which were not asked for
};

// Reads and judges every text and font, and of a picture or a sound only that it is there. The
// error is the first that it met, and names the other files that have one. With a `target`, the
// path of a scene, cutscene or clip, it starts from that alone, and keeps only the strings in use.
// With `languages`, it keeps to those and the project's own.
Result<Reach> find_reach(const ProjectTree& tree, const std::optional<std::string>& target,
                         const std::vector<std::string>& languages, const Observer& observer);

}  // namespace flipbook::core::importer
