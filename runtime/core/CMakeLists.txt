# Always shared: the modules of all of a process's libraries must meet in one runtime, and a C
# program can then link it without knowing that it is written in C++.
add_library(kernelbind_runtime SHARED
  arguments.cpp
  bound.cpp
  build.cpp
  build_log.cpp
  collision.cpp
  context.cpp
  debug.cpp
  device.cpp
  error.cpp
  events.cpp
  fork.cpp
  geometry.cpp
  launch.cpp
  launcher.cpp
  layer.cpp
  local_memory.cpp
  module.cpp
  options.cpp
  process.cpp
  program.cpp
  program_cache.cpp
  source_build.cpp
  submit.cpp
  thread_launchers.cpp
  version.cpp
  warm_up.cpp
  watch.cpp
  workers.cpp)
add_library(kernelbind::runtime ALIAS kernelbind_runtime)

set_target_properties(kernelbind_runtime PROPERTIES
  OUTPUT_NAME kernelbind
  EXPORT_NAME runtime
  VERSION ${PROJECT_VERSION}
  SOVERSION 0
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(kernelbind_runtime
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_definitions(kernelbind_runtime PRIVATE
  CL_TARGET_OPENCL_VERSION=300
  CL_USE_DEPRECATED_OPENCL_1_2_APIS
  KERNELBIND_VERSION="${PROJECT_VERSION}")
# A launch calls the loader once for each argument, and this saves a jump in each call.
set_source_files_properties(launch.cpp launcher.cpp PROPERTIES COMPILE_OPTIONS -fno-plt)
target_link_libraries(kernelbind_runtime PUBLIC OpenCL::OpenCL
  PRIVATE kernelbind_formats kernelbind_os kernelbind_runtime_support Threads::Threads)
# The library stays loaded once it is: threads and drivers hold pointers to its functions. The
# version script hides the standard library's templates, which visibility does not.
target_link_options(kernelbind_runtime PRIVATE
  "LINKER:-z,nodelete" "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_property(TARGET kernelbind_runtime APPEND PROPERTY
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

add_subdirectory(binary)
add_subdirectory(cache)
add_subdirectory(memory)
add_subdirectory(trace)
