find_package(kernelbind REQUIRED COMPONENTS runtime)

set_target_properties(kernels PROPERTIES KERNEL_MACROS "START=21;N")
add_opencl_wrappers(kernels MODULE physics NAMESPACE gpu SOURCES create.cl accelerate.cl
  DEFINES $<TARGET_PROPERTY:kernels,KERNEL_MACROS> $<$<BOOL:OFF>:START=0>
  OPTIONS -cl-std=CL1.2 -- -Wall)
