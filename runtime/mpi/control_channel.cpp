#include "control_channel.hpp"

#include <algorithm>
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

void ControlChannel::send(int peer, Message message, std::span<const std::byte> payload) {
  message.payload_size = static_cast<std::uint32_t>(payload.size());
  Outgoing &outgoing = sending_.emplace_back();
  outgoing.bytes.resize(sizeof message + payload.size());
  std::memcpy(outgoing.bytes.data(), &message, sizeof message);
  std::ranges::copy(payload, outgoing.bytes.data() + sizeof message);
  check_mpi(MPI_Isend(outgoing.bytes.data(), static_cast<int>(outgoing.bytes.size()), MPI_BYTE,
                      peer, 0, comm_, outgoing.request.add()),
            "MPI_Isend");
}

std::shared_ptr<const PeerState> ControlChannel::announce(int peer, int tag, Role role,
                                                          Header &ours) {
  ours.id = ++last_ids_[peer];
  send(peer, {.kind = Kind::header, .role = role, .tag = tag, .header = ours});
  return match({peer, tag, role == Role::sender ? Role::receiver : Role::sender}, early_,
               expected_);
}

void ControlChannel::send_success(int peer, std::uint64_t id, std::span<const std::byte> data) {
  for (; data.size() > most_payload; data = data.subspan(most_payload))
    send(peer, {.kind = Kind::part, .header = {.id = id}}, data.first(most_payload));
  send(peer, {.kind = Kind::result, .header = {.id = id}}, data);
}

void ControlChannel::send_failure(int peer, std::uint64_t id, const kb::error &failure) {
  const std::string_view text = std::string_view(failure.what()).substr(0, most_payload);
  send(peer, {.kind = Kind::result, .header = {.id = id}, .status = failure.status()},
       std::as_bytes(std::span(text)));
}

void ControlChannel::accept(int peer, const Message &message, std::span<const std::byte> payload) {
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
  } else if (const auto waiting = awaiting_result_.find({peer, message.header.id});
             waiting != awaiting_result_.end()) {
    PeerState &state = *waiting->second;
    if (message.status == CL_SUCCESS) {
      state.data.insert(state.data.end(), payload.begin(), payload.end());
    } else {
      const std::string_view text(reinterpret_cast<const char *>(payload.data()), payload.size());
      state.failure.emplace(message.status, concat("rank ", peer, " failed: ", text));
    }
    state.has_result = message.kind == Kind::result;
    if (state.has_result)
      awaiting_result_.erase(waiting);
  }
}

void ControlChannel::forget_sent() {
  for (; !sending_.empty() && sending_.front().request.test(); ++forgotten_)
    sending_.pop_front();
}

bool ControlChannel::has_sent(std::uint64_t number) {
  forget_sent();
  return number <= forgotten_ || sending_[number - forgotten_ - 1].request.test();
}

bool ControlChannel::collect(std::size_t most) {
  forget_sent();
  std::size_t count = 0;
  // A message that a closing group left behind might reach the next communicator that MPI makes.
  for (; count < most || closing_; ++count) {
    if (listening_ == MPI_REQUEST_NULL)
      check_mpi(
          MPI_Irecv(&incoming_, sizeof incoming_, MPI_BYTE, MPI_ANY_SOURCE, 0, comm_, &listening_),
          "MPI_Irecv");
    int arrived = 0;
    MPI_Status status;
    check_mpi(MPI_Test(&listening_, &arrived, &status), "MPI_Test");
    if (!arrived)
      break;
    const std::size_t size = std::min<std::size_t>(incoming_.message.payload_size, most_payload);
    accept(status.MPI_SOURCE, incoming_.message, std::span(incoming_.payload).first(size));
  }
  return count > 0;
}

void ControlChannel::stop_listening() noexcept {
  if (listening_ != MPI_REQUEST_NULL && MPI_Cancel(&listening_) == MPI_SUCCESS)
    MPI_Wait(&listening_, MPI_STATUS_IGNORE);
}

void ControlChannel::close() {
  closing_ = true;
  for (const int peer : heard_from_)
    send(peer, {.kind = Kind::closed});
}

} // namespace kernelbind::mpi
