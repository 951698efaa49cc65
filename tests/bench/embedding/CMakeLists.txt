if(KERNELBIND_BUILD_GENERATOR)
  kernelbind_add_benchmark(embedding COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/embedding.py"
    "$<TARGET_FILE:kernelbind>" "${PROJECT_SOURCE_DIR}/runtime/include"
    "$<TARGET_FILE:kernelbind_runtime>" gcc "clang-${KERNELBIND_LLVM_VERSION}")
endif()
