find_package(OpenCL REQUIRED)

add_executable(stream_plain plain.c)
target_link_libraries(stream_plain PRIVATE OpenCL::OpenCL m)
target_compile_definitions(stream_plain PRIVATE _POSIX_C_SOURCE=200809L)

add_executable(stream_bindings bindings.cpp)
target_link_libraries(stream_bindings PRIVATE OpenCL::OpenCL)

if(KERNELBIND_BUILD_SAMPLES)
  kernelbind_add_benchmark(stream
    COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" $<TARGET_FILE:stream>
            $<TARGET_FILE:stream_plain> "${PROJECT_SOURCE_DIR}/samples/stream/stream.cl")
endif()
