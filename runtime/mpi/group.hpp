// What a kb_mpi_group is, and the boundary of the C interface.
#pragma once

#include "engine.hpp"

#include <kernelbind/layer.h>

struct kb_mpi_group {
  int rank = 0;
  int size = 0;
  int rank_on_node = 0;
  bool allows_threads = false;
  MPI_Comm control = MPI_COMM_NULL;
  MPI_Comm data = MPI_COMM_NULL;
  /// Null once MPI has been finalized.
  std::unique_ptr<kernelbind::mpi::Engine> engine;
  /// What closing it for MPI_Finalize gave.
  kernelbind::mpi::Failure parting_failure;
};

namespace kernelbind::mpi {

/// Throws unless the group can be used.
Engine &engine_of(const kb_mpi_group *group);

cl_int guard(const char *function, auto &&body) noexcept {
  Failure failure;
  attempt(failure, body);
  return failure
             ? kb_set_last_error(failure->status(), concat(function, ": ", failure->what()).c_str())
             : CL_SUCCESS;
}

} // namespace kernelbind::mpi
