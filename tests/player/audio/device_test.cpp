// Real output: to OpenAL's file writer, and to a PulseAudio server of the test's own.
#include <cstdlib>
#include <thread>

#include "player/audio/device_stream.hpp"
#include "tests/player/audio/sound_files.hpp"
#include "tests/support/display.hpp"

namespace flipbook::test {
namespace {

constexpr bool has_wave_driver = WITH_MINIAUDIO == 0;

// OpenAL reads its settings once in a process, so each test of the device runs in one of its own.
void run_child(const std::string& name, const std::string& settings, std::vector<std::string> env) {
  const TempDir dir;
  dir.write("alsoft.conf", "[general]\nsample-type=float32\noutput-limiter=false\n" + settings);
  env.push_back("ALSOFT_CONF=" + (dir / "alsoft.conf").string());
  // Through env(1), so that the settings reach the host's side of Wine too.
  const Outcome outcome = run({.args = {"env", this_program(), name, "-w", "NoTests"}, .env = env});
  INFO(outcome.out << outcome.err);
  CHECK(outcome.status == 0);
}

void run_with_wave_driver(const std::string& name, const std::string& wave_file,
                          const std::string& channels = "stereo") {
  run_child(name, "channels=" + channels + "\n[wave]\nfile=" + wave_file + "\n",
            {"ALSOFT_DRIVERS=wave", "FLIPBOOK_RECORDING=" + wave_file});
}

Samples floats_in(std::string_view bytes) {
  Samples samples(bytes.size() / sizeof(float));
  std::copy_n(bytes.begin(), samples.size() * sizeof(float),
              reinterpret_cast<char*>(samples.data()));
  return samples;
}

Samples read_recording(const std::string& path) {
  const std::string file = read_text(path);
  const std::size_t data = file.find("data");
  return data == std::string::npos ? Samples() : floats_in(std::string_view(file).substr(data + 8));
}

// Where in the recording the sound would have started, had it always played as it does at `frame`.
std::int64_t offset_at(const Samples& recording, std::int64_t frame) {
  const auto found = std::ranges::find(recording, static_cast<float>(counter(frame)));
  return found == recording.end() ? -never : found - recording.begin() - frame;
}

// Where `counter` is seen to play, which passes over silence and fades.
std::vector<std::int64_t> positions_in(const Samples& stereo) {
  std::vector<std::int64_t> positions;
  for (std::size_t i = 0; i + 16 < stereo.size(); i += 512) {
    const std::int64_t position = position_of(stereo[i]);
    if (stereo[i] == counter(position) && stereo[i + 16] == counter(position + 8))
      positions.push_back(position);
  }
  return positions;
}

// Plays on the default device, with a clock that keeps real time.
struct LiveGame {
  Executor executor{1};
  AudioOutput output{executor, AudioOutput::Mode::device};
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  Time clock{};
  int warnings = 0;

  explicit LiveGame(const std::shared_ptr<const Sound>& sound = sound_of(counter, 3'000'000)) {
    start = std::chrono::steady_clock::now();
    output.send(StartSound{{.voice = 1}, sound});
  }

  void play_until(const std::function<bool()>& done) {
    do {
      REQUIRE(clock < 60s);
      std::this_thread::sleep_for(10ms);
      clock = std::chrono::duration_cast<Time>(
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start));
      output.sync(clock, false);
      if (output.take_warning()) ++warnings;
    } while (!done());
  }
  void play_for(Time time) {
    play_until([this, end = clock + time] { return clock >= end; });
  }

