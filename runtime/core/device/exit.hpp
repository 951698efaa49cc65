// The end of the process.
#pragma once

namespace kernelbind {

/// Arranges for exit to wait for work in flight before drivers are torn down. Exit handlers run in
/// reverse order, so call it after a driver may have added its own: on first use, and on building.
void protect_exit();

/// Whether exit() has been called, as far as the runtime can tell.
bool has_exit_begun();

/// Whether exit has got so far that objects must be left to the system instead of released.
bool is_exiting();

} // namespace kernelbind
