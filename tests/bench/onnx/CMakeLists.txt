# It needs a python3 with the packages that ./dev lists as onnx_peers.
if(TARGET kernelbind_onnx)
  kernelbind_add_benchmark(onnx
    COMMAND "${CMAKE_COMMAND}" -E env "CPATH=${PROJECT_SOURCE_DIR}/runtime/include"
            python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" "${PROJECT_BINARY_DIR}"
            --work "${CMAKE_CURRENT_BINARY_DIR}/work")
  add_dependencies(run_bench_onnx kernelbind kernelbind_builtins)
endif()
