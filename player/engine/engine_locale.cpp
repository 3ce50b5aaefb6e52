// The player's language outside a load: for what the game names, and sounds that no scene books.
#include "player/engine/engine.hpp"

namespace flipbook::core {

const Locale& Engine::locale() const {
  if (knows_locale_) return locale_;
  Missed missed;
  {
    Attempt finding = attempt();
    locale_ = Locale(files(), loader_.settings.language);
    missed = std::move(finding.missed);
  }
  knows_locale_ = missed.empty();
  if (!knows_locale_) loader_.stores.remote->have_arrived(missed);  // for the caller's attempt
  return locale_;
}

bool Engine::stand_in_has_arrived(SoundSpec& sound) const {
  sound.set_file(locale().file(sound.src));
  return knows_locale_ && (!audio_ || files().has_arrived(sound.file(), {}));
}

// Each goes on in the file that it has now, until the next has arrived.
void Engine::change_over_sounds() {
  sounds_may_change_ = false;
  std::vector<std::shared_ptr<const Sound>> held;  // until the mixer has them
  const Time now = director_->clock();
  director_->soundtrack.change_files(now, [&](SoundSpec& spec, Time played) {
    const std::string before = spec.file();
    const auto playing = loader_.stores.sounds.find(before);
    if (!spec.loop && (!playing || played >= spec.at_speed(playing->length()))) return false;
    const bool has_arrived = stand_in_has_arrived(spec);
    sounds_may_change_ |= !has_arrived;
    if (!has_arrived || spec.file() == before) return false;
    const auto sound = loader_.stores.sounds.load(spec.file());
    sound ? held.push_back(*sound) : report({{sound.error()}});
    return true;
  });
  follow_sound();
}

}  // namespace flipbook::core
