#include "post_office.hpp"

#include <cstring>

namespace kernelbind::mpi {

std::shared_ptr<Partner> PostOffice::meet(const Channel &channel, Line &others, Line &own) {
  const auto waiting = others.find(channel);
  if (waiting == others.end())
    return own[channel].emplace_back(std::make_shared<Partner>());
  std::shared_ptr<Partner> partner = std::move(waiting->second.front());
  waiting->second.pop_front();
  if (waiting->second.empty())
    others.erase(waiting);
  return partner;
}

void PostOffice::send(int peer, const Message &message) {
  Outgoing &outgoing = outbox_.emplace_back(Outgoing{message, {}});
  const auto size = static_cast<int>(offsetof(Message, text) + std::strlen(message.text));
  check_mpi(MPI_Isend(&outgoing.message, size, MPI_BYTE, peer, 0, comm_, outgoing.request.add()),
            "MPI_Isend");
}

std::shared_ptr<const Partner> PostOffice::post(int peer, int tag, Role role, Post &ours) {
  ours.id = ++last_ids_[peer];
  send(peer, {.kind = Kind::post, .role = role, .tag = tag, .post = ours});
  return meet({peer, tag, role == Role::sender ? Role::receiver : Role::sender}, early_, expected_);
}

void PostOffice::send_result(int peer, std::uint64_t id, const Failure &failure) {
  Message message{.kind = Kind::result, .post = {.id = id}};
  if (failure) {
    message.status = failure->status();
    std::string_view(failure->what()).copy(message.text, sizeof message.text - 1);
  }
  send(peer, message);
}

void PostOffice::accept(int peer, const Message &message) {
  if (message.version != Message().version)
    fail(CL_INVALID_OPERATION, "rank ", peer, " runs another version of kernelbind");
  if (message.kind == Kind::closed) {
    closed_.insert(peer);
  } else if (message.kind == Kind::post) {
    const auto partner = meet({peer, message.tag, message.role}, expected_, early_);
    partner->post = message.post;
    owing_result_.emplace(std::pair(peer, message.post.id), partner);
    if (heard_from_.insert(peer).second && closing_)
      send(peer, {.kind = Kind::closed});
  } else if (const auto owing = owing_result_.extract({peer, message.post.id})) {
    owing.mapped()->has_result = true;
    if (message.status != CL_SUCCESS)
      owing.mapped()->failure.emplace(message.status,
                                      concat("rank ", peer, " failed: ", message.text));
  }
}

bool PostOffice::collect() {
  while (!outbox_.empty() && outbox_.front().request.test())
    outbox_.pop_front();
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

void PostOffice::close() {
  closing_ = true;
  for (const int peer : heard_from_)
    send(peer, {.kind = Kind::closed});
}

} // namespace kernelbind::mpi
