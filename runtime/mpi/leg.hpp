// A send, a receive or a reduction, as steps that never block.
#pragma once

#include "bell.hpp"
#include "device_side.hpp"
#include "post_office.hpp"

namespace kernelbind::mpi {

/// What the legs of a group share. All but the workspace is under the engine's lock.
struct Network {
  Network(MPI_Comm control, MPI_Comm for_data);

  PostOffice office;
  MPI_Comm data;
  int largest_tag;
  Clock::duration timeout = std::chrono::minutes(10); ///< Zero for none.
  /// Collective calls go in the order of their tickets.
  std::uint64_t tickets_given = 0;
  std::uint64_t ticket_served = 0;
  Workspace workspace;
};

/// A leg that fails has its outcome at once, but goes on until MPI and the device have let go of
/// its memory and the other ranks have their answer.
class Leg {
public:
  /// `title` is for messages: "sending to rank 1 with tag 0". A leg that is given a failure only
  /// passes it on to the other ranks, and needs no device side.
  Leg(std::string title, Failure failure)
      : title_(std::move(title)), failure_(std::move(failure)) {}
  Leg(const Leg &) = delete;
  virtual ~Leg() = default;

  /// Takes its place in the order of the group's transfers.
  virtual void begin(Network &network) = 0;
  void step(Network &network, Activity &activity) noexcept;

  /// Gives it a failure, unless it has one.
  void abandon(const kb::error &error);

  bool has_outcome() const { return failure_ || finished_; }
  bool is_finished() const { return finished_; }
  Failure failure() const;

protected:
  /// Does what can be done, and returns whether nothing is left. It is called again after a throw.
  virtual bool advance(Network &network, Activity &activity) = 0;

  /// Lets the queue go on after a failure, as soon as that is safe.
  virtual void after_failure() noexcept {}

  bool has_failed() const { return failure_.has_value(); }
  const Failure &cause() const { return failure_; }

  /// Call while waiting for other ranks. Throws once that has taken too long.
  void watch_clock(Activity &activity);

  Clock::duration timeout_{};

private:
  std::string title_;
  Failure failure_;
  bool finished_ = false;
  std::optional<Clock::time_point> waiting_since_;
};

std::unique_ptr<Leg> make_send(std::unique_ptr<Source> source, int peer, int tag, Failure failure);
std::unique_ptr<Leg> make_receive(std::unique_ptr<Target> target, int peer, int tag,
                                  Failure failure);

/// Waits for its turn in the queue, and moves nothing.
std::unique_ptr<Leg> make_idle(std::unique_ptr<Source> source);

std::unique_ptr<Leg> make_reduction(std::unique_ptr<Source> source, std::unique_ptr<Target> target,
                                    cl_uint operation, Failure failure);

/// Finishes when all ranks have made one. Their reductions fail meanwhile.
std::unique_ptr<Leg> make_farewell();

/// Throws unless `operation` is one.
MPI_Op mpi_operation(cl_uint operation);

} // namespace kernelbind::mpi
