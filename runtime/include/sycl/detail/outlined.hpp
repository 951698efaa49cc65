// The contract between the SYCL headers, the outliner and the runtime.
//
// A kernel is a function object that takes no arguments and asks the device for its own ids. The
// outliner splits the object into its members, and makes a parameter of each that the device uses.
#ifndef KERNELBIND_SYCL_DETAIL_OUTLINED_HPP
#define KERNELBIND_SYCL_DETAIL_OUTLINED_HPP

#include <cstddef>
#include <cstdint>

struct kb_kernel;

namespace sycl::detail {

/// The runtime's record of a buffer, or of a command group's scratch memory.
struct memory_state;

/// As a member of a kernel's object, this becomes a global pointer to the start of the memory.
template <class T>
struct global_memory {
#ifdef __SYCL_DEVICE_ONLY__
  T *data = nullptr;
#else
  memory_state *state = nullptr;
#endif
};

/// As a member of a kernel's object, this becomes a local pointer.
template <class T>
struct local_memory {
#ifdef __SYCL_DEVICE_ONLY__
  T *data = nullptr;
#else
  std::size_t bytes = 0;
#endif
};

enum class argument_kind : std::uint32_t {
  value,         ///< As many bytes as the parameter has.
  global_memory, ///< A global_memory.
  local_memory,  ///< A local_memory.
  pointer,       ///< A plain pointer into an allocation, or null. Its pointer_offset follows.
  pointer_offset ///< A ulong: the bytes that the kernel adds to what it got for that pointer.
};

/// Where a parameter's argument is in the kernel's object.
struct argument {
  argument_kind kind;
  std::uint32_t offset;
};

/// What generated code says of one kernel.
struct outlined_kernel {
  std::uint32_t version; ///< 1; a later version has more members.
  const kb_kernel *kernel;
  const argument *arguments; ///< One for each parameter.
};

/// The name of a kernel that was given none.
struct unnamed;

/// Each use of this marks `Object` as a kernel. `Name` only labels it.
template <class Name, class Object>
const outlined_kernel &outline();

} // namespace sycl::detail

#endif
