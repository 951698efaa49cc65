if(KERNELBIND_BUILD_GENERATOR)
  set(includes "$<TARGET_PROPERTY:kernelbind::runtime,INTERFACE_INCLUDE_DIRECTORIES>")
  kernelbind_add_benchmark(generator
    COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/measure.py" $<TARGET_FILE:kernelbind>
            "--includes=$<JOIN:${includes},:>" "--clang=clang-${KERNELBIND_LLVM_VERSION}")
endif()
