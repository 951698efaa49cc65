// The end of the process.
#pragma once

namespace kernelbind::os {

/// Has exit() call `handler` while drivers are whole and can compile. POSIX does so only if the
/// main thread calls both this and exit(), and Windows only once at_exit() has been called. Call it
/// once, from a constructor.
void at_start_of_exit(void (*handler)());

/// Has exit() call `handler` while other threads still run, and before the exit handlers that
/// drivers have added so far. Always give the same handler. It may be called more than once.
void at_exit(void (*handler)());

/// Windows ends a process's other threads before it runs the destructors of DLLs. From then on
/// nothing may wait for a thread or call a driver, and neither handler is called.
bool has_exit_ended_threads();

} // namespace kernelbind::os
