// Our own programs start as they would on Windows. All others are the host's, and go through
// wine/host.
#include <algorithm>
#include <map>
#include <stdexcept>

#include <windows.h>
// This needs windows.h.
#include <psapi.h>

#include "tests/support/process.hpp"
#include "tests/support/system.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

namespace fs = std::filesystem;

std::wstring wide(const std::string& text) {
  std::wstring result(text.size(), L'\0');
  result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                    result.data(), static_cast<int>(result.size())));
  return result;
}

// A backslash needs another only where a quote follows it.
std::wstring command_line(const std::vector<std::string>& args) {
  std::string line;
  for (const std::string& arg : args) {
    line += line.empty() ? "\"" : " \"";
    std::size_t backslashes = 0;
    for (const char letter : arg) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\') += '"';
  }
  return wide(line);
}

std::wstring environment_block(const std::vector<std::string>& changes) {
  std::map<std::wstring, std::wstring> settings;
  const auto name_of = [](const std::wstring& text) { return text.substr(0, text.find('=', 1)); };
  wchar_t* ours = GetEnvironmentStringsW();
  for (const wchar_t* at = ours; *at != 0; at += wcslen(at) + 1) settings[name_of(at)] = at;
  FreeEnvironmentStringsW(ours);
  for (const std::string& change : changes) settings[name_of(wide(change))] = wide(change);

  std::wstring block;
  for (const auto& [name, setting] : settings) {
    if (setting != name) block.append(setting) += L'\0';
  }
  return block;
}

HANDLE inheritable(const fs::path& file, DWORD access) {
  SECURITY_ATTRIBUTES inherit{.nLength = sizeof inherit, .bInheritHandle = TRUE};
  return CreateFileW(file.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherit,
                     OPEN_EXISTING, 0, nullptr);
}

HANDLE start_ours(const Command& command, const TempDir& files) {
  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = inheritable("NUL", GENERIC_READ),
                       .hStdOutput = inheritable(files / "out", GENERIC_WRITE),
                       .hStdError = inheritable(files / "err", GENERIC_WRITE)};
  PROCESS_INFORMATION started{};
  CreateProcessW(nullptr, command_line(command.args).data(), nullptr, nullptr, TRUE,
                 CREATE_UNICODE_ENVIRONMENT, environment_block(command.env).data(),
                 command.folder.empty() ? nullptr : command.folder.c_str(), &startup, &started);
  for (HANDLE used : {startup.hStdInput, startup.hStdOutput, startup.hStdError, started.hThread})
    CloseHandle(used);
  if (started.hProcess == nullptr) throw std::runtime_error("cannot start " + command.args[0]);
  return started.hProcess;
}

// A path may end a word, as in "file:Z:\a" and "HOME=Z:\a".
std::string host_word(const std::string& word) {
  const std::size_t drive = std::min(word.find("Z:\\"), word.find("Z:/"));
  if (drive == std::string::npos) return word;
  return word.substr(0, drive) + host_path(word.substr(drive));
}

void start_on_host(const Command& command, const TempDir& files) {
  const Path scripts = source_dir() / "tests/support/wine";
  std::string words;
  const auto add = [&](const std::string& word) { words.append(word) += '\0'; };
  add("--chdir=" + host_path(command.folder.empty() ? Path(fs::current_path()) : command.folder));
  for (const std::string& name : command.env) {
    if (name.find('=') == std::string::npos) add("--unset=" + name);
  }
  for (const std::string& setting : command.env) {
    if (setting.find('=') != std::string::npos) add(host_word(setting));
  }
  bool is_ours = false;
  for (const std::string& arg : command.args) {
    if (!is_ours && arg.ends_with(".exe")) {
      add(host_path(scripts / "run"));
      is_ours = true;
    }
    add(is_ours ? arg : host_word(arg));
  }
  files.write("words", words);
  files.write("host.pid", "");
  files.write("host.status", "");

  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION none{};
  std::wstring line = command_line({"env", host_path(scripts / "host"), host_path(files.path())});
  if (!CreateProcessW(L"Z:\\usr\\bin\\env", line.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS,
                      nullptr, nullptr, &startup, &none))
    throw std::runtime_error("cannot start " + command.args[0] + ": these tests need Wine");
}

int await_number(const fs::path& file) {
  for (DWORD pause = 1;; pause = std::min(pause + 1, DWORD{25})) {
    if (const std::string line = read_text(file); line.ends_with('\n')) return std::stoi(line);
    Sleep(pause);
  }
}

}  // namespace

struct Process::State {
  TempDir files;
  HANDLE process = nullptr;  // null for the host's
  bool has_ended = false;

  void signal_on_host(const char* name) const {
    const int pid = await_number(files / "host.pid");
    if (read_text(files / "host.status").empty())
      run({{"sh", "-c", "kill -s $0 $1", name, std::to_string(pid)}});
  }
};

Process::Process(const Command& command) : state_(std::make_unique<State>()) {
  state_->files.write("out", "");
  state_->files.write("err", "");
  const bool in_another_wine = std::ranges::any_of(
      command.env, [](const std::string& setting) { return setting.starts_with("WINEPREFIX="); });
  if (command.args[0].ends_with(".exe") && !in_another_wine) {
    state_->process = start_ours(command, state_->files);
  } else {
    start_on_host(command, state_->files);
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): a program that cannot be stopped should end the test
Process::~Process() {
  if (!state_->has_ended) {
    kill();
    wait();
  }
  if (state_->process != nullptr) CloseHandle(state_->process);
}

// This is how a console delivers Ctrl-C, and it reaches no other program that shares ours.
void Process::interrupt() const {
  if (state_->process == nullptr) return state_->signal_on_host("INT");
  const auto deliver = reinterpret_cast<LPTHREAD_START_ROUTINE>(
      reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"kernelbase"), "CtrlRoutine")));
  CloseHandle(CreateRemoteThread(state_->process, nullptr, 0, deliver,
                                 reinterpret_cast<void*>(CTRL_C_EVENT), 0, nullptr));
}

void Process::kill() const {
  if (state_->process == nullptr) return state_->signal_on_host("KILL");
  TerminateProcess(state_->process, killed_status);
}

std::string Process::out_so_far() const {
  return read_text(state_->files / "out");
}

std::string Process::err_so_far() const {
  return read_text(state_->files / "err");
}

Outcome Process::wait() {
  Outcome outcome;
  if (HANDLE process = state_->process) {
    // Wine forgets the peak when the program ends.
    do {
      PROCESS_MEMORY_COUNTERS memory{};
      GetProcessMemoryInfo(process, &memory, sizeof memory);
      outcome.peak_bytes = std::max(outcome.peak_bytes, memory.PeakWorkingSetSize);
    } while (WaitForSingleObject(process, 10) == WAIT_TIMEOUT);
    DWORD status = 0;
    GetExitCodeProcess(process, &status);
    outcome.status = status == CONTROL_C_EXIT ? interrupted_status : static_cast<int>(status);
  } else {
    outcome.status = await_number(state_->files / "host.status");
  }
  state_->has_ended = true;
  outcome.out = out_so_far();
  outcome.err = err_so_far();
  return outcome;
}

}  // namespace flipbook::test
