#include "core/memory/pinned.hpp"

#include "core/device/banks.hpp"
#include "core/device/exit.hpp"
#include "core/device/fork.hpp"
#include "core/memory/transfer.hpp"
#include "support/immortal.hpp"

namespace kernelbind {
namespace {

/// Descending, so that lower_bound() finds the block that an address may be in.
using Allocations = std::map<const void *, std::unique_ptr<PinnedBlock>, std::greater<>>;

/// The queue on which a context's allocations are mapped.
struct MappingQueue {
  cl_command_queue get(const Queue &beside) {
    if (!queue)
      queue = create_queue(beside.context().handle(), beside.device().id, 0);
    return queue.get();
  }

  Ref<cl_command_queue> queue;
};

} // namespace

PinnedBlock::PinnedBlock(const Queue &beside, cl_command_queue queue, size_t size)
    : context_(beside.context().handle()), queue_(retain(queue)), size_(size) {
  size_t room = size + alignment;
  const Driver &driver = beside.device().driver;
  buffer_ = banks::create_buffer(driver, context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, room,
                                 nullptr);
  cl_int status = CL_SUCCESS;
  if (!driver.binds_buffers_late)
    mapped_ = clEnqueueMapBuffer(queue, buffer_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, room,
                                 0, nullptr, nullptr, &status);
  check(status, "clEnqueueMapBuffer");
  void *start = mapped_ ? mapped_ : banks::host_copy(buffer_.get());
  data_ = static_cast<std::byte *>(std::align(alignment, size, start, room));
}

PinnedBlock::~PinnedBlock() {
  if (!mapped_ || is_lost_to_fork(queue_.get()))
    return;
  // Some drivers never free a buffer that is still mapped, so a failure is worth a second try.
  for (int tries = 0; tries < 2; ++tries)
    if (!clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), mapped_, 0, nullptr, nullptr))
      break;
  clFinish(queue_.get());
}

bool is_pinned(cl_context context, const void *data) {
  const Locked<Allocations> allocations;
  const auto found = allocations->lower_bound(data);
  if (found == allocations->end())
    return false;
  const PinnedBlock &block = *found->second;
  return block.context() == context && std::less<const void *>()(data, block.data() + block.size());
}

} // namespace kernelbind

using namespace kernelbind;

cl_int kb_allocate_pinned(cl_command_queue queue, size_t size, void **data) {
  return guard(__func__, [&] {
    clear_output(data, "data");
    if (size == 0)
      return;
    const auto home = find_queue(queue);
    check_allocation(home->device(), size);
    cl_command_queue mapping = home->context().attachment<MappingQueue>()->get(*home);
    auto block = std::make_unique<PinnedBlock>(*home, mapping, size);
    void *const start = block->data();
    Locked<Allocations>()->emplace(start, std::move(block));
    *data = start;
  });
}

cl_int kb_free_pinned(void *data) {
  return guard(__func__, [&] {
    if (!data || is_exiting())
      return;
    const auto freed = Locked<Allocations>()->extract(data);
    if (!freed)
      fail(CL_INVALID_VALUE, "the pointer is not from kb_allocate_pinned(), or was freed already");
  });
}
