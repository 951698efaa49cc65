add_library(fault_layer SHARED layer.cpp)
target_include_directories(fault_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(fault_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(fault_layer PRIVATE -O0)

kernelbind_add_test(faults PLATFORMS pocl SOURCES faults_test.cpp LIBRARIES fault_layer)
add_opencl_wrappers(test_faults SOURCES faults.cl)
# A network that is already generated, as the generator may have no ONNX.
set(generated "${PROJECT_SOURCE_DIR}/tests/promises/golden/0.1/generated")
add_library(faults_network STATIC "${generated}/ramp.kb.c")
target_include_directories(faults_network PUBLIC "${generated}")
target_link_libraries(faults_network PUBLIC kernelbind::builtins)
target_link_libraries(test_faults PRIVATE faults_network)
target_compile_definitions(test_faults PRIVATE FAULT_LAYER="$<TARGET_FILE:fault_layer>")
