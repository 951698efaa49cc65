# It needs a python3 with onnx, onnxruntime, safetensors and huggingface_hub, and for
# KERNELBIND_DEVICE=gpu also torch and torchvision.
if(TARGET kernelbind_onnx)
  kernelbind_add_benchmark(onnx
    COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" "${PROJECT_BINARY_DIR}")
  add_dependencies(run_bench_onnx kernelbind kernelbind_builtins)
endif()
