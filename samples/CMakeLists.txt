# Each sample is also a project of its own, which builds against an installed kernelbind.
if(TARGET kernelbind::tasks)
  add_subdirectory(conv1d)
  add_subdirectory(matmul)
endif()
add_subdirectory(specialise)
add_subdirectory(stream)
add_subdirectory(sweep)
if(TARGET kernelbind::sycl AND (TARGET kernelbind_outliner OR KERNELBIND_GENERATOR))
  add_subdirectory(edges)
endif()

include(common/Models.cmake)
add_subdirectory(classify)
add_subdirectory(detect)

if(KERNELBIND_BUILD_TESTS)
  if(TARGET kernelbind::tasks)
    kernelbind_add_device_test(sample.conv1d COMMAND conv1d --width 64 --height 21 --runs 1)
    kernelbind_add_device_test(sample.matmul COMMAND matmul --size 128 --block 64 --runs 2)
  endif()
  kernelbind_add_device_test(sample.specialise COMMAND specialise)
  kernelbind_add_device_test(sample.stream COMMAND stream --elements 5000 --runs 3)
  if(TARGET edges)
    set(platforms ${KERNELBIND_TEST_PLATFORMS} pocl6)
    list(REMOVE_DUPLICATES platforms)
    kernelbind_add_device_test(sample.edges PLATFORMS ${platforms}
      COMMAND edges "${CMAKE_CURRENT_SOURCE_DIR}/sobel/shapes.pgm" /dev/null)
    _kernelbind_generator(generator)
    add_test(NAME sample.edges.dry_run
      COMMAND "${generator}" sycl "${CMAKE_CURRENT_SOURCE_DIR}/edges/main.cpp" -o dry_run
              -I "${PROJECT_SOURCE_DIR}/runtime/include" --target xilinx --platform u200
              --bank "sobel.out=DDR[1]" --dry-run)
    set_tests_properties(sample.edges.dry_run PROPERTIES PASS_REGULAR_EXPRESSION
      "sp=sobel_1.out:DDR.1.\nv[+][+] --compile [^\n]* --kernel sobel [^\n]*\nv[+][+] --link ")
  endif()
  if(TARGET kernelbind::mpi)
    set(sweep_launcher "${PROJECT_SOURCE_DIR}/tests/mpi/on-ranks" 2)
  endif()
  kernelbind_add_device_test(sample.sweep PLATFORMS pocl intel-cpu
                             COMMAND ${sweep_launcher} $<TARGET_FILE:sweep> --side 6 --outer 2)

  if(why_no_models)
    add_test(NAME sample.models COMMAND "${CMAKE_COMMAND}" -E echo
             "SKIPPED: the samples detect and listen, as ${why_no_models}")
    set_tests_properties(sample.models PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  elseif(TARGET detect)
    # One queue, two queues of one device, and two vendors.
    kernelbind_add_device_test(sample.detect PLATFORMS pocl
      COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/trace"
              "${KERNELBIND_ONNX_PYTHON}" -B "${PROJECT_SOURCE_DIR}/tests/openvx/detect_trace.py"
              $<TARGET_FILE:detect> detect/frames.ppm detect/boxes.ppm detect/expected.f32)
    kernelbind_add_device_test(sample.detect PLATFORMS intel-cpu
      COMMAND detect --scale-on cpu detect/frames.ppm /dev/null detect/expected.f32)
    kernelbind_add_device_test(sample.detect PLATFORMS all
      COMMAND detect --scale-on fpga detect/frames.ppm /dev/null detect/expected.f32)
  endif()
endif()

# These need an FPGA's compiler or driver in order to build, so here they use the tests' emulator.
function(add_fpga_samples)
  kernelbind_build_on_platform(intel-fpga sample.sobel sample.pipeline sample.listen
                               sample.edges.binary)
  if(platform_is_installed)
    add_subdirectory(listen)
    add_subdirectory(pipeline)
    add_subdirectory(sobel)
    kernelbind_add_device_test(sample.pipeline PLATFORMS intel-fpga COMMAND pipeline)
    kernelbind_add_device_test(sample.sobel PLATFORMS intel-fpga
      COMMAND sobel "${CMAKE_CURRENT_SOURCE_DIR}/sobel/shapes.pgm" edges.pgm)
    if(TARGET edges)
      add_executable(edges_binary edges/main.cpp)
      add_sycl_to_target(TARGET edges_binary TARGETS device:fpga NO_SOURCE)
      kernelbind_add_device_test(sample.edges.binary PLATFORMS intel-fpga
        COMMAND edges_binary "${CMAKE_CURRENT_SOURCE_DIR}/sobel/shapes.pgm" /dev/null)
    endif()
    if(TARGET listen)
      kernelbind_add_device_test(sample.listen PLATFORMS intel-fpga
        COMMAND "${KERNELBIND_ONNX_PYTHON}" "${PROJECT_SOURCE_DIR}/tests/samples/listen.py"
                $<TARGET_FILE:listen> listen)
    endif()
  endif()
endfunction()
if(KERNELBIND_BUILD_TESTS)
  add_fpga_samples()
endif()
