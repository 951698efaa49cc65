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
add_project_test(samples samples.sh "${PROJECT_SOURCE_DIR}/samples")
add_project_test(readme readme.sh "${PROJECT_SOURCE_DIR}/README.md")
add_project_test(darktable darktable/check.sh "${KERNELBIND_TEST_CLANG}"
                 "${CMAKE_CURRENT_BINARY_DIR}/darktable")
