# The manual's code, names and links, and the tutorial. test_code.py says what a new block needs.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_program(KERNELBIND_TEST_CLANG NAMES clang-${KERNELBIND_LLVM_VERSION} clang REQUIRED)

set(absent "")
set(headers_of kernelbind::runtime)
foreach(layer metacl mpi onnx)
  if(NOT TARGET kernelbind_${layer})
    string(APPEND absent " ${layer}")
    add_test(NAME docs.${layer} COMMAND "${CMAKE_COMMAND}" -E echo
             "SKIPPED: the code of docs/${layer}.md, as this build has no ${layer}")
    set_tests_properties(docs.${layer} PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  endif()
endforeach()
if(TARGET kernelbind::mpi)
  set(headers_of kernelbind::mpi)
endif()
set(folders "$<TARGET_PROPERTY:${headers_of},INTERFACE_INCLUDE_DIRECTORIES>")

set(python "${CMAKE_COMMAND}" -E env
  "DOCS_ABSENT=${absent}" "DOCS_BUILD=${PROJECT_BINARY_DIR}"
  "DOCS_CC=${CMAKE_C_COMPILER}" "DOCS_CXX=${CMAKE_CXX_COMPILER}"
  "DOCS_CLANG=${KERNELBIND_TEST_CLANG}"
  "DOCS_FLAGS=-DOMPI_SKIP_MPICXX|-DMPICH_SKIP_MPICXX|-idirafter$<JOIN:${folders},|-idirafter>"
  "${Python3_EXECUTABLE}" -B)
set(docs_python "${python}" PARENT_SCOPE) # tests/promises reads the names too.
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

add_test(NAME docs.names COMMAND ${python} "${here}/test_names.py")
kernelbind_add_device_test(docs.code PLATFORMS pocl COMMAND ${python} "${here}/test_code.py")
if(KERNELBIND_INSTALL)
  kernelbind_add_device_test(docs.tutorial PLATFORMS pocl
                             COMMAND ${python} "${here}/test_tutorial.py")
endif()
