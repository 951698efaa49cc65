#include "loader/table.hpp"

#include "os/library.hpp"
#include "support/error.hpp"

#include <CL/cl_ext.h>

#include <atomic>
#include <iterator>

namespace kernelbind::loader {
namespace {

constexpr const char *names[] = {
#define KB_FUNCTION(name, count) #name,
#include "loader/functions.inc"
#undef KB_FUNCTION
};

// There is no lock, as a library's constructor may get here with the dynamic linker's. Threads that
// fill the table at once store the same addresses.
constinit std::atomic<void *> addresses[std::size(names)] = {};
constinit std::atomic<bool> is_open = false;

/// Null where the program brings OpenCL under another name, as a tool or a vendor's library does.
void *open_library() {
  try {
    return os::find_linked_function("clGetPlatformIDs") ? nullptr
                                                        : os::load_library(os::opencl_loader);
  } catch (const std::runtime_error &error) {
    throw Error(CL_PLATFORM_NOT_FOUND_KHR,
                concat("the OpenCL loader cannot be opened: ", error.what()),
                "Install your device's OpenCL driver, or PoCL to run on the CPU "
                "(Debian and Ubuntu: apt install pocl-opencl-icd).");
  }
}

} // namespace

void open() {
  if (is_open.load(std::memory_order_acquire))
    return;
  void *const library = open_library();
  // All at once, so that no later call, such as one from a driver's callback, waits for the linker.
  for (std::size_t i = 0; i < std::size(names); ++i)
    addresses[i].store(library ? os::find_function(library, names[i])
                               : os::find_linked_function(names[i]),
                       std::memory_order_relaxed);
  is_open.store(true, std::memory_order_release);
}

void *address_of(Function function) noexcept {
  try {
    if (!is_open.load(std::memory_order_acquire)) [[unlikely]]
      open();
    return addresses[static_cast<std::size_t>(function)].load(std::memory_order_relaxed);
  } catch (const std::exception &) {
    return nullptr;
  }
}

} // namespace kernelbind::loader
