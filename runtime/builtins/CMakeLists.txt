# The generator calls these objects' public functions. It links them in, so that it has no further
# library to load at its start.
add_library(kernelbind_builtins_objects OBJECT
  buffers/checks.cpp buffers/constants.cpp buffers/workspace.cpp
  common/support.cpp common/worker.cpp
  dispatch/server.cpp dispatch/service.cpp
  entry/builtin.cpp entry/device.cpp entry/scalar.cpp
  driver/driver_kernel.cpp
  providers/library.cpp providers/native.cpp providers/plugins.cpp
  streams/stream.cpp
  tuned/passes.cpp tuned/tuned.cpp tuned/tuned_program.cpp
  network/commands.cpp network/network.cpp network/schedule.cpp network/tables.cpp
  network/weights.cpp
  verify/test_call.cpp verify/verify.cpp)
set_target_properties(kernelbind_builtins_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
# A call's time goes to the driver, so -O1 costs nothing, and compiles much faster.
target_compile_options(kernelbind_builtins_objects PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_link_libraries(kernelbind_builtins_objects PUBLIC
  kernelbind_registry_format kernelbind_runtime Threads::Threads)

add_library(kernelbind_builtins SHARED)
add_library(kernelbind::builtins ALIAS kernelbind_builtins)
set_target_properties(kernelbind_builtins PROPERTIES
  OUTPUT_NAME kernelbind-builtins
  EXPORT_NAME builtins
  VERSION ${PROJECT_VERSION}
  SOVERSION 0)
target_link_libraries(kernelbind_builtins PUBLIC kernelbind_runtime PRIVATE kernelbind_builtins_objects)
kernelbind_export_c_interface(kernelbind_builtins)
kernelbind_install_library(kernelbind_builtins "Built-in kernels for kernelbind" kernelbind)

# The generator seeks the registry from its own folder, in a build tree as in an installation.
if(NOT WIN32)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/kernelbind")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/registry"
       "${PROJECT_BINARY_DIR}/share/kernelbind/registry" SYMBOLIC)
endif()
if(KERNELBIND_INSTALL)
  install(DIRECTORY registry DESTINATION "${CMAKE_INSTALL_DATADIR}/kernelbind"
          PATTERN .clang-format EXCLUDE)
endif()

add_subdirectory(onednn)
