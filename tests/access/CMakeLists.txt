find_package(fmt REQUIRED)

kernelbind_add_test(access_modes PLATFORMS oclgrind pocl
  SOURCES access_modes_test.cpp random_kernels.cpp
  LIBRARIES kernelbind_runtime fmt::fmt)
target_compile_definitions(test_access_modes PRIVATE GENERATOR="$<TARGET_FILE:kernelbind>")
add_dependencies(test_access_modes kernelbind)
# PoCL takes ten times as long as Oclgrind to compile a kernel.
set_property(TEST access_modes.pocl APPEND PROPERTY ENVIRONMENT
  KERNELBIND_ACCESS_KERNELS=100 KERNELBIND_ACCESS_SEED=2)
