#include "control_channel.hpp"

#include <cstring>

namespace kernelbind::mpi {

std::shared_ptr<PeerState> ControlChannel::match(const Envelope &envelope, Unmatched &others,
                                                 Unmatched &own) {
  const auto waiting = others.find(envelope);
  if (waiting == others.end())
    return own[envelope].emplace_back(std::make_shared<PeerState>());
  std::shared_ptr<PeerState> state = std::move(waiting->second.front());
  waiting->second.pop_front();
  if (waiting->second.empty())
    others.erase(waiting);
  return state;
}

void ControlChannel::send(int peer, const Message &message) {
  Outgoing &outgoing = sending_.emplace_back(Outgoing{message, {}});
  const auto size = static_cast<int>(offsetof(Message, text) + std::strlen(message.text));
  check_mpi(MPI_Isend(&outgoing.message, size, MPI_BYTE, peer, 0, comm_, outgoing.request.add()),
            "MPI_Isend");
}

std::shared_ptr<const PeerState> ControlChannel::announce(int peer, int tag, Role role,
                                                          Header &ours) {
  ours.id = ++last_ids_[peer];
  send(peer, {.kind = Kind::header, .role = role, .tag = tag, .header = ours});
  return match({peer, tag, role == Role::sender ? Role::receiver : Role::sender}, early_,
               expected_);
}

void ControlChannel::send_result(int peer, std::uint64_t id, const MaybeError &failure) {
  Message message{.kind = Kind::result, .header = {.id = id}};
  if (failure) {
    message.status = failure->status();
    std::string_view(failure->what()).copy(message.text, sizeof message.text - 1);
  }
  send(peer, message);
}

void ControlChannel::accept(int peer, const Message &message) {
  if (message.version != Message().version)
    fail(CL_INVALID_OPERATION, "rank ", peer, " runs another version of kernelbind");
  if (message.kind == Kind::closed) {
    closed_.insert(peer);
  } else if (message.kind == Kind::header) {
    const auto state = match({peer, message.tag, message.role}, expected_, early_);
    state->header = message.header;
    awaiting_result_.emplace(std::pair(peer, message.header.id), state);
    if (heard_from_.insert(peer).second && closing_)
      send(peer, {.kind = Kind::closed});
  } else if (const auto waiting = awaiting_result_.extract({peer, message.header.id})) {
    waiting.mapped()->has_result = true;
    if (message.status != CL_SUCCESS)
      waiting.mapped()->failure.emplace(message.status,
                                        concat("rank ", peer, " failed: ", message.text));
  }
}

bool ControlChannel::collect() {
  while (!sending_.empty() && sending_.front().request.test())
    sending_.pop_front();
  // Some MPIs show a message only to the probe after the one that made it arrive.
  bool any = false;
  for (int misses = 0; misses < 2;) {
    int found = 0;
    MPI_Status status;
    check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, 0, comm_, &found, &status), "MPI_Iprobe");
    if (!found) {
      ++misses;
      continue;
    }
    Message message;
    check_mpi(MPI_Recv(&message, sizeof message - 1, MPI_BYTE, status.MPI_SOURCE, 0, comm_,
                       MPI_STATUS_IGNORE),
              "MPI_Recv");
    accept(status.MPI_SOURCE, message);
    any = true;
  }
  return any;
}

void ControlChannel::close() {
  closing_ = true;
  for (const int peer : heard_from_)
    send(peer, {.kind = Kind::closed});
}

} // namespace kernelbind::mpi
