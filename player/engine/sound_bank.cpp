#include "player/engine/sound_bank.hpp"

namespace flipbook::core {

SoundLoading SoundBank::begin_loading(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[path];
  if (auto held = entry.sound.lock(); held && !entry.stale) return [held] { return held; };
  return [this, &entry, go_on = begin_loading_sound(files_, path)] {
    auto sound = go_on();
    const std::scoped_lock keeping(mutex_);
    if (sound && *sound) entry = {**sound};
    return sound;
  };
}

std::shared_ptr<const Sound> SoundBank::find(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  return entries_[path].sound.lock();
}

void SoundBank::forget(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  for (auto& [name, entry] : entries_) {
    entry.stale |= path.empty() || name == path || name.starts_with(path + '/');
  }
}

}  // namespace flipbook::core
