// The calls that move data.
#include "element.hpp"
#include "group.hpp"

#include <algorithm>

namespace kernelbind::mpi {
namespace {

/// Puts one transfer together. After a failure it goes on, so that the other ranks hear of it.
class Call {
public:
  Call(const char *name, const kb_transfer *how, kb_mpi_group *group)
      : how_(how ? *how : blocking_transfer()), group_(group) {
    attempt(failure_, [&] {
      const Ordering &order = transfer_->order.emplace(how_, engine_of(group).workspace());
      check_threads(order.place);
      if (how_.event)
        transfer_->event = new_user_event(order.place);
    });
    // Not earlier, as `event` may point into the wait list.
    if (how_.event)
      *how_.event = nullptr;
    engine_ = &engine_of(group);
    transfer_->span.reset(kb_begin_trace_span("mpi", name));
  }

  void check(auto &&body) {
    if (!failure_)
      attempt(failure_, body);
  }

  /// Returns whether `peer` and `tag` name a rank that can be sent a header.
  bool check_peer(int peer, int tag) {
    const bool exists = peer >= 0 && peer < group_->size;
    check([&] {
      if (!exists && peer != MPI_PROC_NULL)
        fail(CL_INVALID_VALUE, "there is no rank ", peer, " in a group of ", group_->size);
      if (tag < 0)
        fail(CL_INVALID_VALUE, "the tag is ", tag, ", but must not be negative");
    });
    return exists && tag >= 0;
  }

  /// Null after a failure. It runs after those that were made before it, on any kind of queue.
  template <class Side>
  std::unique_ptr<Side> make(const kb_mpi_data &data) {
    std::unique_ptr<Side> side;
    check([&] { side = std::make_unique<Side>(data, *transfer_->order); });
    return side;
  }

  const MaybeError &failure() const { return failure_; }
  void add(std::unique_ptr<Operation> operation) {
    transfer_->operations.push_back(std::move(operation));
  }

  void run() {
    if (transfer_->operations.empty()) {
      auto nothing = make<Source>(kb_mpi_slice(nullptr, KB_MPI_CHAR, 0, 0));
      throw_if(failure_);
      add(make_no_op(std::move(nothing)));
    }
    transfer_->awaited = failure_ || how_.blocking;
    kb::event event = transfer_->event;
    engine_->run(transfer_);
    if (how_.event)
      *how_.event = retain(event.handle()).detach();
  }

private:
  static kb_transfer blocking_transfer() {
    kb_transfer how{};
    how.blocking = CL_TRUE;
    return how;
  }

  void check_threads(const Place &place) const {
    if (how_.blocking)
      return;
    if (!group_->allows_threads)
      fail(CL_INVALID_OPERATION, "a transfer that does not block needs MPI_THREAD_MULTIPLE: ask "
                                 "MPI_Init_thread for it, or let kb_mpi_open start MPI");
    if (place.driver.is_single_threaded)
      fail(CL_INVALID_OPERATION, "transfers must block on Oclgrind, which serves only one thread");
  }

  kb_transfer how_;
  kb_mpi_group *group_;
  Engine *engine_ = nullptr;
  MaybeError failure_;
  std::shared_ptr<Transfer> transfer_ = std::make_shared<Transfer>();
};

void exchange(Call call, const kb_mpi_data &sent, int to, const kb_mpi_data &received, int from,
              int tag) {
  const bool sends = call.check_peer(to, tag);
  const bool receives = call.check_peer(from, tag);
  auto source = sends ? call.make<Source>(sent) : nullptr;
  auto target = receives ? call.make<Target>(received) : nullptr;
  if (sends)
    call.add(make_send(std::move(source), to, tag, call.failure()));
  if (receives)
    call.add(make_receive(std::move(target), from, tag, call.failure()));
  call.run();
}

void reduce(Call call, const kb_mpi_data &data, const kb_mpi_data &result, cl_uint operation) {
  call.check([&] {
    mpi_op(operation);
    if (scalar_of(data.type).datatype == MPI_DATATYPE_NULL)
      fail(CL_INVALID_VALUE, "only numbers and vectors of numbers can be reduced");
  });
  auto source = call.make<Source>(data);
  auto target = call.make<Target>(result);
  call.check([&] {
    const Elements &from = source->elements(), &to = target->elements();
    if (from.count() != to.count() || from.type() != to.type())
      fail(CL_INVALID_BUFFER_SIZE, "the data is ", describe(from.count(), from.type()),
           ", but the result is ", describe(to.count(), to.type()));
  });
  call.add(make_reduction(std::move(source), std::move(target), operation, call.failure()));
  call.run();
}

} // namespace
} // namespace kernelbind::mpi

using namespace kernelbind;
using namespace kernelbind::mpi;

cl_int kb_mpi_send(const kb_transfer *how, kb_mpi_group *group, kb_mpi_data data, int to, int tag) {
  return guard_mpi(__func__,
                   [&] { exchange({"send", how, group}, data, to, {}, MPI_PROC_NULL, tag); });
}

cl_int kb_mpi_receive(const kb_transfer *how, kb_mpi_group *group, kb_mpi_data data, int from,
                      int tag) {
  return guard_mpi(__func__,
                   [&] { exchange({"receive", how, group}, {}, MPI_PROC_NULL, data, from, tag); });
}

cl_int kb_mpi_exchange(const kb_transfer *how, kb_mpi_group *group, kb_mpi_data sent, int to,
                       kb_mpi_data received, int from, int tag) {
  return guard_mpi(__func__,
                   [&] { exchange({"exchange", how, group}, sent, to, received, from, tag); });
}

cl_int kb_mpi_reduce(const kb_transfer *how, kb_mpi_group *group, kb_mpi_data data,
                     kb_mpi_data result, cl_uint operation) {
  return guard_mpi(__func__, [&] { reduce({"reduce", how, group}, data, result, operation); });
}
