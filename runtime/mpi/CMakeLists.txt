find_package(MPI 3.0 QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "kernelbind: mpi is left out, as no MPI (libopenmpi-dev) was found")
  return()
endif()

add_library(kernelbind_mpi SHARED
  assign_device.cpp
  collective.cpp
  command.cpp
  control_channel.cpp
  device_side.cpp
  element.cpp
  engine.cpp
  group.cpp
  late_write.cpp
  operation.cpp
  point_to_point.cpp
  polling.cpp
  requests.cpp
  transfers.cpp
  workspace.cpp)
add_library(kernelbind::mpi ALIAS kernelbind_mpi)
set(exports "${PROJECT_SOURCE_DIR}/runtime/core/exports.map")
set_target_properties(kernelbind_mpi PROPERTIES
  OUTPUT_NAME kernelbind-mpi
  EXPORT_NAME mpi
  VERSION ${PROJECT_VERSION}
  SOVERSION 0
  CXX_VISIBILITY_PRESET hidden
  LINK_DEPENDS "${exports}")

# MPI is linked by its paths, so a program gets the MPI that this library was built with, and the
# CMake package need not find one. MPI's C++ bindings are skipped, as they need a further library.
set(definitions OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_compile_definitions(kernelbind_mpi PUBLIC ${definitions})
target_include_directories(kernelbind_mpi SYSTEM PUBLIC ${MPI_C_INCLUDE_DIRS})
target_link_libraries(kernelbind_mpi PUBLIC kernelbind_runtime ${MPI_C_LIBRARIES}
                      PRIVATE kernelbind_runtime_support Threads::Threads)
target_link_options(kernelbind_mpi PRIVATE "LINKER:-z,nodelete" "LINKER:--version-script=${exports}")

list(TRANSFORM definitions PREPEND -D OUTPUT_VARIABLE flags)
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE folders)
string(JOIN " " more_cflags ${flags} ${folders})
string(JOIN " " more_libs ${MPI_C_LIBRARIES})
set_property(TARGET kernelbind_mpi PROPERTY KERNELBIND_NEEDS ${MPI_C_INCLUDE_DIRS} ${MPI_C_LIBRARIES})
kernelbind_install_in_package(mpi)
kernelbind_install_library(kernelbind_mpi "Device memory between MPI ranks" kernelbind)
if(KERNELBIND_INSTALL)
  install(FILES ../include/kernelbind/mpi.h ../include/kernelbind/mpi.hpp
          DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/kernelbind")
endif()
