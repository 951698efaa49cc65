if(NOT WIN32)
  find_package(OpenCL REQUIRED)
endif()
find_package(Threads REQUIRED)

# A library of which the core, each layer and the generator link a hidden copy of their own. Its
# headers are included by their path from this folder.
function(kernelbind_add_private_library name)
  add_library(${name} STATIC ${ARGN})
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}/runtime")
endfunction()

# Makes a shared library export only the C interface, and stay loaded once it is: threads and drivers
# hold pointers to its functions. The script hides the standard library's templates, which
# visibility does not.
function(kernelbind_export_c_interface target)
  set(script "${PROJECT_SOURCE_DIR}/runtime/core/exports.map")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${script}")
  if(WIN32) # It needs none of MinGW's DLLs. runtime/os keeps it loaded.
    target_link_options(${target} PRIVATE -static LINKER:--export-all-symbols)
  else()
    target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  endif()
endfunction()

add_subdirectory(os)
add_subdirectory(support)
add_subdirectory(formats)
add_subdirectory(core)
add_subdirectory(loader)
if(KERNELBIND_WITH_TASKS)
  add_subdirectory(tasks)
  if(KERNELBIND_WITH_SYCL)
    add_subdirectory(sycl)
  endif()
endif()
if(KERNELBIND_WITH_METACL)
  add_subdirectory(metacl)
endif()
if(KERNELBIND_WITH_MPI)
  add_subdirectory(mpi)
endif()
add_subdirectory(builtins)
