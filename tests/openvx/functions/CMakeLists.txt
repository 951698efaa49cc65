target_sources(test_openvx PRIVATE color.cpp neighbours.cpp pointwise.cpp statistics.cpp)

# Oclgrind takes the tuned kernels' paths for GPUs, and checks their accesses and alignment.
if(TARGET kernelbind)
  kernelbind_add_device_test(openvx_entries PLATFORMS oclgrind
    COMMAND kernelbind builtins verify "khronos.openvx.*" "kernelbind.image.*")
endif()
