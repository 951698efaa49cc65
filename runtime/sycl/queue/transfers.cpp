// Copies and fills, of allocations, of ordinary host memory and of buffers.
#include "sycl/queue/state.hpp"

#include <cstring>

namespace sycl {
namespace detail {
namespace {

/// One end of a copy.
struct End {
  /// A buffer's index in the command's uses.
  std::optional<size_t> use;
  /// Set if the device's side of an allocation is meant.
  Allocation *allocation = nullptr;
  std::byte *pointer = nullptr;
  /// In bytes. The elements at a pointer are one row.
  window<3> part;

  bool is_on_host() const { return !use && !allocation; }
  /// Whether kb_copy_svm() takes it.
  bool is_pointer() const { return !use && (!allocation || allocation->is_svm); }
  size_t bytes() const { return part.size.size(); }

  cl_mem buffer(const device_command &command) const {
    return use ? command.uses[*use].memory : allocation->buffer().handle();
  }
  /// Where a byte of the copy is, from the start of the buffer or else from `pointer`.
  size_t place_of(size_t position) const { return part.index_of(id_at(position, part.size)); }

  /// How many bytes lie side by side.
  size_t run() const {
    if (part.size[2] != part.whole[2])
      return part.size[2];
    return part.size[1] != part.whole[1] ? part.size[1] * part.size[2] : bytes();
  }

