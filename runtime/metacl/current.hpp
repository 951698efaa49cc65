// MetaCL's current queue. It is kernelbind's default queue, so one program can use both interfaces.
#pragma once

namespace kernelbind::metacl {

/// Makes the default device current, unless the program has chosen already.
void ensure_current();

} // namespace kernelbind::metacl
