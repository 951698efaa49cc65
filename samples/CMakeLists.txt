# Each sample is also a project of its own, which builds against an installed kernelbind.
add_subdirectory(conv1d)
add_subdirectory(matmul)
add_subdirectory(stream)
add_subdirectory(sweep)

if(KERNELBIND_BUILD_TESTS)
  kernelbind_add_device_test(sample.conv1d COMMAND conv1d --width 64 --height 21 --runs 1)
  kernelbind_add_device_test(sample.matmul COMMAND matmul --size 128 --block 64 --runs 2)
  kernelbind_add_device_test(sample.stream COMMAND stream --elements 5000 --runs 3)
  if(TARGET kernelbind::mpi)
    set(sweep_launcher "${PROJECT_SOURCE_DIR}/tests/mpi/on-ranks" 2)
  endif()
  kernelbind_add_device_test(sample.sweep PLATFORMS pocl intel-cpu
                             COMMAND ${sweep_launcher} $<TARGET_FILE:sweep> --side 6 --outer 2)
endif()

# These need an FPGA's compiler or driver in order to build, so here they use the tests' emulator.
function(add_fpga_samples)
  kernelbind_build_on_platform(intel-fpga sample.sobel sample.pipeline)
  if(platform_is_installed)
    add_subdirectory(pipeline)
    add_subdirectory(sobel)
    kernelbind_add_device_test(sample.pipeline PLATFORMS intel-fpga COMMAND pipeline)
    kernelbind_add_device_test(sample.sobel PLATFORMS intel-fpga
      COMMAND sobel "${CMAKE_CURRENT_SOURCE_DIR}/sobel/shapes.pgm" edges.pgm)
  endif()
endfunction()
if(KERNELBIND_BUILD_TESTS)
  add_fpga_samples()
endif()
