#include <clocale>
#include <stdexcept>

#include <malloc.h>
#include <windows.h>
// This needs windows.h.
#include <tlhelp32.h>

#include "tests/support/process.hpp"
#include "tests/support/system.hpp"

namespace flipbook::test {

namespace fs = std::filesystem;

void make_symlink(const Path& target, const Path& link) {
  const Outcome outcome = run({{"ln", "-s", "--", host_path(target), host_path(link)}});
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
}

// MinGW's remove_all follows links, so a folder is removed by the host.
// NOLINTNEXTLINE(bugprone-exception-escape): its name was converted when it was made
void remove_folder(const Path& folder) noexcept {
  std::wstring line = L"rm -rf -- \"" + Path(host_path(folder)).native() + L'"';
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION none{};
  CreateProcessW(L"Z:\\bin\\rm", line.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS, nullptr,
                 L"Z:\\", &startup, &none);
}

std::string host_path(const Path& path) {
  const std::string text = path.generic_string();
  return text.starts_with("Z:/") ? text.substr(2) : text;
}

// MinGW's C++ library has no named locales.
void use_german_locale(const Path& /*scratch*/) {
  std::setlocale(LC_ALL, "German_Germany");
}

Path this_program() {
  std::wstring name(32'768, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return fs::path(name);
}

int thread_count() {
  HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  THREADENTRY32 thread{.dwSize = sizeof thread};
  int count = 0;
  for (bool more = Thread32First(snapshot, &thread); more; more = Thread32Next(snapshot, &thread))
    count += thread.th32OwnerProcessID == GetCurrentProcessId();
  CloseHandle(snapshot);
  return count;
}

std::size_t heap_bytes() {
  std::size_t bytes = 0;
  for (_HEAPINFO block{}; _heapwalk(&block) == _HEAPOK;) {
    if (block._useflag == _USEDENTRY) bytes += block._size;
  }
  return bytes;
}

}  // namespace flipbook::test
