#include "os/thread.hpp"

#include "os/common_windows.hpp"

#include <tlhelp32.h>

#include <bit>
#include <memory>
#include <thread>

namespace kernelbind::os {
namespace {

/// Windows has no main thread, but lists a process's threads from the oldest.
DWORD oldest_thread() {
  const std::unique_ptr<void, decltype(&CloseHandle)> list(
      CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0), CloseHandle);
  THREADENTRY32 thread{};
  thread.dwSize = sizeof thread;
  for (BOOL found = Thread32First(list.get(), &thread); found;
       found = Thread32Next(list.get(), &thread))
    if (thread.th32OwnerProcessID == GetCurrentProcessId())
      return thread.th32ThreadID;
  return 0;
}

} // namespace

std::uint64_t thread_id() { return GetCurrentThreadId(); }

std::string thread_name() {
  // It came with Windows 10.
  const auto describe =
      windows::loaded_function<HRESULT(HANDLE, PWSTR *)>(L"kernelbase.dll", "GetThreadDescription");
  PWSTR name = nullptr;
  if (!describe || FAILED(describe(GetCurrentThread(), &name)))
    return {};
  const std::unique_ptr<void, decltype(&LocalFree)> freer(name, LocalFree);
  return windows::to_utf8(name);
}

bool is_main_thread() {
  static const DWORD oldest = oldest_thread();
  return GetCurrentThreadId() == oldest;
}

bool is_only_thread() { return false; }

unsigned usable_cores() {
  // The mask is empty for a process that spans several groups of processors.
  DWORD_PTR allowed = 0, present = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
  return allowed ? std::popcount(allowed) : std::max(std::thread::hardware_concurrency(), 1U);
}

void survive_broken_pipes() {} // Windows has no signal for them.

ThreadSlot::ThreadSlot(void (*at_thread_end)(void *))
    : key_(FlsAlloc(at_thread_end)), exists_(key_ != FLS_OUT_OF_INDEXES) {}

void *ThreadSlot::get() const { return exists_ ? FlsGetValue(key_) : nullptr; }

bool ThreadSlot::set(void *pointer) const { return exists_ && FlsSetValue(key_, pointer); }

} // namespace kernelbind::os
