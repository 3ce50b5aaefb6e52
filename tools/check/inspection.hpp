// What the rules of one check share: the project, what has been read of it, and the findings.
#pragma once

#include <map>
#include <set>

#include "formats/strings.hpp"
#include "player/text/fonts.hpp"
#include "player/timeline/resolve.hpp"
#include "tools/check/check.hpp"
#include "tools/check/rehearsal.hpp"

namespace flipbook::core {

// What a scene or cutscene queues to play, whatever the player does.
struct Links {
  Named<std::string> next;  // each a file, and the place of the token that names it
  bool takes_time = true;
};

// How far a cutscene has been checked.
struct ScriptStanding {
  bool loads = false;
  bool is_sound = false;  // it has no error, and plays without a caller
  bool skippable = true;
  bool borrows_names = false;  // actors or marks, from those that call it
  bool is_walked = false;      // along its paths
  bool skips_badly = false;
};

class Inspection {
 public:
  // Reads flipbook.json and the strings. Without `decodes`, no frame or sound is read through.
  // A language with files of its own has a turn of its own, which takes over the findings of the
  // one `before`, and examines no file again.
  Inspection(CheckOptions check_options, bool decodes, Inspection* before = nullptr);

  // A finding that was made before is dropped.
  void error(Error finding);
  void warning(Error finding);
  void add(const Diagnostics& found);
  std::size_t error_count() const { return error_count_; }  // repeats included
  Diagnostics take_findings() { return std::move(findings_); }

  // Runs `examine` unless it has run for this `key`. Returns whether it found no error.
  bool examine_once(const std::string& key, const std::function<void()>& examine);
  bool was_examined(const std::string& key) const { return examined_.contains(key); }

  // Reports a path that differs from a file's or folder's only in letter case, in place of any
  // later finding that it is missing. False when it did.
  bool check_case(const std::string& path, const Place& place);
  // That, and then that the file is there. `noun` is what it should hold: "scene".
  bool check_exists(const std::string& path, std::string_view noun, const Place& place);

  std::string stand_in(const std::string& path);  // the file that is read for it, which is `used`
  bool has_own_turn(const std::string& language) const;  // and so is not checked in this one

  ResolveContext resolve_context();
  Result<Time> sound_length(const std::string& path);

  const CheckOptions options;  // with its files frozen
  const FileSource& files;
  const bool deep;
  Rehearser rehearser{options.files, options.language};  // one, since cutscenes share scenes
  Project project;
  Locale locale;
  std::set<std::string> used;                     // what lies in locales/, and something names
  std::map<std::string, Strings> languages;       // those to check, each with all that serves it
  std::map<std::string, float> sound_peaks;       // of those read through; 1 is full scale
  std::map<std::string, Links> links;             // by file
  std::map<std::string, bool> scene_loads;        // by file, of those inspected
  std::vector<Request> rewinds;                   // that tokens ask for
  std::map<std::string, ScriptStanding> scripts;  // by file, of those inspected
  std::set<std::string> cast_seen;
  // Each fault is told for the first path that meets it, from whichever cutscene.
  std::set<std::pair<std::string, std::string>> met_on_paths;  // by file and place

 private:
  void note(Error finding, std::vector<Error>& among);

  const bool is_later_turn_;
  Diagnostics findings_;
  std::size_t error_count_ = 0;
  std::set<std::string> said_;
  std::set<std::pair<std::string, std::string>> miscased_;  // by file and place
  std::map<std::string, bool> examined_;
  std::map<std::string, Result<Time>> sound_lengths_;
};

}  // namespace flipbook::core
