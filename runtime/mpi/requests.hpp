// MPI's non-blocking calls.
#pragma once

#include <kernelbind/mpi.h>

#include <cstddef>
#include <span>
#include <vector>

namespace kernelbind::mpi {

/// Throws unless `code` is MPI_SUCCESS.
void check_mpi(int code, const char *call);

/// Calls under way. Their memory must stay until test() is true.
class Requests {
public:
  /// For a call to store its request in.
  MPI_Request *add() { return &pending_.emplace_back(MPI_REQUEST_NULL); }

  /// Whether all have finished. Throws if one failed.
  bool test();
  bool empty() const { return pending_.empty(); }

private:
  std::vector<MPI_Request> pending_;
};

/// Calls `action(first, size)` for pieces whose size fits MPI's int. No scalar is cut in two.
void for_each_piece(std::span<std::byte> bytes, auto &&action) {
  constexpr std::size_t most = std::size_t{1} << 30;
  for (std::size_t done = 0; done < bytes.size(); done += most)
    action(bytes.data() + done, static_cast<int>(std::min(most, bytes.size() - done)));
}

} // namespace kernelbind::mpi
