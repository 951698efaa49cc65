// What a kb_mpi_group is.
#pragma once

#include "engine.hpp"

struct kb_mpi_group {
  int rank = 0;
  int size = 0;
  int rank_on_node = 0;
  bool allows_threads = false;
  MPI_Comm control = MPI_COMM_NULL;
  MPI_Comm data = MPI_COMM_NULL;
  /// Null once MPI has been finalized.
  std::unique_ptr<kernelbind::mpi::Engine> engine;
  /// From closing the group when MPI_Finalize was called first. kb_mpi_close() reports it.
  kernelbind::mpi::MaybeError finalize_failure;
};

namespace kernelbind::mpi {

/// Throws unless the group can be used.
Engine &engine_of(const kb_mpi_group *group);

} // namespace kernelbind::mpi
