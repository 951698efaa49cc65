// The small messages by which two ranks agree on a transfer.
//
// Each side of a transfer sends one `header` when it starts, and later one `result`. The sender's
// result says whether data follows; the receiver's says whether it arrived. So each side learns of
// the other's size and of its failure, and no data is sent that nobody will take. A rank that is
// closing tells each rank that has sent it a header, whose unmatched transfers then fail.
//
// Small data does not follow the sender's result, but is carried by it.
#pragma once

#include "errors.hpp"
#include "requests.hpp"

#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <set>

namespace kernelbind::mpi {

enum class Role : std::uint8_t { sender, receiver };

/// One side of a transfer.
struct Header {
  std::uint64_t id = 0;
  std::uint64_t count = 0;
  kb_mpi_type type = 0; ///< Zero if the call was refused, which its result will say.
};

/// What is known of the other side.
struct PeerState {
  std::optional<Header> header;
  bool has_result = false;
  MaybeError failure;
  std::vector<std::byte> data; ///< What a sender's result carried.
};

class ControlChannel {
public:
  explicit ControlChannel(MPI_Comm comm) : comm_(comm) {}

  /// Whether data of that size is carried by the sender's result.
  static bool carries(std::size_t bytes) { return bytes <= 3 * most_payload; }

  /// Announces our side, and sets its id. The result is filled in as the peer's messages arrive.
  std::shared_ptr<const PeerState> announce(int peer, int tag, Role role, Header &ours);
  void send_success(int peer, std::uint64_t id, std::span<const std::byte> data);
  void send_failure(int peer, std::uint64_t id, const kb::error &failure);

  /// Receives at most that many messages until close(), and returns whether any had arrived. To
  /// look for one that has not is costly, as MPI may then give the core away.
  bool collect(std::size_t most);
  /// Call after the last collect().
  void stop_listening() noexcept;
  bool has_sent_all() const { return sending_.empty(); }

  /// The number of the latest message, for has_sent().
  std::uint64_t last_message() const { return forgotten_ + sending_.size(); }
  /// Whether MPI is done with it. Those before it may wait for ranks that are not calling MPI.
  bool has_sent(std::uint64_t number);

  /// No announce() may follow.
  void close();
  bool has_closed(int peer) const { return closed_.contains(peer); }

private:
  /// A `part` has the data that does not fit in the result after it.
  enum class Kind : std::uint8_t { header, result, closed, part };

  /// MPIs send up to 4 KiB at once. A longer message would wait for its sender, and would hold up
  /// those of all other ranks meanwhile.
  static constexpr std::size_t most_payload = 3968;

  struct Message {
    Kind kind{};
    Role role{};
    std::uint16_t version = 2;
    std::int32_t tag = 0;
    Header header{};
    cl_int status = CL_SUCCESS;
    std::uint32_t payload_size = 0; ///< Of the data, or a failure's text, that follows.
  };

  struct Incoming {
    Message message;
    std::array<std::byte, most_payload> payload;
  };

  struct Outgoing {
    std::vector<std::byte> bytes;
    Requests request;
  };

  /// The peer, the tag and the peer's role.
  using Envelope = std::tuple<int, int, Role>;
  using Unmatched = std::map<Envelope, std::list<std::shared_ptr<PeerState>>>;

  static std::shared_ptr<PeerState> match(const Envelope &envelope, Unmatched &others,
                                          Unmatched &own);
  void send(int peer, Message message, std::span<const std::byte> payload = {});
  void forget_sent();
  void accept(int peer, const Message &message, std::span<const std::byte> payload);

  MPI_Comm comm_;
  bool closing_ = false;
  std::map<int, std::uint64_t> last_ids_;
  Unmatched expected_; ///< Our headers that the peer has not matched yet.
  Unmatched early_;    ///< Its headers that we have not matched yet.
  std::map<std::pair<int, std::uint64_t>, std::shared_ptr<PeerState>> awaiting_result_;
  std::set<int> heard_from_;
  std::set<int> closed_;
  std::deque<Outgoing> sending_;
  std::uint64_t forgotten_ = 0; ///< How many messages came before those.
  Incoming incoming_{};
  MPI_Request listening_ = MPI_REQUEST_NULL;
};

} // namespace kernelbind::mpi
