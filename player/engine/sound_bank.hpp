#pragma once

#include <map>
#include <mutex>

#include "player/audio/sound.hpp"

namespace flipbook::core {

// Finds, by path, the sounds that a scene or a voice still holds. For any thread.
class SoundBank {
 public:
  explicit SoundBank(std::shared_ptr<const FileSource> files) : files_(std::move(files)) {}

  SoundLoading begin_loading(const std::string& path);
  LoadedSound load(const std::string& path) { return finish_loading(begin_loading(path)); }
  std::shared_ptr<const Sound> find(const std::string& path);

  // Later loads read this file, or all in this folder ("" for the whole project), afresh.
  void forget(const std::string& path);

 private:
  struct Entry {
    std::weak_ptr<const Sound> sound;
    bool stale = false;  // the scene that is playing may still need it
  };

  std::shared_ptr<const FileSource> files_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace flipbook::core
