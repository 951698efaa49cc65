// Built programs as entries of the cache. A failure here costs a rebuild, and nothing more.
#pragma once

#include "core/cache/cache.hpp"
#include "core/program/build_inputs.hpp"

namespace kernelbind {

/// Empty if the driver gives none.
cache::Bytes binary_of(cl_program program, cl_device_id device);

/// False if the cache is off, or the driver may read files that no key covers.
bool is_cacheable(const Recipe &recipe);

cache::Key program_key(const Recipe &recipe, const DeviceFacts &device);

std::optional<Program> load_program(const cache::Key &key, const Recipe &recipe, cl_context context,
                                    const DeviceFacts &device);

/// PoCL makes machine code for each kernel and group size at its first launch. Asked for a binary
/// before that, it compiles every kernel for no size in particular, which delays the first result
/// and does not spare the next process those launches' compiling. So its programs are stored when
/// they are released, when another context needs them, or at exit, and at once only if `awaited`.
void store_program(const cache::Key &key, Program &program, const DeviceFacts &device,
                   bool awaited) noexcept;

/// For exit, while drivers can still compile.
void store_late_programs();

} // namespace kernelbind
