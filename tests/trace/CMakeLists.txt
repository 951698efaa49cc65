find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_executable(trace_scenarios scenarios.cpp)
add_opencl_wrappers(trace_scenarios SOURCES work.cl)
target_compile_definitions(trace_scenarios PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_compile_options(trace_scenarios PRIVATE -O0)

set(run "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_trace.py"
        $<TARGET_FILE:trace_scenarios>)
kernelbind_add_device_test(trace COMMAND ${run} Commands)
kernelbind_add_device_test(trace_files PLATFORMS pocl COMMAND ${run} Files)
