// The two sides of a transfer between two ranks. post_office.hpp gives the protocol.
#include "element.hpp"
#include "leg.hpp"

namespace kernelbind::mpi {
namespace {

class Side : public Leg {
public:
  void begin(Network &network) override {
    timeout_ = network.timeout;
    partner_ = network.office.post(peer_, tag_, role_, ours_);
  }

protected:
  Side(Role role, const DeviceSide *device, int peer, int tag, Failure failure)
      : Leg(concat(role == Role::sender ? "sending to" : "receiving from", " rank ", peer,
                   " with tag ", tag),
            std::move(failure)),
        peer_(peer), tag_(tag), role_(role) {
    if (device && !has_failed())
      ours_ = {0, device->elements().count(), device->elements().type()};
  }

  /// Whether the other side has posted the same elements. Throws if it never will, or has failed.
  bool is_agreed(const Network &network) const {
    const std::optional<Post> &theirs = partner_->post;
    if (is_deserted(network))
      fail(CL_INVALID_OPERATION, "rank ", peer_, " closed the group with no such ",
           role_ == Role::sender ? "receive" : "send");
    const bool described = theirs && theirs->type != 0;
    if (described && (theirs->count != ours_.count || theirs->type != ours_.type))
      fail(CL_INVALID_BUFFER_SIZE, "this rank has ", describe(ours_.count, ours_.type),
           ", but rank ", peer_, " has ", describe(theirs->count, theirs->type));
    raise_if(partner_->failure);
    return described;
  }

  bool is_deserted(const Network &network) const {
    return !partner_->post && network.office.has_closed(peer_);
  }

  void send_result(Network &network, Activity &activity) {
    if (std::exchange(sent_result_, true))
      return;
    activity.changed = true;
    network.office.send_result(peer_, ours_.id, cause());
  }

  /// Each transfer's data has a tag of its own, since the data may be ready in any order.
  static int data_tag(const Network &network, const Post &sender) {
    return static_cast<int>(sender.id % static_cast<std::uint64_t>(network.largest_tag));
  }

  int peer_;
  Post ours_;
  std::shared_ptr<const Partner> partner_;
  bool sent_result_ = false;
  Requests data_;

private:
  int tag_;
  Role role_;
};

class Send : public Side {
public:
  Send(std::unique_ptr<Source> source, int peer, int tag, Failure failure)
      : Side(Role::sender, source.get(), peer, tag, std::move(failure)),
        source_(std::move(source)) {}

private:
  bool advance(Network &network, Activity &activity) override {
    if (has_failed()) {
      send_result(network, activity);
      return data_.test() && (!source_ || source_->is_idle());
    }
    const bool agreed = is_agreed(network);
    if (!source_->has_had_turn())
      return false;
    if (agreed && !sent_result_) {
      for_each_piece(source_->memory(), [&](std::byte *first, int size) {
        check_mpi(MPI_Isend(first, size, MPI_BYTE, peer_, data_tag(network, ours_), network.data,
                            data_.add()),
                  "MPI_Isend");
      });
      send_result(network, activity);
    }
    const bool sent = data_.test();
    activity.moving |= !sent;
    if (sent_result_ && sent && partner_->has_result)
      return true;
    watch_clock(activity);
    return false;
  }

  void after_failure() noexcept override {
    if (source_)
      source_->release();
  }

  std::unique_ptr<Source> source_;
};

class Receive : public Side {
public:
  Receive(std::unique_ptr<Target> target, int peer, int tag, Failure failure)
      : Side(Role::receiver, target.get(), peer, tag, std::move(failure)),
        target_(std::move(target)) {}

private:
  bool advance(Network &network, Activity &activity) override {
    if (has_failed())
      return discard(network, activity);
    const bool agreed = is_agreed(network);
    const bool has_turn = target_->has_had_turn();
    if (agreed && partner_->has_result && (has_turn || !target_->is_in_place()))
      accept(network, target_->memory(), activity);
    const bool arrived = accepted_ && data_.test();
    activity.moving |= accepted_ && !arrived;
    if (has_turn && !arrived)
      watch_clock(activity);
    if (!has_turn || !arrived || !target_->deliver())
      return false;
    send_result(network, activity);
    return true;
  }

  void accept(Network &network, std::span<std::byte> memory, Activity &activity) {
    if (std::exchange(accepted_, true))
      return;
    activity.changed = true;
    for_each_piece(memory, [&](std::byte *first, int size) {
      check_mpi(MPI_Irecv(first, size, MPI_BYTE, peer_, data_tag(network, *partner_->post),
                          network.data, data_.add()),
                "MPI_Irecv");
    });
  }

  /// Data that is under way must be taken, as MPI cannot call a send back.
  bool discard(Network &network, Activity &activity) {
    send_result(network, activity);
    if (!partner_->has_result)
      return is_deserted(network);
    if (!partner_->failure && !accepted_) {
      unwanted_.resize(partner_->post->count * size_of(partner_->post->type));
      accept(network, unwanted_, activity);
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
  std::vector<std::byte> unwanted_;
};

} // namespace

std::unique_ptr<Leg> make_send(std::unique_ptr<Source> source, int peer, int tag, Failure failure) {
  return std::make_unique<Send>(std::move(source), peer, tag, std::move(failure));
}

std::unique_ptr<Leg> make_receive(std::unique_ptr<Target> target, int peer, int tag,
                                  Failure failure) {
  return std::make_unique<Receive>(std::move(target), peer, tag, std::move(failure));
}

} // namespace kernelbind::mpi
