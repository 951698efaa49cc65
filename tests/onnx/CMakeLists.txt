if(NOT TARGET kernelbind_onnx)
  add_test(NAME onnx COMMAND "${CMAKE_COMMAND}" -E echo
           "SKIPPED: the tests of ONNX models, as this build has no ONNX")
  set_tests_properties(onnx PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  return()
endif()

# Debian's packages serve its own Python, which need not be the first on PATH.
find_program(KERNELBIND_ONNX_PYTHON python3 HINTS /usr/bin REQUIRED
             DOC "A Python that has the packages onnx and numpy")
set(python "${KERNELBIND_ONNX_PYTHON}" -B)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

add_custom_command(OUTPUT net.onnx COMMAND ${python} "${here}/make_net.py" net.onnx
                   DEPENDS make_net.py graphs.py VERBATIM)
kernelbind_add_test(network ON_DEVICES SOURCES network_test.cpp tables_test.cpp from_c.c)
add_opencl_wrappers(test_network MODULE parts SOURCES steps.cl BUILTINS test.weigh
                    REGISTRIES registry)
add_opencl_wrappers(test_network SOURCES net.onnx DIMENSIONS batch=2 PRECISION f32)
add_opencl_wrappers(test_network MODULE small SOURCES paint.cl net.onnx
                    DIMENSIONS batch=2 MEMORY_BUDGET 480200)
if(TARGET kernelbind::tasks)
  target_compile_definitions(test_network PRIVATE HAS_TASKS)
  target_link_libraries(test_network PRIVATE kernelbind::tasks)
endif()

set(with_tool "${CMAKE_COMMAND}" -E env ONNX_TEST_KERNELBIND=$<TARGET_FILE:kernelbind>)
add_test(NAME onnx.refusals COMMAND ${with_tool} ${python} "${here}/test_refusals.py")
kernelbind_add_device_test(onnx.plans PLATFORMS pocl COMMAND ${with_tool}
  ONNX_TEST_ONEDNN=$<TARGET_EXISTS:kernelbind_onednn> ${python} "${here}/test_plans.py")
kernelbind_add_device_test(onnx.fusion PLATFORMS intel-cpu COMMAND ${with_tool} ${python}
                           "${here}/test_fusion.py")
kernelbind_add_device_test(onnx.kernels PLATFORMS intel-cpu COMMAND ${with_tool} ${python}
                           "${here}/test_kernels.py")
kernelbind_add_device_test(onnx.quantized PLATFORMS intel-cpu COMMAND ${with_tool} ${python}
                           "${here}/test_quantized.py")
kernelbind_add_device_test(onnx.audio PLATFORMS intel-fpga COMMAND ${with_tool}
                           ONNX_TEST_PLAN=planar ${python} "${here}/test_quantized.py" Audio)
kernelbind_add_device_test(onnx.memory PLATFORMS oclgrind COMMAND ${with_tool} ${python}
                           "${here}/test_kernels.py" Indices Teams Halves)
if(KERNELBIND_INSTALL)
  kernelbind_add_device_test(onnx.modules PLATFORMS pocl COMMAND ${with_tool}
    "ONNX_TEST_PREFIX=${PROJECT_BINARY_DIR}/tests/projects/prefix" "CC=${CMAKE_C_COMPILER}"
    "CXX=${CMAKE_CXX_COMPILER}" ONNX_TEST_ONEDNN=$<TARGET_EXISTS:kernelbind_onednn>
    ${python} "${here}/test_modules.py")
  set_tests_properties(onnx.modules.pocl PROPERTIES FIXTURES_REQUIRED installed)
endif()

function(add_random_test platform first_seed count)
  kernelbind_add_device_test(onnx.random PLATFORMS ${platform} COMMAND
    "${here}/../support/with-peers" "${here}/against_onnxruntime.py" $<TARGET_FILE:kernelbind>
    failures ${first_seed} ${count} --one-plan)
endfunction()
add_random_test(oclgrind 1000 15)
add_random_test(pocl 0 3)

set(KERNELBIND_ONNX_CASES "${PROJECT_SOURCE_DIR}/../shared/onnx-tests" CACHE PATH
    "134 of ONNX 1.14's operator tests, which must all pass but one that is out of date")
set(KERNELBIND_ONNX_TEST_DATA /usr/share/libonnx-testdata/data CACHE PATH
    "The test data of ONNX 1.12 or later")
function(add_conformance_test name platform folder least_passes)
  kernelbind_add_device_test(onnx.${name} PLATFORMS ${platform} COMMAND
    ${python} "${here}/conformance.py" $<TARGET_FILE:kernelbind> "${folder}" ${least_passes})
endfunction()
# Oclgrind builds a small kernel in half the time that a driver takes, and checks its accesses.
add_conformance_test(cases oclgrind "${KERNELBIND_ONNX_CASES}" 133)
add_conformance_test(node oclgrind "${KERNELBIND_ONNX_TEST_DATA}/node" 697)
add_conformance_test(opset6 intel-cpu "${KERNELBIND_ONNX_TEST_DATA}/pytorch-converted" 75)
