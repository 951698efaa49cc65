// A DLL's own atexit() handlers run when the other threads are dead. So the handlers go in the list
// of the C library's DLL, which the program's exit() goes through before that. Drivers are DLLs, so
// they are whole until then.
#include "os/exit.hpp"

#include "os/common_windows.hpp"

#include <atomic>

namespace kernelbind::os {
namespace {

std::atomic<void (*)()> first_exit_handler = nullptr, second_exit_handler = nullptr;

void call_exit_handlers() {
  if (has_exit_ended_threads())
    return;
  for (auto *slot : {&first_exit_handler, &second_exit_handler})
    if (const auto handler = slot->load())
      handler();
}

} // namespace

void at_start_of_exit(void (*handler)()) { first_exit_handler = handler; }

void at_exit(void (*handler)()) {
  // Only once: exit() holds the list's lock while a handler waits for the threads that build.
  if (second_exit_handler.exchange(handler))
    return;
  // The program may use either C library, whichever the runtime does.
  using Register = int(void (*)());
  for (Register *add : {windows::loaded_function<Register>(L"msvcrt.dll", "atexit"),
                        windows::loaded_function<Register>(L"ucrtbase.dll", "_crt_atexit")})
    if (add)
      add(call_exit_handlers);
}

bool has_exit_ended_threads() {
  static const auto is_shutting_down =
      windows::loaded_function<BOOLEAN()>(L"ntdll.dll", "RtlDllShutdownInProgress");
  return is_shutting_down && is_shutting_down();
}

} // namespace kernelbind::os
