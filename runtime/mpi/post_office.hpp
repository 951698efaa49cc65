// The small messages by which two ranks agree on a transfer.
//
// Each side of a transfer sends one `post` as it is called, and later one `result`. The sender's
// result says whether data follows; the receiver's says whether it arrived. So each side learns of
// the other's size and of its failure, and no data is sent that nobody will take. A rank that is
// closing tells each rank that has posted to it, whose unpaired transfers then fail.
#pragma once

#include "failure.hpp"
#include "requests.hpp"

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <set>

namespace kernelbind::mpi {

enum class Role : std::uint8_t { sender, receiver };

/// One side of a transfer, as its post gives it.
struct Post {
  std::uint64_t id = 0;
  std::uint64_t count = 0;
  kb_mpi_type type = 0; ///< Zero if the call was refused, which its result will say.
};

/// What is known of the other side.
struct Partner {
  std::optional<Post> post;
  bool has_result = false;
  Failure failure;
};

class PostOffice {
public:
  explicit PostOffice(MPI_Comm comm) : comm_(comm) {}

  /// Announces our side, and sets its id. The partner is filled in as its messages arrive.
  std::shared_ptr<const Partner> post(int peer, int tag, Role role, Post &ours);
  void send_result(int peer, std::uint64_t id, const Failure &failure);

  /// Takes in what has arrived, and returns whether anything had.
  bool collect();
  bool has_sent_all() const { return outbox_.empty(); }

  /// No post may follow.
  void close();
  bool has_closed(int peer) const { return closed_.contains(peer); }

private:
  enum class Kind : std::uint8_t { post, result, closed };

  struct Message {
    Kind kind{};
    Role role{};
    std::uint16_t version = 1;
    std::int32_t tag = 0;
    Post post{};
    cl_int status = CL_SUCCESS;
    char text[220]{};
  };

  struct Outgoing {
    Message message;
    Requests request;
  };

  /// The peer, the tag and the peer's role.
  using Channel = std::tuple<int, int, Role>;
  using Line = std::map<Channel, std::deque<std::shared_ptr<Partner>>>;

  static std::shared_ptr<Partner> meet(const Channel &channel, Line &others, Line &own);
  void send(int peer, const Message &message);
  void accept(int peer, const Message &message);

  MPI_Comm comm_;
  bool closing_ = false;
  std::map<int, std::uint64_t> last_ids_;
  Line expected_; ///< Our posts that have no partner yet.
  Line early_;    ///< Their posts that have none.
  std::map<std::pair<int, std::uint64_t>, std::shared_ptr<Partner>> owing_result_;
  std::set<int> heard_from_;
  std::set<int> closed_;
  std::list<Outgoing> outbox_;
};

} // namespace kernelbind::mpi
