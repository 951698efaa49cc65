# It needs a python3 with OpenCV.
if(TARGET kernelbind_openvx)
  kernelbind_add_benchmark(openvx
    COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" $<TARGET_FILE:kernelbind_openvx>)
  add_dependencies(run_bench_openvx kernelbind_openvx)
endif()
