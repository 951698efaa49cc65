add_executable(kernelbind
  binaries.cpp
  binary_options.cpp
  builtins.cpp
  builtins_list.cpp
  builtins_verify.cpp
  compile.cpp
  completion.cpp
  devices.cpp
  generate.cpp
  help.cpp
  inspect.cpp
  main.cpp
  onnx_options.cpp
  option_table.cpp
  options.cpp
  outputs.cpp
  read_programs.cpp)
add_executable(kernelbind::generator ALIAS kernelbind)
set_target_properties(kernelbind PROPERTIES EXPORT_NAME generator)

find_package(Threads REQUIRED)
target_link_libraries(kernelbind PRIVATE
  kernelbind_emit kernelbind_frontend kernelbind_offline kernelbind_registry kernelbind_runtime
  kernelbind_source kernelbind_support Threads::Threads)

if(TARGET kernelbind_onnx)
  target_sources(kernelbind PRIVATE onnx.cpp)
  target_link_libraries(kernelbind PRIVATE kernelbind_onnx)
else()
  target_sources(kernelbind PRIVATE onnx_absent.cpp)
endif()

include("${PROJECT_SOURCE_DIR}/cmake/CommandManual.cmake")
