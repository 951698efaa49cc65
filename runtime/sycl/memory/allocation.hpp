// Allocations of unified shared memory, on what each device has for them.
#pragma once

#include "sycl/memory/steps.hpp"

#include <sycl/usm.hpp>

#include <optional>

namespace sycl::detail {

class Allocation : public std::enable_shared_from_this<Allocation> {
public:
  /// How the host's side and the device's are kept alike.
  enum class Movement {
    none,  ///< There is one side.
    eager, ///< It goes to the device before each command, and comes back after it.
    lazy   ///< It stays on the device, with the host's pages protected, until they are touched.
  };

  /// Throws a kb::error if there is no room.
  Allocation(Site &where, usm::alloc wanted, size_t bytes, size_t alignment);
  Allocation(const Allocation &) = delete;
  ~Allocation();

  /// Null if `pointer` is neither in one nor just past its end.
  static Allocation *find(const void *pointer);

  size_t offset_of(const void *pointer) const {
    return reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(start);
  }

  /// Without shared virtual memory, a device allocation is a buffer.
  bool has_made_up_address() const { return !is_svm && movement == Movement::none; }

  /// The device's side as a buffer, even if it is shared virtual memory.
  const kb::detail::identified<cl_mem> &buffer();

  /// A command calls these around its own steps, holding movement_mutex() if it is lazy.
  void lend(Steps &steps);
  void take_back(Steps &steps, bool is_written);
  static std::mutex &movement_mutex();

  Site &site;
  const usm::alloc kind;
  const size_t size;
  void *start = nullptr;
  bool is_svm = false;
  Movement movement = Movement::none;
  /// Puts in order the commands that move it.
  std::optional<commands::data> order;

private:
  void choose_form(size_t alignment);
  void allocate(size_t alignment);
  void release() noexcept;
  size_t padded_bytes() const;
  size_t page_bytes() const;
  void protect();
  void bring_to_host();
  static bool serve_fault(void *address);

  bool is_fine_ = false;
  /// What is freed, which `start` lies in.
  void *block_ = nullptr;
  std::once_flag has_buffer_;
  kb::detail::identified<cl_mem> buffer_;

  // For a lazy one.
  bool is_protected_ = false, has_been_lent_ = false;
  kb::event last_command_;
};

/// Those of a context that are shared virtual memory.
std::vector<std::shared_ptr<Allocation>> svm_allocations(const kb::context &in);

} // namespace sycl::detail
