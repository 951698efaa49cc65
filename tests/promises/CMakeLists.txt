# What docs/compatibility.md promises. A release's folder in golden/ is never changed.
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
# The manual's tests already read the public names.
set(promises_python "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/docs"
  ${docs_python})

include(Releases.cmake)

# The cache's reader is not exported.
kernelbind_add_test(promises PLATFORMS pocl
  SOURCES files_test.cpp tables_test.cpp "${PROJECT_SOURCE_DIR}/runtime/core/cache/folder.cpp"
  LIBRARIES promises_0.1_world_frozen promises_0.1_ops_frozen kernelbind_formats kernelbind_os)
target_compile_definitions(test_promises PRIVATE GOLDEN="${here}/golden")
if(TARGET kernelbind::tasks)
  target_sources(test_promises PRIVATE tuning_test.cpp)
  target_link_libraries(test_promises PRIVATE kernelbind::tasks)
endif()

foreach(kind class sycl)
  add_executable(promises_${kind}_layouts ${kind}_layouts.cpp)
  target_compile_options(promises_${kind}_layouts PRIVATE -O0)
  target_link_libraries(promises_${kind}_layouts PRIVATE kernelbind::runtime)
endforeach()
target_compile_options(promises_sycl_layouts PRIVATE -fno-access-control)

# Appends the file of each shared library of a folder and its subfolders to `libraries`.
function(promises_find_libraries folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
      list(APPEND libraries "$<TARGET_FILE:${target}>")
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    promises_find_libraries("${subfolder}")
  endforeach()
  set(libraries ${libraries} PARENT_SCOPE)
endfunction()
set(libraries "")
promises_find_libraries("${PROJECT_SOURCE_DIR}/runtime")
if(TARGET kernelbind::openvx)
  promises_find_libraries("${PROJECT_SOURCE_DIR}/runtime/openvx")
endif()
list(JOIN libraries "|" libraries)

add_test(NAME promises.names COMMAND "${CMAKE_COMMAND}" -E env
  "PROMISES_NM=${CMAKE_NM}" "PROMISES_LIBRARIES=${libraries}"
  "PROMISES_CLASS_LAYOUTS=$<TARGET_FILE:promises_class_layouts>"
  "PROMISES_SYCL_LAYOUTS=$<TARGET_FILE:promises_sycl_layouts>"
  ${promises_python} "${here}/test_lists.py")
kernelbind_add_device_test(promises.command PLATFORMS pocl
                           COMMAND ${promises_python} "${here}/test_command.py")
