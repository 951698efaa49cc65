# The generator has both object libraries in itself, so that it loads no more at its start.
add_library(kernelbind_builtins_format OBJECT
  format/directives.cpp
  format/expression.cpp
  format/manifest.cpp
  format/reader.cpp)
add_library(kernelbind_builtins_objects OBJECT
  buffer_checks.cpp
  builtin.cpp
  device.cpp
  driver.cpp
  frozen.cpp
  library.cpp
  native.cpp
  network.cpp
  passes.cpp
  plugins.cpp
  scalar.cpp
  server.cpp
  service.cpp
  stream.cpp
  support.cpp
  trial.cpp
  tuned.cpp
  tuned_program.cpp
  verify.cpp
  worker.cpp)
set_target_properties(kernelbind_builtins_format kernelbind_builtins_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
# A call's time goes to the driver, and these compile much sooner so.
target_compile_options(kernelbind_builtins_objects PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_include_directories(kernelbind_builtins_format PUBLIC "${PROJECT_SOURCE_DIR}/runtime")
target_link_libraries(kernelbind_builtins_objects PUBLIC
  kernelbind_builtins_format kernelbind_runtime Threads::Threads ${CMAKE_DL_LIBS})

add_library(kernelbind_builtins SHARED)
add_library(kernelbind::builtins ALIAS kernelbind_builtins)
set_target_properties(kernelbind_builtins PROPERTIES
  OUTPUT_NAME kernelbind-builtins
  EXPORT_NAME builtins
  VERSION ${PROJECT_VERSION}
  SOVERSION 0)
target_link_libraries(kernelbind_builtins
  PUBLIC kernelbind_runtime
  PRIVATE kernelbind_builtins_format kernelbind_builtins_objects)
# The runtime, drivers and its own threads hold pointers to its functions.
target_link_options(kernelbind_builtins PRIVATE
  "LINKER:-z,nodelete" "LINKER:--version-script=${PROJECT_SOURCE_DIR}/runtime/core/exports.map")
kernelbind_install_library(kernelbind_builtins "Built-in kernels for kernelbind" kernelbind)

# The generator seeks the registry from its own folder, in a build tree as in an installation.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/kernelbind")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/registry"
     "${PROJECT_BINARY_DIR}/share/kernelbind/registry" SYMBOLIC)
if(KERNELBIND_INSTALL)
  install(DIRECTORY registry DESTINATION "${CMAKE_INSTALL_DATADIR}/kernelbind"
          PATTERN .clang-format EXCLUDE)
endif()

add_subdirectory(onednn)
