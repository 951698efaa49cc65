#include "core/checked/report_pool.hpp"

#include "core/device/banks.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <cstring>

namespace kernelbind::reports {
namespace {

bool has_finished(const ReportPool::Slot &slot) {
  return slot.launch.event && status_of(slot.launch.event.get()) <= CL_COMPLETE;
}

} // namespace

ReportPool::ReportPool(const Queue &queue)
    : context_(queue.context().handle()), driver_(queue.device().driver),
      queue_(create_queue(context_, queue.device().id, 0)),
      stride_(std::max(sizeof(Report), queue.device().base_alignment_bytes)) {}

ReportPool::Slot &ReportPool::take(const Reader &read) {
  Block &block =
      blocks_.empty() || blocks_.back().next == slots_a_block ? next_block(read) : blocks_.back();
  Slot &slot = block.slots.at(block.next);
  if (!slot.buffer) {
    const cl_buffer_region region{block.next * stride_, sizeof(Report)};
    slot.buffer = create("clCreateSubBuffer", clCreateSubBuffer, block.buffer.get(), 0,
                         CL_BUFFER_CREATE_TYPE_REGION, &region);
    slot.identity = kb_new_identity();
  }
  ++block.next;
  slot.is_taken = true;
  return slot;
}

ReportPool::Block &ReportPool::next_block(const Reader &read) {
  // The oldest is the likeliest to have finished. One that is stuck goes to the back of the line.
  for (size_t tries = std::min<size_t>(blocks_.size(), 2); tries > 0; --tries) {
    blocks_.splice(blocks_.end(), blocks_, blocks_.begin());
    Block &block = blocks_.back();
    if (std::any_of(block.slots.rbegin(), block.slots.rend(),
                    [](const Slot &slot) { return slot.is_taken && !has_finished(slot); }))
      continue;
    std::vector<size_t> taken;
    for (size_t index = 0; index < block.next; ++index)
      if (block.slots.at(index).is_taken)
        taken.push_back(index);
    read_slots(block, taken, read);
    return block;
  }
  const size_t bytes = slots_a_block * stride_;
  auto buffer = banks::create_buffer(driver_, context_, CL_MEM_READ_WRITE, bytes, nullptr);
  if (driver_.binds_buffers_late)
    std::memset(banks::host_copy(buffer.get()), 0, bytes);
  else
    write_zeros(buffer.get(), bytes);
  return blocks_.emplace_back(Block{std::move(buffer), {}});
}

void ReportPool::collect(const std::function<bool(Launch &)> &is_wanted, const Reader &read) {
  for (Block &block : blocks_) {
    std::vector<size_t> finished;
    for (size_t index = 0; index < block.next; ++index)
      if (Slot &slot = block.slots.at(index);
          slot.launch.event && is_wanted(slot.launch) && has_finished(slot))
        finished.push_back(index);
    if (!finished.empty())
      read_slots(block, finished, read);
  }
}

bool ReportPool::is_idle() const {
  return std::ranges::none_of(blocks_, [](const Block &block) {
    return std::ranges::any_of(block.slots, &Slot::is_taken);
  });
}

void ReportPool::read_slots(Block &block, const std::vector<size_t> &finished, const Reader &read) {
  const auto fetch = [&](cl_mem buffer, size_t bytes, void *to) {
    check(clEnqueueReadBuffer(queue_.get(), buffer, CL_TRUE, 0, bytes, to, 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
  };
  // OpenCL allows no read of a buffer while a kernel may write one of its sub-buffers.
  const bool are_all =
      std::ranges::count(block.slots, true, &Slot::is_taken) == std::ssize(finished);
  std::vector<std::byte> all(are_all && finished.size() > 1 ? (finished.back() + 1) * stride_ : 0);
  if (!all.empty())
    fetch(block.buffer.get(), all.size(), all.data());
  for (const size_t index : finished) {
    Slot &slot = block.slots.at(index);
    Report report;
    if (all.empty())
      fetch(slot.buffer.get(), sizeof report, &report);
    else
      std::memcpy(&report, &all[index * stride_], sizeof report);
    if (report.site != 0)
      write_zeros(slot.buffer.get(), sizeof report);
    slot.is_taken = false;
    read(std::exchange(slot.launch, {}), report);
  }
  if (are_all)
    block.next = 0;
}

void ReportPool::write_zeros(cl_mem buffer, size_t bytes) const {
  const std::vector<std::byte> zeros(bytes);
  check(clEnqueueWriteBuffer(queue_.get(), buffer, CL_TRUE, 0, bytes, zeros.data(), 0, nullptr,
                             nullptr),
        "clEnqueueWriteBuffer");
  // A blocking write may return once it has a copy of the zeros.
  check(clFinish(queue_.get()), "clFinish");
}

} // namespace kernelbind::reports
