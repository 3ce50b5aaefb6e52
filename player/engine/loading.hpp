// One scene or cutscene on its way from its file into memory, a short piece of work at a time.
#pragma once

#include "player/engine/late_fonts.hpp"
#include "player/engine/loaded_scene.hpp"
#include "player/engine/remote_files.hpp"
#include "player/engine/sound_bank.hpp"

namespace flipbook::core {

// What a player's loads read from, and share.
struct Stores {
  std::shared_ptr<const FileSource> files;
  Executor& executor;
  std::shared_ptr<const RemoteFiles> remote;  // that `files` come from; null when they are at hand
  LateFonts late_fonts;
  Scheduler scheduler{executor};
  SoundBank sounds{files};
  // The last that were loaded, with the paths of styles and of fallbacks, and the locale's folders.
  // For the serial lane alone.
  std::pair<std::array<std::vector<std::string>, 3>, std::weak_ptr<const FontSet>> fonts;
};

// One that cannot be read is only a warning, since it may be a translation that names it.
void add_markup_fonts(const FileSource& files, const Locale& locale,
                      const std::vector<std::string>& paths, std::shared_ptr<const FontSet>& fonts,
                      Diagnostics& diagnostics);

Litter take_apart(LoadedScenes dropped);  // for the serial lane, where their loading is over

class Loading {
 public:
  // It takes over the frames that it has in common with the `dropped`, and frees the rest.
  Loading(Stores& stores, std::shared_ptr<LoadedScene> load, LoadedScenes dropped)
      : stores_(stores), load_(std::move(load)), dropped_(std::move(dropped)) {}

  void open();   // reads its own file, which the first `go_on` does otherwise
  bool go_on();  // false once its stage is `resolved` or `failed`, or when it `waits`

  bool waits() const { return !load_->missed.empty(); }
  bool stop_waiting();  // false while what it missed is still on its way

 private:
  enum class Next { open, survey, fetch, resolve, fonts, inherit, make_room, frames, done };
  using Wanted = std::pair<std::string, bool>;  // a path, and whether it is a clip's
  using Fetched = std::map<Wanted, std::pair<std::optional<Sequence>, Diagnostics>>;

  bool do_next();
  void start_over();
  void survey();
  bool fetch();
  void resolve();
  std::shared_ptr<const Timeline> timeline_of(const ResolveContext& context);
  void load_fonts();
  void inherit();
  void book_frames();
  bool can_play() const;

  Stores& stores_;
  const std::shared_ptr<LoadedScene> load_;
  LoadedScenes dropped_;
  Next next_ = Next::open;
  bool is_open_ = false;

  Locale locale_;
  std::string file_;                    // that is read for the target
  std::shared_ptr<const Scene> scene_;  // as written
  std::optional<Cutscene> cutscene_;
  Project project_;
  std::vector<Wanted> wanted_sequences_;
  std::vector<std::string> wanted_sounds_;
  SoundLoading sound_in_hand_;
  std::shared_ptr<Fetched> fetched_ = std::make_shared<Fetched>();
  HeldFrames inherited_;
  Litter litter_;
};

}  // namespace flipbook::core
