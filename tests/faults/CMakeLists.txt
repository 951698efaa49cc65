add_library(fault_layer SHARED layer.cpp)
target_include_directories(fault_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(fault_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(fault_layer PRIVATE -O0)

kernelbind_add_test(faults PLATFORMS pocl SOURCES faults_test.cpp LIBRARIES fault_layer)
add_opencl_wrappers(test_faults SOURCES faults.cl)
target_compile_definitions(test_faults PRIVATE FAULT_LAYER="$<TARGET_FILE:fault_layer>")
