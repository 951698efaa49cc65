// Built programs as entries of the cache. A failure here costs a rebuild, and nothing more.
#pragma once

#include "core/cache/cache.hpp"
#include "core/program.hpp"

namespace kernelbind::core {

/// False if the cache is off, or the driver may read files that no key covers.
bool is_cacheable(const Recipe &recipe);

cache::Key program_key(const Recipe &recipe, const DeviceFacts &device);

std::optional<Program> load_program(const cache::Key &key, const Recipe &recipe, cl_context context,
                                    const DeviceFacts &device);

void store_program(const cache::Key &key, const Program &program, cl_device_id device) noexcept;

} // namespace kernelbind::core
