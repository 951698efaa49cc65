# What docs/compatibility.md promises. A release's folder in golden/ is never changed.
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(release "${here}/golden/0.1")

# promises_program(<name> <source> <platform> MODULES <module>... [LIBRARIES ...])
#
# Builds a user's program twice: with the code that its release generated, and with today's.
function(promises_program name source platform)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "MODULES;LIBRARIES")
  foreach(age frozen fresh)
    set(program promises_${name}_${age})
    add_executable(${program} "${release}/programs/${source}")
    set_target_properties(${program} PROPERTIES CXX_STANDARD 17 UNITY_BUILD OFF)
    target_compile_options(${program} PRIVATE -O0)
    list(TRANSFORM arg_MODULES REPLACE ".+" "promises_\\0_${age}" OUTPUT_VARIABLE modules)
    target_link_libraries(${program} PRIVATE ${modules} ${arg_LIBRARIES})
    kernelbind_add_device_test(promises.${name}_${age} PLATFORMS ${platform} COMMAND ${program})
  endforeach()
endfunction()

# promises_module(<name> <library> <argument of add_opencl_wrappers>...)
function(promises_module name library)
  add_library(promises_${name}_frozen STATIC "${release}/generated/${name}.kb.c")
  target_include_directories(promises_${name}_frozen PUBLIC "${release}/generated")
  target_link_libraries(promises_${name}_frozen PUBLIC ${library})
  add_library(promises_${name}_fresh STATIC)
  add_opencl_wrappers(promises_${name}_fresh MODULE ${name} ${ARGN})
endfunction()

set(kernels "${release}/programs")
promises_module(world kernelbind::runtime SOURCES "${kernels}/world.cl" DEFINES SPEED=2)
promises_module(pictures kernelbind::runtime SOURCES "${kernels}/pictures.cl" NAMESPACE gpu)
promises_module(generic kernelbind::runtime SOURCES "${kernels}/generic.cl"
                VARIANTS f32:T=float i32:T=int)
promises_module(sealed kernelbind::runtime SOURCES "${kernels}/generic.cl" DEFINES T=int
                BINARIES "${release}/formats/generic.spirv.kbin" NO_SOURCE)
promises_module(ops kernelbind::builtins REGISTRIES "${kernels}/registry"
                BUILTINS acme.scale.i32 pocl.arith.add.i32)

promises_program(c in_c.c pocl MODULES world generic)
promises_program(cpp in_cpp.cpp pocl MODULES world generic pictures)
promises_program(builtin builtin.c pocl MODULES ops)
promises_program(binary binary.c intel-cpu MODULES sealed)
if(TARGET kernelbind_onnx)
  promises_module(ramp kernelbind::builtins SOURCES "${kernels}/ramp.onnx" DIMENSIONS batch=1
                  MEMORY_BUDGET 52)
  promises_program(network network.c pocl MODULES ramp)
endif()

# The cache's reader is not exported.
kernelbind_add_test(promises PLATFORMS pocl
  SOURCES files_test.cpp tables_test.cpp "${PROJECT_SOURCE_DIR}/runtime/core/cache/folder.cpp"
  LIBRARIES promises_world_frozen promises_ops_frozen kernelbind_formats kernelbind_os)
target_compile_definitions(test_promises PRIVATE FORMATS="${release}/formats")

if(TARGET kernelbind::tasks)
  promises_program(tasks tasks.cpp pocl MODULES world LIBRARIES kernelbind::tasks)
  target_sources(test_promises PRIVATE tuning_test.cpp)
  target_link_libraries(test_promises PRIVATE kernelbind::tasks)
endif()

add_executable(promises_class_layouts class_layouts.cpp)
target_compile_options(promises_class_layouts PRIVATE -O0)
target_link_libraries(promises_class_layouts PRIVATE kernelbind::runtime)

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

# The manual's tests already read the public names.
set(python "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/docs"
  "PROMISES_NM=${CMAKE_NM}" "PROMISES_LIBRARIES=${libraries}"
  "PROMISES_CLASS_LAYOUTS=$<TARGET_FILE:promises_class_layouts>" ${docs_python})
add_test(NAME promises.names COMMAND ${python} "${here}/test_lists.py")
kernelbind_add_device_test(promises.command PLATFORMS pocl
                           COMMAND ${python} "${here}/test_command.py")
