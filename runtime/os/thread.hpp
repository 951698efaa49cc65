// What std::thread does not tell of threads.
#pragma once

#include <cstdint>
#include <string>

namespace kernelbind::os {

/// Of the calling thread, as the system's tools show it.
std::uint64_t thread_id();
/// Empty unless the calling thread was given a name.
std::string thread_name();
bool is_main_thread();
/// False if that is not known.
bool is_only_thread();

/// Those that the process may run on, which in a container or under MPI can be few. At least one.
unsigned usable_cores();

/// On the calling thread, a write to a pipe without a reader then fails, and ends nothing.
void survive_broken_pipes();

/// A pointer for each thread. Unlike a thread_local object, it is still there when the destructors
/// of static objects run. Make it a static: it is never given back to the system.
class ThreadSlot {
public:
  /// A thread that ends calls `at_thread_end` with its pointer, unless that is null.
  explicit ThreadSlot(void (*at_thread_end)(void *));

  void *get() const;
  /// False if the system has no room for it.
  bool set(void *pointer) const;

private:
  unsigned key_ = 0;
  bool exists_;
};

} // namespace kernelbind::os
