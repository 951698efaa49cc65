kernelbind_add_test(sycl_device ON_DEVICES SOURCES kernels_test.cpp math_test.cpp)
add_sycl_to_target(TARGET test_sycl_device)
target_compile_options(test_sycl_device PRIVATE -O0)

# To give a binary for the cache, PoCL would compile each of these large kernels once more.
if(TEST sycl_device.pocl)
  set_property(TEST sycl_device.pocl APPEND PROPERTY ENVIRONMENT KERNELBIND_CACHE_SIZE=0)
endif()
