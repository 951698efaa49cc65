// The device's half of a transfer: from a buffer to host memory that MPI can use, or back.
#pragma once

#include "support/drivers.hpp"
#include "support/ref.hpp"
#include "workspace.hpp"

#include <kernelbind/event.hpp>
#include <kernelbind/mpi.h>

#include <optional>
#include <span>
#include <vector>

namespace kernelbind::mpi {

/// A transfer's queue, and the events that it must follow.
struct Ordering {
  explicit Ordering(const kb_transfer &how);

  kb::queue queue;
  std::vector<kb::event> wait;
  /// The first commands of the transfer's earlier sides.
  std::vector<kb::event> earlier;
  bool blocking;
  Driver driver;
};

/// The elements that a transfer moves, checked to lie in a buffer of the queue's context.
class Elements {
public:
  Elements(const kb_mpi_data &data, const kb::queue &queue, cl_mem_flags forbidden);

  std::uint64_t count() const { return count_; }
  kb_mpi_type type() const { return type_; }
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

/// A user event that holds commands back. It never gets an error status, because drivers then
/// run the waiting commands anyway, fail the rest of the queue, or crash.
class Gate {
public:
  Gate() = default;
  Gate(const Gate &) = delete;
  ~Gate() { open(); }

  const kb::event &close(const kb::queue &queue);
  void open() noexcept;
  bool is_closed() const { return bool(event_); }

private:
  kb::event event_;
};

/// What the two directions share: a first command in the user's queue, and host memory.
class DeviceSide {
public:
  DeviceSide(const DeviceSide &) = delete;
  virtual ~DeviceSide() = default;

  const Elements &elements() const { return elements_; }
  const kb::event &first_command() const { return first_; }
  std::span<std::byte> memory() const { return {memory_, elements_.bytes()}; }

  /// Whether the queue has run the first command. Throws if that, or what it waited for, failed.
  bool is_reached();

  /// Lets the queue go on.
  virtual void release() noexcept { entry_.open(); }

  /// Whether no command can still touch the memory.
  virtual bool is_idle() const;

protected:
  DeviceSide(Elements elements, const Ordering &order);

  /// Calls `enqueue(how)` to make the first command.
  template <class Enqueue>
  void start(const Enqueue &enqueue);
  void take_block(Workspace &workspace);

  Elements elements_;
  Ordering order_;
  std::byte *memory_ = nullptr;

private:
  Workspace::Block block_;
  Gate entry_; ///< Opens when the transfer's wait list has finished.
  kb::event first_;
  bool reached_ = false;
};

/// Its memory holds the elements once it is reached.
class Source : public DeviceSide {
public:
  Source(const kb_mpi_data &data, const Ordering &order, Workspace &workspace);
};

/// Holds the later commands of its queue back until it is released.
class Target : public DeviceSide {
public:
  Target(const kb_mpi_data &data, const Ordering &order, Workspace &workspace);

  /// Whether its memory is the buffer's own, which may be filled only once it is reached.
  bool is_in_place() const { return in_place_; }

  /// Call once it is reached, with the memory filled, until it returns true. Throws on failure.
  bool deliver();

  void release() noexcept override;
  bool is_idle() const override;

private:
  bool in_place_ = false;
  bool delivering_ = false;
  kb::queue writer_;
  Gate exit_;
  kb::event held_;
  kb::event last_;
};

kb::event new_user_event(const kb::queue &queue);

} // namespace kernelbind::mpi
