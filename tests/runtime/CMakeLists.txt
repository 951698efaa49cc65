find_package(Threads REQUIRED)

# Every module comes from a static library, where nothing runs to register it.
add_library(runtime_kernels STATIC)
add_opencl_wrappers(runtime_kernels SOURCES
  kernels/basic.cl kernels/limited.cl kernels/ordered.cl kernels/padded.cl kernels/pictures.cl
  kernels/precise.cl kernels/reach.cl)
add_opencl_wrappers(runtime_kernels SOURCES kernels/roomy.cl DEFINES OWN=200000)
add_opencl_wrappers(runtime_kernels SOURCES kernels/literals.cl kernels/tunable.cl DEFINES SPOIL=)
add_opencl_wrappers(runtime_kernels SOURCES kernels/shapes.cl DEFINES TILE=4)
add_opencl_wrappers(runtime_kernels SOURCES kernels/counted.cl kernels/shared_memory.cl
  OPTIONS -cl-std=CL3.0)
add_opencl_wrappers(runtime_kernels SOURCES kernels/macros.cl
  DEFINES VALUE=1 STEP= REAL=double "COUNT=unsigned int" [[CHOICE="chosen.h"]])
add_opencl_wrappers(runtime_kernels MODULE pair SOURCES kernels/first.cl kernels/second.cl
  VARIANTS ten:FACTOR=10 hundred:FACTOR=100)
add_opencl_wrappers(runtime_kernels MODULE parts
  SOURCES kernels/parts/ruled.cl kernels/parts/bare.cl)
add_opencl_wrappers(runtime_kernels MODULE joined CONCATENATE
  SOURCES kernels/parts/head.opencl kernels/parts/lib/tail.opencl)
add_opencl_wrappers(runtime_kernels SOURCES kernels/parts/caller.cl LINK kernels/parts/callee.cl)

foreach(answer 41 42)
  add_library(runtime_plugin_${answer} MODULE plugin.c)
  add_opencl_wrappers(runtime_plugin_${answer} SOURCES kernels/library.cl DEFINES ANSWER=${answer})
endforeach()

add_executable(runtime_scenario scenario.cpp)
target_link_libraries(runtime_scenario PRIVATE runtime_kernels Threads::Threads ${CMAKE_DL_LIBS})

kernelbind_add_test(runtime ON_DEVICES
  SOURCES arguments_test.cpp bounds_test.cpp fixture.cpp module_test.cpp option_values_test.cpp
          options_in_c.c options_test.cpp order_test.cpp packed_test.cpp process_test.cpp
          queue_test.cpp sizes_test.cpp sources_test.cpp spy.cpp
  LIBRARIES runtime_kernels kernelbind_test_system Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(test_runtime PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
add_dependencies(test_runtime runtime_plugin_41 runtime_plugin_42 runtime_scenario)

if(NOT WIN32)
  add_executable(runtime_forks forks.cpp)
  target_link_libraries(runtime_forks PRIVATE runtime_kernels ${CMAKE_DL_LIBS})
  target_compile_definitions(runtime_forks PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
  add_dependencies(test_runtime runtime_forks)
endif()

if(intel-cpu IN_LIST KERNELBIND_TEST_PLATFORMS)
  kernelbind_add_device_test(runtime PLATFORMS all COMMAND test_runtime [platforms])
endif()