  kb_region region() const {
    const auto reversed = [](const auto &sizes) { return kb_range3(sizes[2], sizes[1], sizes[0]); };
    return {reversed(part.size), reversed(part.offset), reversed(part.whole), {}};
  }
};

End end_of(const command_group &group, const accessed_box &box) {
  End end{.use = group.find_buffer(box.memory), .part = box.part};
  end.part.whole[2] *= box.element_size;
  end.part.size[2] *= box.element_size;
  end.part.offset[2] *= box.element_size;
  return end;
}

End end_of(command_group &group, const void *pointer, size_t bytes, bool is_written) {
  End end{.use = {},
          .pointer = static_cast<std::byte *>(const_cast<void *>(pointer)),
          .part = {{1, 1, bytes}, {1, 1, bytes}, {}}};
  if (bytes == 0)
    return end;
  if (!pointer)
    fail(errc::invalid, "a copy or a fill was given a null pointer");
  Allocation *found = Allocation::find(pointer);
  const size_t offset = found ? found->offset_of(pointer) : 0;
  // Ordinary memory may begin where an allocation ends.
  if (!found || (offset == found->size && !found->has_made_up_address()))
    return end;
  if (bytes > found->size - offset)
    refuse(errc::invalid, "a copy or a fill of ", bytes, " bytes at offset ", offset,
           " reaches beyond its allocation of ", found->size);
  const bool is_own = found->site.native_context == group.queue.site.native_context;
  const bool has_host_side =
      found->kind != usm::alloc::device && found->movement != Allocation::Movement::lazy;
  if (has_host_side && (!is_own || !found->is_svm)) {
    // No kernel may be moving it meanwhile.
    if (found->order)
      group.add_use({found->order->handle(), false, false});
    return end;
  }
  if (!is_own)
    fail(errc::invalid, "a copy or a fill was given an allocation of another context");
  group.add_moved(*found, is_written);
  end.allocation = found;
  end.part.whole[2] = found->size;
  end.part.offset[2] = offset;
  return end;
}

/// A window with gaps, to or from the host or a window of the same shape, is one command.
bool copy_as_rectangle(const device_command &command, Steps &steps, const End &from,
                       const End &to) {
  const kb_region source = from.region(), target = to.region();
  const size_t bytes = from.bytes();
  if (to.is_on_host())
    steps.transfer(kb_read_rect, from.buffer(command), &source, size_t{1}, to.pointer, bytes,
                   nullptr);
  else if (from.is_on_host())
    steps.transfer(kb_write_rect, to.buffer(command), &target, size_t{1}, from.pointer, bytes,
                   nullptr);
  else if (from.part.size == to.part.size)
    steps.transfer(kb_copy_rect, from.buffer(command), &source, to.buffer(command), &target,
                   size_t{1});
  else
    return false;
  return true;
}

void copy_bytes(const device_command &command, Steps &steps, const End &from, const End &to) {
  const size_t bytes = from.bytes();
  if (bytes == 0)
    return;
  if (from.is_pointer() && to.is_pointer())
    return steps.transfer(kb_copy_svm, from.pointer, to.pointer, bytes);
  if (std::min(from.run(), to.run()) < bytes && copy_as_rectangle(command, steps, from, to))
    return;
  for (size_t done = 0, size = 0; done < bytes; done += size) {
    size = std::min(from.run() - done % from.run(), to.run() - done % to.run());
    if (to.is_on_host())
      steps.transfer(kb_read_buffer, from.buffer(command), from.place_of(done), size, to.pointer);
    else if (from.is_on_host())
      steps.transfer(kb_write_buffer, to.buffer(command), to.place_of(done), size, from.pointer);
    else
      steps.transfer(kb_copy_buffer, from.buffer(command), from.place_of(done), to.buffer(command),
                     to.place_of(done), size);
  }
}

void add_copy(command_group &group, const End &from, const End &to) {
  group.command->reads_host |= from.is_on_host();
  if (from.is_on_host() && to.is_on_host() && from.bytes() > 0)
    group.set_host_function([=] { std::memmove(to.pointer, from.pointer, from.bytes()); });
  else
    group.set_action(
        [=](const device_command &command, Steps &steps) { copy_bytes(command, steps, from, to); });
}

void add_fill(command_group &group, const End &to, const void *value, size_t size) {
  const std::string pattern(static_cast<const char *>(value), size);
  if (to.is_on_host() && to.bytes() > 0)
    return group.set_host_function([=] {
      if (size == 1)
        std::memset(to.pointer, pattern[0], to.bytes());
      else
        for (size_t done = 0; done < to.bytes(); done += size)
          std::memcpy(to.pointer + done, pattern.data(), size);
    });
  group.set_action([=](const device_command &command, Steps &steps) {
    for (size_t done = 0; done < to.bytes(); done += to.run())
      if (to.is_pointer())
        steps.transfer(kb_fill_svm, to.pointer, to.run(), pattern.data(), size);
      else
        steps.transfer(kb_fill_buffer, to.buffer(command), to.place_of(done), to.run(),
                       pattern.data(), size);
  });
}

} // namespace
} // namespace detail

void handler::memcpy(void *to, const void *from, size_t bytes) {
  detail::add_copy(*group_, detail::end_of(*group_, from, bytes, false),
                   detail::end_of(*group_, to, bytes, true));
}

void handler::set_fill(void *to, size_t bytes, const void *pattern, size_t pattern_size) {
  detail::add_fill(*group_, detail::end_of(*group_, to, bytes, true), pattern, pattern_size);
}

void handler::set_fill(const detail::accessed_box &to, const void *pattern) {
  detail::add_fill(*group_, detail::end_of(*group_, to), pattern, to.element_size);
}

void handler::set_read(const detail::accessed_box &from, void *to,
                       std::shared_ptr<const void> owner) {
  const detail::End source = detail::end_of(*group_, from);
  detail::add_copy(*group_, source, detail::end_of(*group_, to, source.bytes(), true));
  group_->kept_memory = std::move(owner);
}

void handler::set_write(const void *from, const detail::accessed_box &to,
                        std::shared_ptr<const void> owner) {
  const detail::End target = detail::end_of(*group_, to);
  detail::add_copy(*group_, detail::end_of(*group_, from, target.bytes(), false), target);
  group_->kept_memory = std::move(owner);
}

void handler::set_copy(const detail::accessed_box &from, const detail::accessed_box &to) {
  const detail::End source = detail::end_of(*group_, from), target = detail::end_of(*group_, to);
  if (source.bytes() > target.bytes())
    detail::refuse(errc::invalid, "cannot copy an accessor of ", source.bytes(),
                   " bytes to one of ", target.bytes());
  detail::add_copy(*group_, source, target);
}

} // namespace sycl
