#include "leg.hpp"

namespace kernelbind::mpi {
namespace {

class Idle : public Leg {
public:
  explicit Idle(std::unique_ptr<Source> source)
      : Leg("waiting for its turn", std::nullopt), source_(std::move(source)) {}

  void begin(Network &) override {}

private:
  bool advance(Network &, Activity &) override { return has_failed() || source_->has_had_turn(); }
  void after_failure() noexcept override { source_->release(); }

  std::unique_ptr<Source> source_;
};

} // namespace

Network::Network(MPI_Comm control, MPI_Comm for_data) : office(control), data(for_data) {
  const int *bound = nullptr;
  int known = 0;
  check_mpi(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &known), "MPI_Comm_get_attr");
  constexpr int promised = 32767;
  largest_tag = known ? *bound : promised;
}

void Leg::step(Network &network, Activity &activity) noexcept {
  if (finished_)
    return;
  const bool had_failed = has_failed();
  const auto try_advance = [&] { finished_ = advance(network, activity); };
  attempt(failure_, try_advance);
  // The other ranks are told before the caller is, who may then make no more calls.
  if (has_failed() && !had_failed)
    attempt(failure_, try_advance);
  if (has_failed())
    after_failure();
  activity.changed |= finished_ || has_failed() != had_failed;
}

void Leg::abandon(const kb::error &error) {
  if (!failure_ && !finished_)
    failure_ = error;
  after_failure();
}

Failure Leg::failure() const {
  if (!failure_)
    return std::nullopt;
  return kb::error(failure_->status(), concat(title_, ": ", failure_->what()));
}

void Leg::watch_clock(Activity &activity) {
  activity.listening = true;
  if (!waiting_since_)
    waiting_since_ = Clock::now();
  if (!has_failed() && timeout_.count() > 0 && Clock::now() - *waiting_since_ > timeout_)
    fail(CL_OUT_OF_RESOURCES, "timed out after ", std::chrono::duration<double>(timeout_).count(),
         " s of waiting for another rank");
}

std::unique_ptr<Leg> make_idle(std::unique_ptr<Source> source) {
  return std::make_unique<Idle>(std::move(source));
}

} // namespace kernelbind::mpi
