kernelbind_add_test(sycl_device ON_DEVICES SOURCES kernels_test.cpp math_test.cpp)
add_sycl_to_target(TARGET test_sycl_device)
target_compile_options(test_sycl_device PRIVATE -O0)

# To give a binary for the cache, PoCL would compile each of these large kernels once more.
foreach(platform IN ITEMS pocl pocl6)
  set_property(TEST sycl_device.${platform} APPEND PROPERTY ENVIRONMENT KERNELBIND_CACHE_SIZE=0)
endforeach()
