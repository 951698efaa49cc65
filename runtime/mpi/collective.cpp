// Collective operations. MPI's hang or corrupt memory when the ranks disagree, so each of ours
// begins with a handshake, which is the same MPI call on every rank whatever it was asked to do.
#include "element.hpp"
#include "operation.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <array>

namespace kernelbind::mpi {
namespace {

/// Finds the least and the greatest value that the ranks have for each field.
class Handshake {
public:
  enum Field { closing, failed_rank, count, type, op, field_count };
  using Values = std::array<std::int64_t, field_count>;

  bool has_started() const { return started_; }

  void start(const GroupState &group, const Values &values) {
    for (std::size_t i = 0; i < values.size(); ++i)
      extremes_[i] = {values[i], -values[i]};
    started_ = true;
    check_mpi(MPI_Iallreduce(MPI_IN_PLACE, extremes_.data(), 2 * field_count, MPI_INT64_T, MPI_MAX,
                             group.data, request_.add()),
              "MPI_Iallreduce");
  }

  bool has_finished() { return started_ && request_.test(); }
  std::int64_t most(Field field) const { return extremes_[field][0]; }
  std::int64_t least(Field field) const { return -extremes_[field][1]; }
  bool all_agree(Field field) const { return most(field) == least(field); }

private:
  std::array<std::array<std::int64_t, 2>, field_count> extremes_{};
  bool started_ = false;
  Requests request_;
};

std::span<cl_half> halves_of(const DeviceSide &side) {
  return {reinterpret_cast<cl_half *>(side.memory().data()),
          side.memory().size() / sizeof(cl_half)};
}

class Collective : public Operation {
public:
  using Operation::Operation;

  void begin(GroupState &group) override {
    timeout_ = group.timeout;
    ticket_ = group.tickets_given++;
  }

protected:
  bool is_next(const GroupState &group) const { return group.ticket_served == ticket_; }

private:
  std::uint64_t ticket_ = 0;
};

class Reduction : public Collective {
public:
  Reduction(std::unique_ptr<Source> source, std::unique_ptr<Target> target, cl_uint reduce_op,
            MaybeError failure)
      : Collective(std::move(failure)), source_(std::move(source)), target_(std::move(target)),
        reduce_op_(reduce_op) {}

private:
  std::string title() const override { return "reducing"; }

  bool advance(GroupState &group, Activity &activity) override {
    if (!has_failed() && !(source_->is_reached() && target_->is_reached()))
      return false;
    if (is_next(group) && !handshake_.has_started()) {
      if (!has_failed())
        widen_halves();
      handshake_.start(group, values(group));
      activity.changed = true;
    }
    if (is_next(group) && handshake_.has_finished()) {
      ++group.ticket_served;
      activity.changed = started_ = true;
      check_handshake();
      start(group);
    }
    if (!started_ || !data_.test()) {
      activity.moving |= started_;
      check_timeout(activity);
      return false;
    }
    if (has_failed())
      return (!source_ || source_->is_idle()) && (!target_ || target_->is_idle());
    if (!std::exchange(copied_, true))
      copy_result();
    if (!target_->deliver())
      return false;
    target_->release();
    return true;
  }

  void widen_halves() {
    if (!is_half(source_->elements().type()))
      return;
    widened_.resize(halves_of(*source_).size());
    std::ranges::transform(halves_of(*source_), widened_.begin(), cl_half_to_float);
  }

  void copy_result() const {
    if (widened_.empty())
      std::ranges::copy(source_->memory(), target_->memory().begin());
    else
      std::ranges::transform(widened_, halves_of(*target_).begin(),
                             [](float value) { return cl_half_from_float(value, CL_HALF_RTE); });
  }

  Handshake::Values values(const GroupState &group) const {
    int rank = 0;
    MPI_Comm_rank(group.data, &rank);
    if (has_failed())
      return {0, rank, 0, 0, 0};
    const Elements &elements = source_->elements();
    return {0, -1, static_cast<std::int64_t>(elements.count()),
            static_cast<std::int64_t>(elements.type()), reduce_op_};
  }

  void check_handshake() const {
    if (handshake_.most(Handshake::closing))
      fail(CL_INVALID_OPERATION, "a rank closed the group with no such reduction");
    if (handshake_.most(Handshake::failed_rank) >= 0)
      fail(CL_INVALID_OPERATION, "rank ", handshake_.most(Handshake::failed_rank),
           " could not take part");
    if (!handshake_.all_agree(Handshake::count))
      fail(CL_INVALID_BUFFER_SIZE, "the ranks have from ", handshake_.least(Handshake::count),
           " to ", handshake_.most(Handshake::count), " elements");
    if (!handshake_.all_agree(Handshake::type))
      fail(CL_INVALID_BUFFER_SIZE, "the ranks have elements of different types");
    if (!handshake_.all_agree(Handshake::op))
      fail(CL_INVALID_VALUE, "the ranks ask for different operations");
  }

  /// This happens even after a timeout, because the other ranks now expect this one to take part.
  void start(const GroupState &group) {
    const Scalar scalar = scalar_of(source_->elements().type());
    const bool wide = !widened_.empty();
    const auto step = static_cast<int>(wide ? sizeof(float) : scalar.size);
    const auto memory = wide ? std::as_writable_bytes(std::span(widened_)) : source_->memory();
    for_each_piece(memory, [&](std::byte *first, int size) {
      check_mpi(MPI_Iallreduce(MPI_IN_PLACE, first, size / step, scalar.datatype,
                               mpi_op(reduce_op_), group.data, data_.add()),
                "MPI_Iallreduce");
    });
  }

  void after_failure() noexcept override {
    if (source_)
      source_->release();
    if (target_)
      target_->release();
  }

  std::unique_ptr<Source> source_;
  std::unique_ptr<Target> target_;
  cl_uint reduce_op_;
  std::vector<float> widened_; ///< MPI has no type for halves.
  Handshake handshake_;
  bool started_ = false;
  bool copied_ = false;
  Requests data_;
};

class Shutdown : public Collective {
  std::string title() const override { return "closing"; }

  bool advance(GroupState &group, Activity &activity) override {
    if (handshake_.has_finished()) {
      if (handshake_.least(Handshake::closing)) {
        ++group.ticket_served;
        return true;
      }
      handshake_ = {};
    }
    if (is_next(group) && !handshake_.has_started()) {
      handshake_.start(group, {1, -1, 0, 0, 0});
      activity.changed = true;
    }
    check_timeout(activity);
    return false;
  }

  Handshake handshake_;
};

} // namespace

MPI_Op mpi_op(cl_uint reduce_op) {
  const MPI_Op known[] = {MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX};
  if (reduce_op < KB_MPI_SUM || reduce_op > KB_MPI_MAX)
    fail(CL_INVALID_VALUE, reduce_op, " is not an operation such as KB_MPI_SUM");
  return known[reduce_op - KB_MPI_SUM];
}

std::unique_ptr<Operation> make_reduction(std::unique_ptr<Source> source,
                                          std::unique_ptr<Target> target, cl_uint reduce_op,
                                          MaybeError failure) {
  return std::make_unique<Reduction>(std::move(source), std::move(target), reduce_op,
                                     std::move(failure));
}

std::unique_ptr<Operation> make_shutdown() { return std::make_unique<Shutdown>(); }

} // namespace kernelbind::mpi
