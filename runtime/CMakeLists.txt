find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

# A library of which the core, each layer and the generator link a hidden copy of their own. Its
# headers are included by their path from this folder.
function(kernelbind_add_private_library name)
  add_library(${name} STATIC ${ARGN})
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}/runtime")
endfunction()

add_subdirectory(os)
add_subdirectory(support)
add_subdirectory(formats)
add_subdirectory(core)
add_subdirectory(loader)
if(KERNELBIND_WITH_TASKS)
  add_subdirectory(tasks)
endif()
if(KERNELBIND_WITH_METACL)
  add_subdirectory(metacl)
endif()
if(KERNELBIND_WITH_MPI)
  add_subdirectory(mpi)
endif()
add_subdirectory(builtins)
