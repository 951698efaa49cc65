#include "sycl/memory/allocation.hpp"

#include "os/pages.hpp"
#include "support/immortal.hpp"

#include <atomic>
#include <cstdlib>

namespace sycl::detail {
namespace {

namespace os = kernelbind::os;
using kb::detail::check;

/// A smaller one moves in less time than a fault takes to serve.
constexpr size_t smallest_lazy_bytes = 256 << 10;
constexpr size_t vector_alignment = 128;

size_t round_up(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

void *aligned(void *block, size_t alignment) {
  return reinterpret_cast<void *>(
      round_up(reinterpret_cast<std::uintptr_t>(block), std::max<size_t>(alignment, 1)));
}

/// No process has memory there, so the host faults if it follows such a pointer.
void *made_up_address(size_t bytes, size_t alignment) {
  static std::atomic<std::uintptr_t> next = UINTPTR_MAX / 4 + 1;
  alignment = std::max(alignment, vector_alignment);
  return reinterpret_cast<void *>(round_up(next.fetch_add(bytes + 2 * alignment), alignment));
}

kb_transfer blocking_on(const Site &site) {
  kb_transfer how{};
  how.queue = site.own_queue.handle();
  how.blocking = CL_TRUE;
  return how;
}

} // namespace

Allocation::Allocation(Site &where, usm::alloc wanted, size_t bytes, size_t alignment)
    : site(where), kind(wanted), size(bytes) {
  choose_form(alignment);
  if (movement != Movement::none)
    order.emplace();
  try {
    const auto driver = site.lock_driver();
    allocate(alignment);
  } catch (...) {
    release();
    throw;
  }
}

Allocation::~Allocation() { release(); }

void Allocation::choose_form(size_t alignment) {
  is_svm = site.has_svm;
  if (kind == usm::alloc::device)
    return;
  const char *variable = std::getenv("KERNELBIND_SYCL_SHARED");
  const std::string_view forced = variable ? variable : "";
  if (!forced.empty() && forced != "eager" && forced != "lazy")
    refuse(errc::invalid, "KERNELBIND_SYCL_SHARED is '", forced, "', but must be eager or lazy");
  is_fine_ = forced.empty() && site.native_device.supports_svm(kb::svm_kind::fine);
  if (is_fine_)
    return;
  const bool is_lazy = forced.empty()
                           ? size >= smallest_lazy_bytes && !site.native_device.shares_host_memory()
                           : forced == "lazy";
  movement = is_lazy && kind == usm::alloc::shared && alignment <= os::page_size()
                 ? Movement::lazy
                 : Movement::eager;
  // Copies must reach a host allocation's own pages. A device that works in the host's pages
  // would fault on protected ones.
  if (kind == usm::alloc::host ||
      (movement == Movement::lazy && site.native_device.shares_host_memory()))
    is_svm = false;
}

/// A pointer to the end of one that moves must not be taken for the start of the next.
size_t Allocation::padded_bytes() const { return size + (movement != Movement::none); }

size_t Allocation::page_bytes() const { return round_up(padded_bytes(), os::page_size()); }

void Allocation::allocate(size_t alignment) {
  cl_command_queue queue = site.own_queue.handle();
  // Drivers refuse a larger alignment than that of their largest type.
  const size_t slack = alignment > vector_alignment ? alignment : 0;
  if (is_svm) {
    check(kb_allocate_svm(queue, is_fine_ ? KB_SVM_FINE : KB_SVM_COARSE,
                          (movement == Movement::lazy ? page_bytes() : padded_bytes()) + slack, 0,
                          &block_));
    start = aligned(block_, slack);
    if (movement == Movement::lazy && start != aligned(start, os::page_size()))
      movement = Movement::eager;
    if (const kb_transfer how = blocking_on(site); movement == Movement::eager)
      check(kb_map_svm(&how, start, size, CL_MAP_READ | CL_MAP_WRITE));
  } else if (movement == Movement::eager) {
    check(kb_allocate_pinned(queue, padded_bytes() + slack, &block_));
    start = aligned(block_, slack);
  } else {
    buffer();
    start = movement == Movement::lazy ? block_ = os::map_pages(page_bytes())
                                       : made_up_address(size, alignment);
    if (!start)
      kb::detail::fail(CL_OUT_OF_HOST_MEMORY, "the host has no room for an allocation");
  }
  if (movement == Movement::lazy)
    protect();
}

void Allocation::release() noexcept {
  const auto driver = site.lock_driver();
  buffer_ = {};
  last_command_ = {};
  if (is_svm) {
    try {
      if (is_protected_)
        os::set_accessible(start, page_bytes(), true);
      kb_free_svm(site.own_queue.handle(), block_);
    } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch)
      // The driver would give the protected pages to another allocation, so they are leaked.
    }
  } else if (movement == Movement::eager) {
    kb_free_pinned(block_);
  } else if (block_) {
    os::unmap_pages(block_, page_bytes());
  }
}

