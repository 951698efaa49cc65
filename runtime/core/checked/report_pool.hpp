// The device memory in which the checked launches on one device leave their reports.
//
// Each launch has a sub-buffer of its own, so its report can be read while others still run. Those
// of one block are read in one command, on a queue of the pool's. So the user's queues get no
// command but the launch itself.
#pragma once

#include "core/checked/report.hpp"
#include "core/device/context.hpp"

#include <array>
#include <functional>
#include <list>

namespace kernelbind::reports {

struct Launch {
  Ref<cl_event> event;
  Ref<cl_command_queue> queue; ///< whose waits report it
  std::shared_ptr<const Names> names;
  kb_range range{};
  uint64_t serial = 0;    ///< higher for a later launch
  bool has_event = false; ///< whether the caller was given `event`
  bool is_blocking = false;
};

class ReportPool {
public:
  struct Slot {
    Ref<cl_mem> buffer; ///< holds a Report of zeros when the slot is taken
    uint64_t identity = 0;
    /// Its taker then sets `launch`, or clears this if nothing was enqueued.
    bool is_taken = false;
    Launch launch;
  };

  using Reader = std::function<void(Launch launch, const Report &report)>;

  explicit ReportPool(const Queue &queue);

  /// So that launches without waits need no more and more memory, this may read some reports.
  Slot &take(const Reader &read);

  /// Reads the report of each launch that `is_wanted` and has finished, and frees its slot.
  void collect(const std::function<bool(Launch &)> &is_wanted, const Reader &read);

  /// Whether no slot is taken.
  bool is_idle() const;

private:
  static constexpr size_t slots_a_block = 64;

  struct Block {
    Ref<cl_mem> buffer;
    std::array<Slot, slots_a_block> slots;
    size_t next = 0; ///< Slots are taken in order, so that those of a block finish together.
  };

  void read_slots(Block &block, const std::vector<size_t> &finished, const Reader &read);
  void write_zeros(cl_mem buffer, size_t bytes) const;
  Block &next_block(const Reader &read);

  cl_context context_;
  Driver driver_;
  Ref<cl_command_queue> queue_;
  size_t stride_;
  std::list<Block> blocks_; ///< The last is being filled.
};

} // namespace kernelbind::reports
