// Decodes a kb_mpi_type, which holds an element's size and its scalar type.
#pragma once

#include <kernelbind/mpi.h>

#include <string>

namespace kernelbind::mpi {

inline std::size_t size_of(kb_mpi_type type) { return type / 256; }

struct Scalar {
  const char *name;
  std::size_t size;
  MPI_Datatype datatype; ///< MPI_DATATYPE_NULL for a struct.
};

/// Throws unless `type` is valid.
Scalar scalar_of(kb_mpi_type type);

/// "12 x float4", "3 x a struct of 24 bytes".
std::string describe(std::uint64_t count, kb_mpi_type type);

} // namespace kernelbind::mpi
