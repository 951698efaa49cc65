add_library(kernelbind_registry STATIC entry_program.cpp registry.cpp)
target_link_libraries(kernelbind_registry
  PUBLIC kernelbind_ir kernelbind_registry_format
  PRIVATE kernelbind_frontend kernelbind_offline)

file(RELATIVE_PATH data_from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}")
set_property(SOURCE registry.cpp PROPERTY
  COMPILE_DEFINITIONS KERNELBIND_DATA_FROM_PROGRAM="${data_from_program}")

# Its time goes to the frontend, and it compiles much sooner at -O1.
target_compile_options(kernelbind_registry PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
