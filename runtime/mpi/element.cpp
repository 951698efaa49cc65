#include "element.hpp"

#include "support/error.hpp"

namespace kernelbind::mpi {

Scalar scalar_of(kb_mpi_type type) {
  const Scalar scalars[] = {
      {"struct", 1, MPI_DATATYPE_NULL}, {"char", 1, MPI_INT8_T},     {"uchar", 1, MPI_UINT8_T},
      {"short", 2, MPI_INT16_T},        {"ushort", 2, MPI_UINT16_T}, {"int", 4, MPI_INT32_T},
      {"uint", 4, MPI_UINT32_T},        {"long", 8, MPI_INT64_T},    {"ulong", 8, MPI_UINT64_T},
      {"float", 4, MPI_FLOAT},          {"double", 8, MPI_DOUBLE},   {"half", 2, MPI_FLOAT}};
  const std::size_t index = type % 256;
  if (index >= std::size(scalars) || size_of(type) == 0 || size_of(type) % scalars[index].size != 0)
    fail(CL_INVALID_VALUE, type, " is not a type such as KB_MPI_FLOAT or KB_MPI_STRUCT(T)");
  return scalars[index];
}

std::string describe(std::uint64_t count, kb_mpi_type type) {
  const Scalar scalar = scalar_of(type);
  if (scalar.datatype == MPI_DATATYPE_NULL)
    return concat(count, " x a struct of ", size_of(type), " bytes");
  const std::size_t lanes = size_of(type) / scalar.size;
  return concat(count, " x ", scalar.name, lanes == 1 ? "" : std::to_string(lanes));
}

} // namespace kernelbind::mpi
