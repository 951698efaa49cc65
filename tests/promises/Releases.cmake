# The tests of each release in golden/. Its folder has programs/, generated/ and formats/. The file
# VERSION.cmake beside the folder lists them with these functions, and may use ${programs} and
# ${formats}.

# promises_module(<name> <library> <argument of add_opencl_wrappers>...)
function(promises_module name library)
  set(stem promises_${version}_${name})
  add_library(${stem}_frozen STATIC "${generated}/${name}.kb.c")
  target_include_directories(${stem}_frozen PUBLIC "${generated}")
  target_link_libraries(${stem}_frozen PUBLIC ${library})
  add_library(${stem}_fresh STATIC)
  add_opencl_wrappers(${stem}_fresh ${ARGN} MODULE ${name})
  foreach(age frozen fresh)
    target_compile_options(${stem}_${age} PRIVATE -O0)
  endforeach()
endfunction()

# promises_program(<source> <platform> [SYCL] [MODULES <module>...] [LIBRARIES <library>...])
#
# Builds a user's program twice: with the code that its release generated, and with today's.
function(promises_program source platform)
  cmake_parse_arguments(PARSE_ARGV 2 arg SYCL "" "MODULES;LIBRARIES")
  cmake_path(GET source STEM name)
  foreach(age frozen fresh)
    set(program promises_${version}_${source}_${age})
    if(arg_SYCL AND age STREQUAL "frozen")
      add_executable(${program} "${generated}/${name}.sycl.cpp" "${generated}/${name}.kernels.cpp")
      target_link_libraries(${program} PRIVATE kernelbind::sycl)
    else()
      add_executable(${program} "${programs}/${source}")
      if(arg_SYCL)
        add_sycl_to_target(TARGET ${program})
      endif()
    endif()
    set_target_properties(${program} PROPERTIES CXX_STANDARD 17 UNITY_BUILD OFF)
    target_compile_options(${program} PRIVATE -O0)
    list(TRANSFORM arg_MODULES REPLACE ".+" "promises_${version}_\\0_${age}" OUTPUT_VARIABLE modules)
    target_link_libraries(${program} PRIVATE ${modules} ${arg_LIBRARIES})
    kernelbind_add_device_test(promises.${version}.${name}_${age} PLATFORMS ${platform}
                               COMMAND ${program})
  endforeach()
endfunction()

# promises_json(<sample in formats/> keys|values <argument of kernelbind>...)
#
# What the command prints in programs/ must have the sample's keys, or its values too.
function(promises_json sample what)
  cmake_path(GET sample STEM name)
  kernelbind_add_device_test(promises.${version}.${name}_json PLATFORMS pocl COMMAND
    ${promises_python} "${CMAKE_CURRENT_SOURCE_DIR}/check_json.py" "${formats}/${sample}" ${what}
    ${ARGN})
endfunction()

file(GLOB releases CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/golden/*/programs")
foreach(programs IN LISTS releases)
  cmake_path(GET programs PARENT_PATH release)
  cmake_path(GET release FILENAME version)
  set(generated "${release}/generated")
  set(formats "${release}/formats")
  include("${release}.cmake")
endforeach()
