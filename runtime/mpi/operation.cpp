#include "operation.hpp"

namespace kernelbind::mpi {
namespace {

class NoOp : public Operation {
public:
  explicit NoOp(std::unique_ptr<Source> source) : source_(std::move(source)) {}

  void begin(GroupState &) override {}

private:
  std::string title() const override { return "waiting for its turn"; }
  bool advance(GroupState &, Activity &) override { return has_failed() || source_->is_reached(); }
  void after_failure() noexcept override { source_->release(); }

  std::unique_ptr<Source> source_;
};

} // namespace

GroupState::GroupState(MPI_Comm for_control, MPI_Comm for_data)
    : control(for_control), data(for_data) {
  const int *bound = nullptr;
  int known = 0;
  check_mpi(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &known), "MPI_Comm_get_attr");
  constexpr int promised = 32767;
  largest_tag = known ? *bound : promised;
}

void Operation::step(GroupState &group, Activity &activity) noexcept {
  if (finished_)
    return;
  const bool had_failed = has_failed();
  const auto try_advance = [&] { finished_ = advance(group, activity); };
  attempt(failure_, try_advance);
  // Tell the other ranks now: once the caller hears of the failure, it may never poll again.
  if (has_failed() && !had_failed)
    attempt(failure_, try_advance);
  if (has_failed())
    after_failure();
  activity.changed |= finished_ || has_failed() != had_failed;
}

void Operation::abandon(const kb::error &error) {
  if (!failure_ && !finished_)
    failure_ = error;
  after_failure();
}

MaybeError Operation::failure() const {
  if (!failure_)
    return std::nullopt;
  return kb::error(failure_->status(), concat(title(), ": ", failure_->what()));
}

void Operation::check_timeout(Activity &activity) {
  activity.awaits_peer = true;
  if (!waiting_since_)
    waiting_since_ = Clock::now();
  if (!has_failed() && timeout_.count() > 0 && Clock::now() - *waiting_since_ > timeout_)
    fail(CL_OUT_OF_RESOURCES, "timed out after ", std::chrono::duration<double>(timeout_).count(),
         " s of waiting for another rank");
}

std::unique_ptr<Operation> make_no_op(std::unique_ptr<Source> source) {
  return std::make_unique<NoOp>(std::move(source));
}

} // namespace kernelbind::mpi
