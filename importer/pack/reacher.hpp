// The walk behind find_reach. It goes through the project once for each set of folders in locales/
// that a language has, and each time takes the files that a player in that language would read.
#pragma once

#include <deque>
#include <set>

#include "formats/locale.hpp"
#include "formats/scene.hpp"
#include "formats/script/cutscene.hpp"
#include "formats/token.hpp"
#include "importer/pack/pack_languages.hpp"
#include "importer/pack/reach.hpp"

namespace flipbook::core::importer {

bool has_extension(std::string_view path, std::string_view extensions);  // such as ".a .b"
FileKind kind_by_name(const std::string& path);  // for a file that only the game knows the use of

class Reacher {
 public:
  Reacher(const ProjectTree& tree, std::optional<std::string> target, const Observer& observer)
      : tree_(tree), files_(tree.files), target_(std::move(target)), observer_(observer) {}

  Result<Reach> run(const std::vector<std::string>& languages);

 private:
  // ---- reach.cpp: the files that it starts from
  void walk(std::vector<std::string> languages);
  void whole_project();
  void target_alone(const std::string& path);
  void read_queued();
  Error summary() const;
  void settings();
  void bare_settings();
  void character(const std::string& speaker);
  void scripts_in(const std::string& folder);
  void script(const std::string& path);
  void script(const std::string& path, const Json& json);
  void triggers();
  void strings();
  void markup_in_strings();
  void include(std::size_t index);
  void check_includes();
  std::string clip_around(const std::string& path);
  void data(const std::string& path);
  void check_clip_settings();

  // ---- reach_scripts.cpp: what scenes and cutscenes name
  void scene(const Scene& scene, const std::string& path);
  void resolve_scenes();  // once all that they nest has been reached
  void track(const Track& any, const Use& use);
  void wording(const std::string& lid, const std::optional<std::string>& authored, bool is_markup,
               const Use& use);
  void markup_in_captions(const Scene& scene);
  void markup(std::string_view source, bool is_authored, const Use& use);
  void cutscene(const Cutscene& cutscene, const std::string& path);
  void set_step(const ScriptStep& step, const Use& use);
  void own_step(const ScriptStep& step, const Use& use);
  void token(const std::string& written, const Use& use);
  void own_verb(const Token& token, const Use& use);
  void argument(const std::string& written, ArgumentType type, const Use& use);
  void word(const std::string& text, const Use& use);
  void game_file(const std::string& named, const Use& use);

  // ---- reach_assets.cpp: taking one asset, or saying why not
  void fail(Error error, const Use& use = {});
  void warn(const Use& use, std::string message);
  bool may_ship(const std::string& path, const Use& use);
  void text(const std::string& path, FileKind kind, std::string content, const Use& use = {});
  bool is_for_others(const std::string& path) const;
  std::string advice_for(const std::string& missing) const;
  bool is_there(const std::string& path, const Use& use);
  void played(const std::string& named, const Use& use);
  void file(const std::string& named, FileKind kind, const Use& use);
  void preset(const std::string& name, const Use& use);
  bool is_clip(const std::string& folder);
  void clip(const std::string& named, const Use& use);
  void open_new_clip(const std::string& folder, const Use& use);
  std::vector<std::string> lids_of_captions(const core::Sequence& clip) const;

  const ProjectTree& tree_;
  PackLanguages files_;
  const std::optional<std::string> target_;
  const Observer& observer_;
  Reach reach_;
  Diagnostics found_;
  std::set<std::string> seen_clips_;
  std::map<std::string, bool> is_clip_folder_;
  std::set<std::string> lids_, speakers_;
  std::map<std::size_t, Barred> includes_;  // that match: `no` if anything may ship, else why not

  // Of the walk in hand.
  struct Walk {
    std::vector<std::string> languages;
    Locale locale;
    std::vector<std::pair<std::string, Scene>> unresolved;  // each with its path
    std::set<std::string> seen;                             // scripts and data
    std::deque<std::string> unread_scripts, unread_data;
    std::set<std::string> markup_lids;
  } walk_;
};

}  // namespace flipbook::core::importer
