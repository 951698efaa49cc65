add_library(kernelbind_registry STATIC entry_program.cpp loaded.cpp loaded_network.cpp
  registry.cpp)
target_link_libraries(kernelbind_registry
  PUBLIC kernelbind_ir kernelbind_builtins_format kernelbind_builtins_objects
  PRIVATE kernelbind_emit kernelbind_frontend kernelbind_llvm kernelbind_offline kernelbind_source
          kernelbind_support fmt::fmt)

file(RELATIVE_PATH data_from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}")
set_property(SOURCE registry.cpp PROPERTY
  COMPILE_DEFINITIONS KERNELBIND_DATA_FROM_PROGRAM="${data_from_program}")
