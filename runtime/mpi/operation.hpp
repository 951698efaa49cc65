// A send, a receive or a reduction, as steps that never block.
#pragma once

#include "control_channel.hpp"
#include "device_side.hpp"
#include "polling.hpp"

namespace kernelbind::mpi {

/// What the operations of a group share. All but the workspace is under the engine's lock.
struct GroupState {
  GroupState(MPI_Comm for_control, MPI_Comm for_data);

  ControlChannel control;
  MPI_Comm data;
  int largest_tag;
  Clock::duration timeout = std::chrono::minutes(10); ///< Zero for none.
  /// Collective operations run one at a time, in the order of their tickets.
  std::uint64_t tickets_given = 0;
  std::uint64_t ticket_served = 0;
  Workspace workspace;
};

/// An operation that fails has its outcome at once. It is finished only when MPI and the device no
/// longer use its memory, and the other ranks have been told.
class Operation {
public:
  /// One that starts with a failure only passes it on to the other ranks, and needs no device side.
  explicit Operation(MaybeError failure = {}) : failure_(std::move(failure)) {}
  Operation(const Operation &) = delete;
  virtual ~Operation() = default;

  /// Takes its place in the order of the group's transfers.
  virtual void begin(GroupState &group) = 0;
  void step(GroupState &group, Activity &activity) noexcept;

  /// Gives it a failure, unless it has one.
  void abandon(const kb::error &error);

  bool has_outcome() const { return failure_ || finished_; }
  bool is_finished() const { return finished_; }
  MaybeError failure() const;

protected:
  /// For messages: "sending to rank 1 with tag 0".
  virtual std::string title() const = 0;

  /// Does what can be done, and returns whether nothing is left. It is called again after a throw.
  virtual bool advance(GroupState &group, Activity &activity) = 0;

  /// Lets the queue go on after a failure, as soon as that is safe.
  virtual void after_failure() noexcept {}

  bool has_failed() const { return failure_.has_value(); }
  const MaybeError &cause() const { return failure_; }

  /// Call while waiting for other ranks. Throws once that has taken too long.
  void check_timeout(Activity &activity);

  Clock::duration timeout_{};

private:
  MaybeError failure_;
  bool finished_ = false;
  std::optional<Clock::time_point> waiting_since_;
};

std::unique_ptr<Operation> make_send(std::unique_ptr<Source> source, int peer, int tag,
                                     MaybeError failure);
std::unique_ptr<Operation> make_receive(std::unique_ptr<Target> target, int peer, int tag,
                                        MaybeError failure);

/// Moves nothing, and finishes when the queue reaches it.
std::unique_ptr<Operation> make_no_op(std::unique_ptr<Source> source);

std::unique_ptr<Operation> make_reduction(std::unique_ptr<Source> source,
                                          std::unique_ptr<Target> target, cl_uint reduce_op,
                                          MaybeError failure);

/// Finishes when all ranks have made one. Until then, reductions that other ranks start fail.
std::unique_ptr<Operation> make_shutdown();

/// Throws unless `reduce_op` is KB_MPI_SUM or the like.
MPI_Op mpi_op(cl_uint reduce_op);

} // namespace kernelbind::mpi