const kb::detail::identified<cl_mem> &Allocation::buffer() {
  std::call_once(has_buffer_, [&] {
    cl_mem made = nullptr;
    check(is_svm
              ? kb_wrap_host_memory(site.own_queue.handle(), CL_MEM_READ_WRITE, size, start, &made)
              : kb_create_buffer(site.own_queue.handle(), CL_MEM_READ_WRITE, size, nullptr, &made));
    buffer_ = kb::detail::identified<cl_mem>(made);
  });
  return buffer_;
}

std::mutex &Allocation::movement_mutex() { return kernelbind::immortal<std::mutex>(); }

void Allocation::protect() {
  os::serve_faults(serve_fault);
  os::set_accessible(start, page_bytes(), false);
  is_protected_ = true;
}

void Allocation::lend(Steps &steps) {
  has_been_lent_ = true;
  if (movement == Movement::eager) {
    if (is_svm)
      steps.transfer(kb_unmap_svm, start);
    else
      steps.transfer(kb_write_buffer, buffer().handle(), size_t{0}, size, start);
  } else if (!is_protected_) {
    // The driver must have read the pages before they are protected.
    const kb_transfer how = blocking_on(site);
    check(is_svm ? kb_unmap_svm(&how, start)
                 : kb_write_buffer(&how, buffer().handle(), 0, size, start));
    protect();
  }
}

void Allocation::take_back(Steps &steps, bool is_written) {
  if (movement == Movement::lazy) {
    if (steps.last())
      last_command_ = kb::event::borrow(steps.last());
  } else if (is_svm) {
    steps.transfer(kb_map_svm, start, size, cl_map_flags{CL_MAP_READ | CL_MAP_WRITE});
  } else if (is_written) {
    steps.transfer(kb_read_buffer, buffer().handle(), size_t{0}, size, start);
  }
}

/// The pages stay protected until they are right, as other threads may touch them meanwhile.
void Allocation::bring_to_host() {
  if (cl_event last = last_command_.handle())
    clWaitForEvents(1, &last);
  const kb_transfer how = blocking_on(site);
  if (is_svm) {
    check(kb_map_svm(&how, start, page_bytes(), CL_MAP_READ | CL_MAP_WRITE));
    os::set_accessible(start, page_bytes(), true);
  } else {
    void *fresh = os::map_pages(page_bytes());
    if (!fresh)
      throw std::bad_alloc();
    if (has_been_lent_)
      check(kb_read_buffer(&how, buffer().handle(), 0, size, fresh));
    os::move_pages(fresh, start, page_bytes());
  }
  is_protected_ = false;
}

bool Allocation::serve_fault(void *address) try {
  Allocation *touched = find(address);
  if (!touched || touched->movement != Movement::lazy ||
      touched->offset_of(address) >= touched->size)
    return false;
  const auto driver = touched->site.lock_driver();
  const std::lock_guard lock(movement_mutex());
  if (touched->is_protected_)
    touched->bring_to_host();
  return true;
} catch (...) {
  print_error("a shared allocation could not be brought to the host", std::current_exception());
  return false;
}

} // namespace sycl::detail
