// Decodes a kb_mpi_type, which holds an element's size and its scalar type.
#pragma once

#include <kernelbind/mpi.h>

#include <string>

namespace kernelbind::mpi {

inline std::size_t size_of(kb_mpi_type type) { return type / 256; }

inline bool is_half(kb_mpi_type type) { return type % 256 == KB_MPI_SCALAR_HALF; }

/// Whether one may be sent to the other. C++ has one type for half and ushort.
inline bool are_compatible(kb_mpi_type a, kb_mpi_type b) {
  const auto bits = [](kb_mpi_type type) {
    return is_half(type) ? KB_MPI_TYPE(KB_MPI_SCALAR_USHORT, size_of(type)) : type;
  };
  return bits(a) == bits(b);
}

struct Scalar {
  const char *name;
  std::size_t size;
  MPI_Datatype datatype; ///< What it is reduced as. MPI_DATATYPE_NULL for a struct.
};

/// Throws unless `type` is valid.
Scalar scalar_of(kb_mpi_type type);

/// "12 x float4", "3 x a struct of 24 bytes".
std::string describe(std::uint64_t count, kb_mpi_type type);

} // namespace kernelbind::mpi
