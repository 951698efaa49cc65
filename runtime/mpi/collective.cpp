// What all ranks do together. Each begins with a vote, the same call on every rank whatever it was
// asked to do, because MPI's collectives hang or corrupt memory when the ranks disagree.
#include "element.hpp"
#include "leg.hpp"

#include <array>
#include <cstring>

namespace kernelbind::mpi {
namespace {

class Vote {
public:
  enum Question { closing, failed_rank, count, type, operation, questions };
  using Answers = std::array<std::int64_t, questions>;

  bool is_cast() const { return cast_; }

  void cast(const Network &network, const Answers &answers) {
    for (std::size_t i = 0; i < answers.size(); ++i)
      extremes_[i] = {answers[i], -answers[i]};
    cast_ = true;
    check_mpi(MPI_Iallreduce(MPI_IN_PLACE, extremes_.data(), 2 * questions, MPI_INT64_T, MPI_MAX,
                             network.data, request_.add()),
              "MPI_Iallreduce");
  }

  bool is_counted() { return cast_ && request_.test(); }
  std::int64_t most(Question question) const { return extremes_[question][0]; }
  std::int64_t least(Question question) const { return -extremes_[question][1]; }
  bool is_unanimous(Question question) const { return most(question) == least(question); }

private:
  std::array<std::array<std::int64_t, 2>, questions> extremes_{};
  bool cast_ = false;
  Requests request_;
};

class Collective : public Leg {
public:
  using Leg::Leg;

  void begin(Network &network) override {
    timeout_ = network.timeout;
    ticket_ = network.tickets_given++;
  }

protected:
  bool is_next(const Network &network) const { return network.ticket_served == ticket_; }

private:
  std::uint64_t ticket_ = 0;
};

class Reduction : public Collective {
public:
  Reduction(std::unique_ptr<Source> source, std::unique_ptr<Target> target, cl_uint operation,
            Failure failure)
      : Collective("reducing", std::move(failure)), source_(std::move(source)),
        target_(std::move(target)), operation_(operation) {}

private:
  bool advance(Network &network, Activity &activity) override {
    if (!has_failed() && !(source_->has_had_turn() && target_->has_had_turn()))
      return false;
    if (is_next(network) && !vote_.is_cast()) {
      vote_.cast(network, answers(network));
      activity.changed = true;
    }
    if (is_next(network) && vote_.is_counted()) {
      ++network.ticket_served;
      activity.changed = started_ = true;
      check_vote();
      start(network);
    }
    if (!started_ || !data_.test()) {
      activity.moving |= started_;
      watch_clock(activity);
      return false;
    }
    if (has_failed())
      return (!source_ || source_->is_idle()) && (!target_ || target_->is_idle());
    if (!std::exchange(copied_, true) && !source_->memory().empty())
      std::memcpy(target_->memory().data(), source_->memory().data(), source_->memory().size());
    return target_->deliver();
  }

  Vote::Answers answers(const Network &network) const {
    int rank = 0;
    MPI_Comm_rank(network.data, &rank);
    if (has_failed())
      return {0, rank, 0, 0, 0};
    const Elements &elements = source_->elements();
    return {0, -1, static_cast<std::int64_t>(elements.count()),
            static_cast<std::int64_t>(elements.type()), operation_};
  }

  void check_vote() const {
    if (vote_.most(Vote::closing))
      fail(CL_INVALID_OPERATION, "a rank closed the group with no such reduction");
    if (vote_.most(Vote::failed_rank) >= 0)
      fail(CL_INVALID_OPERATION, "rank ", vote_.most(Vote::failed_rank), " could not take part");
    if (!vote_.is_unanimous(Vote::count))
      fail(CL_INVALID_BUFFER_SIZE, "the ranks have from ", vote_.least(Vote::count), " to ",
           vote_.most(Vote::count), " elements");
    if (!vote_.is_unanimous(Vote::type))
      fail(CL_INVALID_BUFFER_SIZE, "the ranks have elements of different types");
    if (!vote_.is_unanimous(Vote::operation))
      fail(CL_INVALID_VALUE, "the ranks ask for different operations");
  }

  /// Even after a timeout: the other ranks have counted on this one.
  void start(const Network &network) {
    const Scalar scalar = scalar_of(source_->elements().type());
    for_each_piece(source_->memory(), [&](std::byte *first, int size) {
      check_mpi(MPI_Iallreduce(MPI_IN_PLACE, first, size / static_cast<int>(scalar.size),
                               scalar.datatype, mpi_operation(operation_), network.data,
                               data_.add()),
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
  cl_uint operation_;
  Vote vote_;
  bool started_ = false;
  bool copied_ = false;
  Requests data_;
};

class Farewell : public Collective {
public:
  Farewell() : Collective("closing", std::nullopt) {}

private:
  bool advance(Network &network, Activity &activity) override {
    if (vote_.is_counted()) {
      if (vote_.least(Vote::closing)) {
        ++network.ticket_served;
        return true;
      }
      vote_ = {};
    }
    if (is_next(network) && !vote_.is_cast()) {
      vote_.cast(network, {1, -1, 0, 0, 0});
      activity.changed = true;
    }
    watch_clock(activity);
    return false;
  }

  Vote vote_;
};

} // namespace

MPI_Op mpi_operation(cl_uint operation) {
  const MPI_Op known[] = {MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX};
  if (operation < KB_MPI_SUM || operation > KB_MPI_MAX)
    fail(CL_INVALID_VALUE, operation, " is not an operation such as KB_MPI_SUM");
  return known[operation - KB_MPI_SUM];
}

std::unique_ptr<Leg> make_reduction(std::unique_ptr<Source> source, std::unique_ptr<Target> target,
                                    cl_uint operation, Failure failure) {
  return std::make_unique<Reduction>(std::move(source), std::move(target), operation,
                                     std::move(failure));
}

std::unique_ptr<Leg> make_farewell() { return std::make_unique<Farewell>(); }

} // namespace kernelbind::mpi
