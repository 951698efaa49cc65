// The two sides of a transfer between two ranks. control_channel.hpp gives the protocol.
#include "element.hpp"
#include "operation.hpp"

#include <algorithm>

namespace kernelbind::mpi {
namespace {

class Side : public Operation {
public:
  void begin(GroupState &group) override {
    timeout_ = group.timeout;
    theirs_ = group.control.announce(peer_, tag_, role_, ours_);
  }

protected:
  Side(Role role, const DeviceSide *device, int peer, int tag, MaybeError failure)
      : Operation(std::move(failure)), peer_(peer), tag_(tag), role_(role) {
    if (device && !has_failed())
      ours_ = {0, device->elements().count(), device->elements().type()};
  }

  /// Whether the other side has announced the same elements. Throws if it never will.
  bool is_agreed(const GroupState &group) const {
    const std::optional<Header> &header = theirs_->header;
    if (peer_closed_first(group))
      fail(CL_INVALID_OPERATION, "rank ", peer_, " closed the group with no such ",
           role_ == Role::sender ? "receive" : "send");
    const bool described = header && header->type != 0;
    if (described && (header->count != ours_.count || !are_compatible(header->type, ours_.type)))
      fail(CL_INVALID_BUFFER_SIZE, "this rank has ", describe(ours_.count, ours_.type),
           ", but rank ", peer_, " has ", describe(header->count, header->type));
    throw_if(theirs_->failure);
    return described;
  }

  bool peer_closed_first(const GroupState &group) const {
    return !theirs_->header && group.control.has_closed(peer_);
  }

  void send_result(GroupState &group, Activity &activity, std::span<const std::byte> data = {}) {
    if (std::exchange(sent_result_, true))
      return;
    activity.changed = true;
    if (has_failed())
      group.control.send_failure(peer_, ours_.id, *cause());
    else
      group.control.send_success(peer_, ours_.id, data);
  }

  /// Each transfer's data has a tag of its own, since the data may be ready in any order.
  static int data_tag(const GroupState &group, const Header &sender) {
    return static_cast<int>(sender.id % static_cast<std::uint64_t>(group.largest_tag));
  }

  int peer_;
  Header ours_;
  std::shared_ptr<const PeerState> theirs_;
  bool sent_result_ = false;
  Requests data_;

private:
  std::string title() const override {
    return concat(role_ == Role::sender ? "sending to" : "receiving from", " rank ", peer_,
                  " with tag ", tag_);
  }

  int tag_;
  Role role_;
};

class Send : public Side {
public:
  Send(std::unique_ptr<Source> source, int peer, int tag, MaybeError failure)
      : Side(Role::sender, source.get(), peer, tag, std::move(failure)),
        source_(std::move(source)) {}

private:
  bool advance(GroupState &group, Activity &activity) override {
    if (has_failed()) {
      send_result(group, activity);
      return data_.test() && (!source_ || source_->is_idle());
    }
    const bool agreed = is_agreed(group);
    if (!source_->is_reached()) {
      activity.awaits_device = true;
      return false;
    }
    if (agreed && !sent_result_)
      send(group, activity);
    const bool sent = data_.test();
    activity.moving |= !sent;
    if (sent_result_ && sent && theirs_->has_result)
      return true;
    check_timeout(activity);
    return false;
  }

  void send(GroupState &group, Activity &activity) {
    const std::span<std::byte> memory = source_->memory();
    if (ControlChannel::carries(memory.size()))
      return send_result(group, activity, memory);
    for_each_piece(memory, [&](std::byte *first, int size) {
      check_mpi(
          MPI_Isend(first, size, MPI_BYTE, peer_, data_tag(group, ours_), group.data, data_.add()),
          "MPI_Isend");
    });
    send_result(group, activity);
  }

  void after_failure() noexcept override {
    if (source_)
      source_->release();
  }

  std::unique_ptr<Source> source_;
};

class Receive : public Side {
public:
  Receive(std::unique_ptr<Target> target, int peer, int tag, MaybeError failure)
      : Side(Role::receiver, target.get(), peer, tag, std::move(failure)),
        target_(std::move(target)) {}

private:
  bool advance(GroupState &group, Activity &activity) override {
    if (has_failed())
      return discard(group, activity);
    if (sent_result_)
      return has_answered(group, activity);
    const bool agreed = is_agreed(group);
    const bool reached = target_->is_reached();
    if (agreed && theirs_->has_result && (reached || !target_->is_in_place()))
      accept(group, target_->memory(), activity);
    const bool arrived = accepted_ && data_.test();
    activity.moving |= accepted_ && !arrived;
    if (reached && !arrived)
      check_timeout(activity);
    if (!reached || !arrived || !target_->deliver()) {
      activity.awaits_device |= !reached || arrived;
      return false;
    }
    send_result(group, activity);
    answer_ = group.control.last_message();
    target_->release();
    return has_answered(group, activity);
  }

  /// The sender waits for our result, and once this has finished, nothing may call MPI for long.
  bool has_answered(GroupState &group, Activity &activity) const {
    const bool sent = group.control.has_sent(answer_);
    activity.awaits_peer |= !sent;
    return sent;
  }

  void accept(GroupState &group, std::span<std::byte> memory, Activity &activity) {
    if (std::exchange(accepted_, true))
      return;
    activity.changed = true;
    if (ControlChannel::carries(memory.size())) {
      std::ranges::copy(theirs_->data, memory.begin());
      return;
    }
    for_each_piece(memory, [&](std::byte *first, int size) {
      check_mpi(MPI_Irecv(first, size, MPI_BYTE, peer_, data_tag(group, *theirs_->header),
                          group.data, data_.add()),
                "MPI_Irecv");
    });
  }

  /// After a failure, data that is under way must still be received: MPI cannot cancel a send.
  bool discard(GroupState &group, Activity &activity) {
    send_result(group, activity);
    if (!theirs_->has_result)
      return peer_closed_first(group);
    if (!theirs_->failure && !accepted_) {
      unwanted_.resize(theirs_->header->count * size_of(theirs_->header->type));
      accept(group, unwanted_, activity);
    }
    return data_.test() && (!target_ || target_->is_idle());
  }

  void after_failure() noexcept override {
    const bool filling_buffer = target_ && target_->is_in_place() && unwanted_.empty();
    if (target_ && (!filling_buffer || data_.empty()))
      target_->release();
  }

  std::unique_ptr<Target> target_;
  bool accepted_ = false;
  std::uint64_t answer_ = 0;
  std::vector<std::byte> unwanted_;
};

} // namespace

std::unique_ptr<Operation> make_send(std::unique_ptr<Source> source, int peer, int tag,
                                     MaybeError failure) {
  return std::make_unique<Send>(std::move(source), peer, tag, std::move(failure));
}

std::unique_ptr<Operation> make_receive(std::unique_ptr<Target> target, int peer, int tag,
                                        MaybeError failure) {
  return std::make_unique<Receive>(std::move(target), peer, tag, std::move(failure));
}

} // namespace kernelbind::mpi
