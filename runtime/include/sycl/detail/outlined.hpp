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
  std::size_t number = 0; ///< Among those of its command group, from 1.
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
  std::uint32_t version; ///< 1. A later one may change all that follows, and is refused.
  const kb_kernel *kernel;
  const argument *arguments; ///< One for each parameter.
  bool loads_pointers;       ///< Whether it may follow pointers that it reads from memory.
};

/// The name of a kernel that was given none.
struct unnamed;

/// A call is an error only when code is generated, so editors and linters take the original source.
[[gnu::error("kernelbind has not outlined this kernel. Give its source file to add_sycl_to_target "
             "or `kernelbind sycl`. If you did, an #if or a flag hides the kernel from the device, "
             "or gives it other types there")]] const outlined_kernel &
kernel_was_not_outlined();

/// The end of a rewritten source specialises this for each of its kernels.
template <class Object, class = void>
struct kernel_for {
  static constexpr std::size_t device_size = sizeof(Object), device_alignment = alignof(Object);
  static const outlined_kernel &outlined() { return kernel_was_not_outlined(); }
};

/// Where the device starts.
template <class Object>
void run_kernel(const Object &object) {
  object();
}

/// Each use of this marks `Object` as a kernel, so the device's parse must see the use too. `Name`
/// only labels it. Compilers instantiate this at the end of the source, after the specialisations.
template <class Name, class Object>
const outlined_kernel &outline() {
#ifdef __SYCL_DEVICE_ONLY__
  static_cast<void>(&run_kernel<Object>);
#endif
  static_assert(sizeof(Object) == kernel_for<Object>::device_size &&
                    alignof(Object) == kernel_for<Object>::device_alignment,
                "the host and the device lay out what this kernel captures differently");
  return kernel_for<Object>::outlined();
}

} // namespace sycl::detail

#endif
