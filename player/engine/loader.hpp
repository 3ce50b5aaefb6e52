// Gives the director its scenes and cutscenes, and frees those that it has dropped.
#pragma once

#include <list>
#include <ranges>

#include "player/engine/loading.hpp"

namespace flipbook::core {

class Loader final : public SceneLoader {
 public:
  Loader(std::shared_ptr<const FileSource> files, Executor& executor, LoadSettings initial)
      : settings(std::move(initial)), stores{std::move(files), executor} {}

  std::shared_ptr<SceneLoad> load(const Request& request, bool open_now) override;
  static LoadedScene& content_of(const SceneLoad& load);  // one that `load` gave

  // One more step for a cutscene that takes them from code. It reads what the step names, here.
  std::shared_ptr<const Instruction> load_step(LoadedScene& load, std::string_view json,
                                               Diagnostics& diagnostics);

  // Later loads read the fonts afresh, and the sounds and pictures in these files and folders.
  void forget(std::span<const std::string> paths);

  // Until then their sounds can still be found, and a new load can take over their frames.
  void free_dropped();

  // One that is loaded ahead must not keep the game short of memory until its turn.
  void recover_memory();

  // With a remote pack: asks for what each load needs next, and goes on with those that have it.
  void fetch_ahead();
  // Whether all has arrived that it takes to resolve this. If not, it is asked for.
  bool can_resolve(const Request& request);

  // Oldest first.
  auto resolved() const { return live_ | std::views::filter(&LoadedScene::is_resolved); }

  LoadSettings settings;
  bool waits_for_effects = false;  // a load is not ready until a renderer has prepared them
  Stores stores;

 private:
  class Handle;

  void go_on_with(std::shared_ptr<Loading> loading);

  std::list<LoadedScene*> live_;                   // that have a handle
  std::vector<std::shared_ptr<Loading>> waiting_;  // for a remote pack
  LoadedScenes dropped_;
  Litter dropped_sounds_;
  std::multimap<std::string, std::shared_ptr<SceneLoad>> kept_;  // by their targets' paths
};

}  // namespace flipbook::core
