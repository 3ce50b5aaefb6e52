#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/process.hpp"

namespace flipbook::test {
namespace {

std::string contents(std::FILE* file) {
  struct stat status{};
  fstat(fileno(file), &status);
  std::string text(status.st_size, '\0');
  if (pread(fileno(file), text.data(), text.size(), 0) < 0) throw std::runtime_error("pread");
  return text;
}

[[noreturn]] void become(const Command& command, std::FILE* out, std::FILE* err) {
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(fileno(out), STDOUT_FILENO);
  dup2(fileno(err), STDERR_FILENO);
  for (const std::string& setting : command.env) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      unsetenv(setting.c_str());
    } else {
      setenv(setting.substr(0, equals).c_str(), setting.c_str() + equals + 1, 1);
    }
  }
  std::vector<char*> argv(command.args.size() + 1);
  for (std::size_t i = 0; i < command.args.size(); ++i) {
    argv[i] = const_cast<char*>(command.args[i].c_str());
  }
  if (command.folder.empty() || chdir(command.folder.c_str()) == 0) execvp(argv[0], argv.data());
  std::perror(argv[0]);
  _exit(127);
}

}  // namespace

struct Process::State {
  std::FILE* out = std::tmpfile();
  std::FILE* err = std::tmpfile();
  pid_t pid = fork();
};

Process::Process(const Command& command) : state_(std::make_unique<State>()) {
  if (state_->pid < 0) throw std::runtime_error("cannot fork");
  if (state_->pid == 0) become(command, state_->out, state_->err);
}

Process::~Process() {
  if (state_->pid > 0) {
    kill();
    waitpid(state_->pid, nullptr, 0);
  }
  std::fclose(state_->out);
  std::fclose(state_->err);
}

void Process::interrupt() const {
  if (state_->pid > 0) ::kill(state_->pid, SIGINT);
}

void Process::kill() const {
  if (state_->pid > 0) ::kill(state_->pid, SIGKILL);
}

std::string Process::out_so_far() const {
  return contents(state_->out);
}

std::string Process::err_so_far() const {
  return contents(state_->err);
}

Outcome Process::wait() {
  int status = 0;
  rusage usage{};
  wait4(state_->pid, &status, 0, &usage);
  state_->pid = 0;
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out_so_far(),
          err_so_far(), static_cast<std::uint64_t>(usage.ru_maxrss) * 1024,
          seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

}  // namespace flipbook::test
