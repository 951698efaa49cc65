find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(KERNELBIND_LAYOUT_SEED 1 CACHE STRING "The seed of the random structs in test_wrappers")

add_custom_command(
  OUTPUT layouts.cl layouts.inc
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/random_layouts.py"
          ${KERNELBIND_LAYOUT_SEED}
  DEPENDS random_layouts.py
  VERBATIM)

kernelbind_add_test(wrappers ON_DEVICES
  SOURCES from_c.c interface.cpp layouts.cpp parameters.cpp layouts.inc)
target_include_directories(test_wrappers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
add_opencl_wrappers(test_wrappers
  SOURCES kernels/kinds.cl kernels/images.cl kernels/halves.cl layouts.cl)
add_opencl_wrappers(test_wrappers SOURCES kernels/pipes.cl OPTIONS -cl-std=CL2.0)
add_opencl_wrappers(test_wrappers SOURCES kernels/tunable.cl
  DEFINES REAL=double "COUNT=unsigned int" $<$<BOOL:ON>:TILE=4>)
add_opencl_wrappers(test_wrappers SOURCES kernels/generic.cl VARIANTS f32:T=float i64:T=long)
