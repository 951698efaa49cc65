# Each sample is also a project of its own, which builds against an installed kernelbind.
add_subdirectory(stream)

if(KERNELBIND_BUILD_TESTS)
  kernelbind_add_device_test(sample.stream COMMAND stream --elements 5000 --runs 3)
endif()
