// The list of allocations, and the functions that programs call.
#include "support/immortal.hpp"
#include "sycl/memory/allocation.hpp"

#include <bit>
#include <map>

namespace sycl {
namespace detail {
namespace {

/// By address, the highest first.
struct AllocationMap : std::map<const void *, std::shared_ptr<Allocation>, std::greater<>> {};
using Allocations = kernelbind::Locked<AllocationMap>;

Allocation *find_in(const context &in, const void *pointer) {
  Allocation *found = Allocation::find(pointer);
  return found && found->offset_of(pointer) < found->size &&
                 found->site.native_context == internals::state(in)->native
             ? found
             : nullptr;
}

bool means_no_room(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_INVALID_BUFFER_SIZE ||
         status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES;
}

} // namespace

Allocation *Allocation::find(const void *pointer) {
  const Allocations all;
  const auto below = all->lower_bound(pointer);
  return below != all->end() && below->second->offset_of(pointer) <= below->second->size
             ? below->second.get()
             : nullptr;
}

std::vector<std::shared_ptr<Allocation>> svm_allocations(const kb::context &in) {
  std::vector<std::shared_ptr<Allocation>> found;
  for (const Allocations all; const auto &[start, each] : *all)
    if (each->is_svm && each->site.native_context == in)
      found.push_back(each);
  return found;
}

} // namespace detail

void *aligned_alloc(size_t alignment, size_t bytes, const device &on, const context &in,
                    usm::alloc kind, const property_list &) {
  if (kind == usm::alloc::unknown)
    detail::fail(errc::invalid, "an allocation must be of the kind host, device or shared");
  if (bytes == 0 || bytes > PTRDIFF_MAX || (alignment && !std::has_single_bit(alignment)))
    return nullptr;
  return detail::translating([&]() -> void * {
    detail::Site &site = detail::Site::of(in, on);
    try {
      auto made = std::make_shared<detail::Allocation>(site, kind, bytes, alignment);
      void *start = made->start;
      detail::Allocations()->emplace(start, std::move(made));
      return start;
    } catch (const kb::error &error) {
      if (!detail::means_no_room(error.status()))
        throw;
      return nullptr;
    }
  });
}

void free(void *data, const context &in) {
  if (!data || detail::commands::is_ending())
    return;
  const detail::Allocation *found = detail::find_in(in, data);
  if (!found || found->start != data)
    detail::fail(errc::invalid, "sycl::free was given a pointer that is not the start of one of "
                                "the context's allocations: it may have been freed already");
  detail::translating([&] { detail::commands::settle(found->site.native_context.handle()); });
  // It is destroyed after the list has been unlocked.
  const auto node = detail::Allocations()->extract(data);
}

usm::alloc get_pointer_type(const void *data, const context &in) {
  const detail::Allocation *found = detail::find_in(in, data);
  return found ? found->kind : usm::alloc::unknown;
}

device get_pointer_device(const void *data, const context &in) {
  const detail::Allocation *found = detail::find_in(in, data);
  if (!found)
    detail::fail(errc::invalid, "the pointer is in none of the context's allocations");
  return detail::internals::make<device>(found->site.native_device.handle());
}

} // namespace sycl
