#include "requests.hpp"

#include "support/error.hpp"

namespace kernelbind::mpi {

void check_mpi(int code, const char *call) {
  if (code == MPI_SUCCESS)
    return;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  MPI_Error_string(code, text, &length);
  fail(CL_OUT_OF_RESOURCES, call, " failed: ", text);
}

bool Requests::test() {
  while (!pending_.empty()) {
    int finished = 0;
    const int code = MPI_Test(&pending_.back(), &finished, MPI_STATUS_IGNORE);
    if (code == MPI_SUCCESS && !finished)
      return false;
    pending_.pop_back();
    check_mpi(code, "a call of MPI");
  }
  return true;
}

} // namespace kernelbind::mpi
