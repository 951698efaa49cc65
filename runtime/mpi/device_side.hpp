// The device's half of a transfer: from a buffer to host memory that MPI can use, or back.
#pragma once

#include "command.hpp"
#include "late_write.hpp"
#include "support/ref.hpp"

#include <kernelbind/mpi.h>

#include <optional>

namespace kernelbind::mpi {

/// The elements that a transfer moves, checked to lie in a buffer of the queue's context.
class Elements {
public:
  Elements(const kb_mpi_data &data, const Place &place, cl_mem_flags forbidden);

  std::uint64_t count() const { return count_; }
  kb_mpi_type type() const { return type_; }
  /// With its origin and grid filled in.
  const kb_region &region() const { return region_; }
  std::size_t bytes() const;
  cl_mem buffer() const { return buffer_.get(); }

  /// The offset in bytes of the first, if they are contiguous.
  std::optional<std::size_t> offset() const;

  void read(const kb_transfer &how, void *host) const;
  void write(const kb_transfer &how, const void *host) const;

private:
  Ref<cl_mem> buffer_;
  kb_mpi_type type_;
  kb_region region_;
  std::size_t count_ = 1;
};

/// What the two directions share: a place in the user's queue, and host memory. The Ordering must
/// outlive it, and so must the transfer's first side.
class DeviceSide {
public:
  DeviceSide(const DeviceSide &) = delete;
  virtual ~DeviceSide() = default;

  const Elements &elements() const { return elements_; }
  std::span<std::byte> memory() const { return {memory_, elements_.bytes()}; }

  /// Whether the queue has got to it. Throws if its command, or what it waited for, failed.
  bool is_reached();

  /// Lets the queue go on.
  virtual void release() noexcept { entry_.open(); }

  /// Whether no command can still touch the memory.
  virtual bool is_idle() const { return reached_ || first_.is_idle(); }

protected:
  DeviceSide(Elements elements, Ordering &order);

  /// Enqueues its first command, behind the wait list and the transfer's first side.
  void start(const Command::Enqueue &enqueue);
  void take_block();

  /// Whether its commands should be deferred.
  bool defers() const;

  Elements elements_;
  Ordering &order_;
  std::byte *memory_ = nullptr;
  Command first_; ///< None if the first side's command will do.

private:
  Workspace::Block block_;
  Gate entry_; ///< Opens when the transfer's wait list has finished.
  bool reached_ = false;
};

/// Its memory holds the elements once it is reached.
class Source : public DeviceSide {
public:
  Source(const kb_mpi_data &data, Ordering &order);
};

/// Holds the later commands of its queue back until it is released.
class Target : public DeviceSide {
public:
  Target(const kb_mpi_data &data, Ordering &order);

  /// Whether its memory is the buffer's own, which may be filled only once it is reached.
  bool is_in_place() const { return in_place_; }

  /// Call once it is reached, with the memory filled, until it returns true, and then release it.
  /// Throws on failure.
  bool deliver();

  void release() noexcept override;
  bool is_idle() const override { return in_place_ || !delivering_ || last_.is_idle(); }

private:
  void map();
  void write();

  bool in_place_ = false;
  bool delivering_ = false;
  std::optional<LateWrite> late_;
  const kb::queue *writer_ = nullptr;
  Gate exit_;
  Command held_;
  Command last_;
};

} // namespace kernelbind::mpi
