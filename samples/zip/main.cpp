// Plays a scene from a game's own archive, through PhysicsFS. Nothing is extracted.
//
//   (cd build/release/bin/lantern-lake && zip -0 -r /tmp/data.zip .)
//   sample_zip /tmp/data.zip title cinematics.fbpack
//
// With no pack named, the archive holds a pack's loose files, or a project.
// Escape skips. Tokens are printed as they fire.
#include <cstdio>

#include <GLFW/glfw3.h>
#include <flipbook/flipbook.hpp>
#include <physfs.h>

namespace {

// The player calls this from several threads at once. Each read opens a handle of its own, so no
// two share a position and none needs a lock.
class ZipFiles : public flipbook::Files {
 public:
  std::optional<std::uint64_t> size(const std::string& path) override {
    PHYSFS_Stat entry;
    if (!PHYSFS_stat(path.c_str(), &entry) || entry.filetype != PHYSFS_FILETYPE_REGULAR) return {};
    return entry.filesize;
  }

  // Seeking inflates a compressed entry from its start, so store the pack as it is (zip -0).
  bool read(const std::string& path, std::uint64_t offset, std::span<std::byte> into) override {
    PHYSFS_File* file = PHYSFS_openRead(path.c_str());
    if (!file) return false;
    const bool whole = PHYSFS_seek(file, offset) &&
                       PHYSFS_readBytes(file, into.data(), into.size()) == std::ssize(into);
    PHYSFS_close(file);
    return whole;
  }

  std::vector<std::string> list(const std::string& folder) override {
    std::vector<std::string> names;
    const auto add = [](void* to, const char*, const char* name) {
      static_cast<std::vector<std::string>*>(to)->emplace_back(name);
      return PHYSFS_ENUM_OK;
    };
    PHYSFS_enumerate(folder.c_str(), add, &names);
    return names;
  }
};

// Returns false when the scene could not be played.
bool play(GLFWwindow* window, const char* scene, const char* pack) {
  flipbook::Player player({.root = pack, .files = std::make_shared<ZipFiles>()});
  flipbook::Renderer renderer(glfwGetProcAddress);
  const flipbook::Started started = player.play(scene);
  if (!started) std::fprintf(stderr, "%s\n", started.error.text.c_str());

  bool played = bool(started);
  auto then = std::chrono::steady_clock::now();
  for (bool busy = played; busy; busy = player.busy()) {
    glfwPollEvents();
    if (glfwWindowShouldClose(window)) player.stop();
    if (glfwGetKey(window, GLFW_KEY_ESCAPE) == GLFW_PRESS) player.input(flipbook::Action::skip);

    const auto now = std::chrono::steady_clock::now();
    player.update(now - std::exchange(then, now));
    while (const auto event = player.poll()) {
      if (event->kind == flipbook::EventKind::token) std::puts(event->token.c_str());
      if (!event->error.text.empty()) std::fprintf(stderr, "%s\n", event->error.text.c_str());
      if (event->reason == flipbook::EndReason::failed) played = false;
    }

    flipbook::Viewport viewport;
    glfwGetFramebufferSize(window, &viewport.width, &viewport.height);
    glClear(GL_COLOR_BUFFER_BIT);
    renderer.draw(player, viewport);
    glfwSwapBuffers(window);
  }
  return played;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    std::fputs("Usage: sample_zip ARCHIVE SCENE [PACK]\n", stderr);
    return 2;
  }
  if (!PHYSFS_init(argv[0]) || !PHYSFS_mount(argv[1], nullptr, 0)) {
    std::fprintf(stderr, "%s: %s\n", argv[1], PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode()));
    return 1;
  }

  glfwSetErrorCallback([](int, const char* why) { std::fprintf(stderr, "%s\n", why); });
  if (!glfwInit()) return 1;
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* window = glfwCreateWindow(1280, 720, "Flipbook from a zip", nullptr, nullptr);
  if (!window) return 1;
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);  // so that a short tap is not missed

  const bool played = play(window, argv[2], argc == 4 ? argv[3] : "");

  glfwTerminate();
  PHYSFS_deinit();  // only now that the player's threads are gone
  return played ? 0 : 1;
}
