# Users' projects, built outside the checkout against an installed kernelbind that has been moved.
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

add_test(NAME projects.install COMMAND "${here}/install.sh" "${PROJECT_BINARY_DIR}" "${prefix}")
set_tests_properties(projects.install PROPERTIES FIXTURES_SETUP installed)

function(add_project_test name script)
  kernelbind_add_device_test(projects.${name} PLATFORMS pocl
                             COMMAND "${here}/${script}" "${prefix}" ${ARGN})
  set_tests_properties(projects.${name}.pocl PROPERTIES FIXTURES_REQUIRED installed)
endfunction()

add_project_test(c_ninja rebuild.sh c_project Ninja)
add_project_test(c_make rebuild.sh c_project "Unix Makefiles")
add_project_test(cpp_ninja rebuild.sh cpp_project Ninja)
add_project_test(cpp_make rebuild.sh cpp_project "Unix Makefiles")
add_project_test(pkg_config rebuild.sh make_project Makefile)
add_project_test(meson rebuild.sh make_project Meson)
if(TARGET kernelbind::sycl AND TARGET kernelbind_outliner)
  add_project_test(sycl_ninja sycl_project/check.sh Ninja)
  add_project_test(sycl_make sycl_project/check.sh "Unix Makefiles")
  add_project_test(sycl_pkg_config sycl_project/check.sh Makefile)
endif()
add_project_test(two_libraries two_libraries/check.sh)
string(REGEX MATCH "-O[23s]" optimised "${CMAKE_CXX_FLAGS_RELEASE}")
add_project_test(static_runtime static_runtime/check.sh "${KERNELBIND_TEST_CLANG}"
                 "$<AND:$<CONFIG:Release>,$<BOOL:${optimised}>>")
add_project_test(other_headers other_headers.sh "${KERNELBIND_TEST_CLANG}")
add_project_test(samples samples.sh "${PROJECT_SOURCE_DIR}/samples")
if(TARGET kernelbind_onnx)
  kernelbind_add_device_test(projects.classify PLATFORMS pocl
    COMMAND "${here}/../support/with-peers" "${here}/../samples/classify.py" "${prefix}"
            "${PROJECT_SOURCE_DIR}/samples/classify")
  set_tests_properties(projects.classify.pocl PROPERTIES FIXTURES_REQUIRED installed)
endif()
add_project_test(readme readme.sh "${PROJECT_SOURCE_DIR}/README.md")
add_project_test(darktable darktable/check.sh "${KERNELBIND_TEST_CLANG}"
                 "${CMAKE_CURRENT_BINARY_DIR}/darktable")

kernelbind_list_components(built)
add_project_test(components components.sh "${PROJECT_SOURCE_DIR}" ${built})

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME projects.manual COMMAND Python3::Interpreter -B "${here}/test_manual.py" "${prefix}")
add_test(NAME projects.editors
         COMMAND Python3::Interpreter -B "${here}/test_editors.py" "${prefix}")
set_tests_properties(projects.manual projects.editors PROPERTIES FIXTURES_REQUIRED installed)

# ./dev packages tries the other ways, which need root or a whole build.
set(ways without_llvm)
if(PROJECT_IS_TOP_LEVEL)
  list(APPEND ways tarball)
  if(EXISTS /etc/debian_version)
    list(APPEND ways deb_unpacked)
  endif()
endif()
foreach(way IN LISTS ways)
  kernelbind_add_device_test(projects.${way} PLATFORMS pocl
                             COMMAND "${here}/ways.sh" "${PROJECT_BINARY_DIR}" ${way})
endforeach()