  // Neither from where it was lost, nor from ahead of the clock.
  void check_comes_back(const std::function<Samples()>& recording) {
    const Time earliest = clock - 50ms;
    std::vector<std::int64_t> heard;
    play_until([&] { return !(heard = positions_in(recording())).empty(); });
    play_for(0s);  // reading took time
    CHECK(heard.front() >= frames_in(earliest, 48'000));
    CHECK(heard.front() <= frames_in(clock + 300ms, 48'000));
  }
};

// The server that PULSE_SERVER names, in a folder that the parent test made.
class PulseServer {
 public:
  PulseServer()
      : server_(
            {.args = {"pulseaudio", "-n", "--daemonize=no", "--use-pid-file=no", "--disable-shm",
                      "--exit-idle-time=60", "--realtime=no", "--high-priority=no",
                      "--load=module-native-protocol-unix auth-anonymous=1 socket=" +
                          std::string(std::getenv("PULSE_SERVER")).substr(5)}}) {
    REQUIRE(eventually([] { return run({{"pactl", "info"}}).status == 0; }));
  }

  // Returns its module.
  static std::string plug_in(const std::string& sink, const std::string& description,
                             const std::string& channels = "2") {
    return control({"load-module", "module-null-sink", "sink_name=" + sink, "format=float32le",
                    "rate=48000", "channels=" + channels, "norewinds=1",
                    "sink_properties=device.description=" + description});
  }

  static std::string control(std::vector<std::string> args) {
    args.insert(args.begin(), "pactl");
    const Outcome outcome = run({args});
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out.substr(0, outcome.out.find('\n'));
  }

 private:
  Process server_;
};

struct SinkRecorder {
  Process recorder;

  explicit SinkRecorder(const std::string& sink)
      : recorder({{"parec", "--device=" + sink + ".monitor", "--format=float32le", "--rate=48000",
                   "--channels=2", "--latency-msec=20"}}) {}
  Samples operator()() const { return floats_in(recorder.out_so_far()); }
};

void run_with_pulse(const std::string& name) {
  const TempDir dir;
  const std::string folder = dir.path();
  run_child(name, "",
            {"ALSOFT_DRIVERS=pulse", "PULSE_SERVER=unix:" + folder + "/socket", "HOME=" + folder,
             "XDG_RUNTIME_DIR=" + folder, "XDG_CONFIG_HOME=" + folder, "DISPLAY", "PULSE_SINK",
             "DBUS_SESSION_BUS_ADDRESS=unix:path=" + folder + "/no-bus", "FLIPBOOK_RECORDING",
             "ALSA_CONFIG_PATH=" + folder + "/no-cards"});
}

// What the default device plays: the wave driver's file, or else a new server's sink.
class Recording {
 public:
  Recording() {
    if (has_wave_driver) return;
    server_.emplace();
    PulseServer::plug_in("a", "Speakers");
    recorder_.emplace("a");
  }
  Samples operator()() const {
    return recorder_ ? (*recorder_)() : read_recording(std::getenv("FLIPBOOK_RECORDING"));
  }

 private:
  std::optional<PulseServer> server_;
  std::optional<SinkRecorder> recorder_;
};

std::shared_ptr<const Sound> two_levels() {
  return sound_in(run_ffmpeg({"-f", "lavfi", "-i", "aevalsrc=0.5|0.125:s=48000:d=8", "-c:a",
                              "pcm_f32le", "-f", "wav", "-"}));
}

void check_levels_on_sink(const std::string& channels, float left, float right) {
  const PulseServer server;
  PulseServer::plug_in("a", "Speakers", channels);
  const SinkRecorder recorder("a");
  LiveGame game(two_levels());
  game.play_until([&] { return std::ranges::count(recorder(), right) > 4800; });
  CHECK(std::ranges::max(left_of(recorder())) == left);
  CHECK(game.warnings == 0);
}

}  // namespace

TEST_CASE("with no device there is one warning") {
  if (!has_wave_driver) return run_with_pulse("child: no device");
  run_with_wave_driver("child: no device", "");
}

TEST_CASE("child: no device", "[.]") {
  Executor executor{1};
  AudioOutput output(executor, AudioOutput::Mode::device);
  int warnings = 0;
  for (int i = 0, since_first = 0; i < 5000 && since_first < 20; ++i, since_first += warnings) {
    output.send(StartSound{{VoiceId(i + 1)}, sound_of(steady(1), 10)});
    output.sync(i * 1ms, false);
    if (const auto warning = output.take_warning()) {
      CHECK_THAT(warning->message, has_text("no audio device"));
      ++warnings;
    }
    std::this_thread::sleep_for(2ms);
  }
  CHECK(warnings == 1);
}

TEST_CASE("trying for a device leaves no file open") {
  SKIP_ON_WINDOWS("it counts PulseAudio's files in /proc");
  run_with_pulse("child: open files");
}

TEST_CASE("child: open files", "[.]") {
  std::optional<PulseServer> server;  // with no sink
  if (GENERATE(false, true)) server.emplace();
  const auto open_after_tries = [] {
    for (int i = 0; i < 5; ++i) {
      CHECK(list_audio_devices().preferred.empty());
      CHECK_FALSE(DeviceStream::open(48'000));
    }
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  };
  const auto before = open_after_tries();
  CHECK(open_after_tries() <= before);
}

TEST_CASE("live playback is back in step after a stalled frame") {
  if (!has_wave_driver) return run_with_pulse("child: stalled frame");
  const TempDir dir;
  run_with_wave_driver("child: stalled frame", dir / "live.wav");
}

// The game stalls for 400 ms and counts none of it, so the sound must end up 400 ms later in the
// recording, which the driver writes in real time.
TEST_CASE("child: stalled frame", "[.]") {
  using Clock = std::chrono::steady_clock;
  const auto sound = sound_of(counter, 600'000);
  const Recording recorded;
  Clock::duration stall{};
  {
    Executor executor{1};
    AudioOutput output(executor, AudioOutput::Mode::device);
    output.prepare();
    std::this_thread::sleep_for(300ms);
    output.send(StartSound{{.voice = 1}, sound});
    const auto start = Clock::now();
    for (Time clock{}; clock < 2500ms; std::this_thread::sleep_for(10ms)) {
      if (clock > 1s && stall == stall.zero()) {
        const auto before = Clock::now();
        std::this_thread::sleep_for(400ms);
        stall = Clock::now() - before;
      }
      clock = std::chrono::duration_cast<Time>(
          std::chrono::duration<double>(Clock::now() - start - stall));
      output.sync(clock, false);
    }
    CHECK_FALSE(output.take_warning());
  }
  const Samples recording = left_of(recorded());
  // The median, because a busy machine may leave a gap anywhere.
  const auto offset_from = [&](std::int64_t first) {
    std::vector<std::int64_t> offsets(9);
    for (int i = 0; i < 9; ++i) offsets[i] = offset_at(recording, first + 4000 * i);
    std::ranges::sort(offsets);
    return offsets[4];
  };
  const std::int64_t before = offset_from(9600);
  const std::int64_t after = offset_from(80'000);
  REQUIRE(before > 0);
  CHECK(static_cast<double>(after - before) / 48'000 ==
        Approx(std::chrono::duration<double>(stall).count()).margin(0.04));
}

TEST_CASE("a mono device plays the mean of both sides, and a stereo one keeps them apart") {
  if (!has_wave_driver) return run_with_pulse(GENERATE("child: mono sink", "child: stereo sink"));
  const auto [channels, expected] =
      GENERATE(table<std::string, Samples>({{"mono", {0.3125F}}, {"stereo", {0.5F, 0.125F}}}));
  const TempDir dir;
  run_with_wave_driver("child: two levels", dir / "live.wav", channels);
  const Samples recording = read_recording(dir / "live.wav");
  for (std::size_t channel = 0; channel < expected.size(); ++channel) {
    float loudest = 0;
    for (std::size_t i = channel; i < recording.size(); i += expected.size())
      loudest = std::max(loudest, recording[i]);
    CHECK(loudest == Approx(expected[channel]));
  }
}

TEST_CASE("child: two levels", "[.]") {
  LiveGame game(two_levels());
  const std::string path = std::getenv("FLIPBOOK_RECORDING");
  game.play_until([&] {
    return std::filesystem::exists(path) &&
           std::ranges::count_if(read_recording(path), [](float x) { return x > 0; }) > 4800;
  });
  CHECK(game.warnings == 0);
}

TEST_CASE("child: mono sink", "[.]") {
  check_levels_on_sink("1", 0.3125F, 0.3125F);
}

TEST_CASE("child: stereo sink", "[.]") {
  check_levels_on_sink("2", 0.5F, 0.125F);
}

TEST_CASE("a device that could not be opened is tried again") {
  if (!has_wave_driver) SKIP_TEST("it needs OpenAL's wave driver");
  const TempDir dir;
  run_with_wave_driver("child: busy device", dir / "later/live.wav");
}

TEST_CASE("child: busy device", "[.]") {
  const Path path = std::getenv("FLIPBOOK_RECORDING");
  LiveGame game;
  game.play_until([&] { return game.warnings > 0; });
  game.play_for(700ms);
  std::filesystem::create_directory(path.parent_path());
  game.check_comes_back(
      [&] { return std::filesystem::exists(path) ? read_recording(path) : Samples(); });
  CHECK(game.warnings == 1);
}

TEST_CASE("sound follows the default device") {
  run_with_pulse("child: another default");
}

TEST_CASE("child: another default", "[.]") {
  const PulseServer server;
  PulseServer::plug_in("a", "Speakers");
  PulseServer::plug_in("b", GENERATE("Headset", "Speakers"));
  PulseServer::control({"set-default-sink", "a"});
  PulseServer::control({"set-default-source", "a.monitor"});  // or its recorder would follow too
  const SinkRecorder a("a"), b("b");
  LiveGame game;
  game.check_comes_back(std::cref(a));
  game.play_for(600ms);
  CHECK(positions_in(b()).empty());
  PulseServer::control({"set-default-sink", "b"});
  game.check_comes_back(std::cref(b));
  // The first has fallen silent.
  game.play_until([&] { return positions_in(b()).back() > positions_in(a()).back() + 24'000; });
  CHECK(game.warnings == 0);
}

TEST_CASE("sound outlives its device") {
  run_with_pulse("child: unplugged");
}

TEST_CASE("child: unplugged", "[.]") {
  std::optional<PulseServer> server(std::in_place);
  LiveGame game;
  game.play_until([&] { return game.warnings == 1; });
  const auto plug_in_and_hear = [&](const std::string& sink) {
    std::string module = PulseServer::plug_in(sink, sink);
    const SinkRecorder recorder(sink);
    game.check_comes_back(std::cref(recorder));
    game.play_for(600ms);
    return module;
  };
  const std::string first = plug_in_and_hear("first");

  // With another at hand there is nothing to warn of.
  PulseServer::control({"set-default-sink", "first"});
  PulseServer::plug_in("spare", "spare");
  const SinkRecorder spare("spare");
  PulseServer::control({"unload-module", first});
  game.check_comes_back(std::cref(spare));
  game.play_for(600ms);
  CHECK(game.warnings == 1);

  server.reset();
  game.play_until([&] { return game.warnings == 2; });
  server.emplace();
  plug_in_and_hear("last");
  CHECK(game.warnings == 2);
}

}  // namespace flipbook::test
