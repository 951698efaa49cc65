# MetaCL's names stay in a folder of their own, so that they never replace a real MetaCL's. The
# build tree has the same folder.
set(home "${PROJECT_BINARY_DIR}/lib/kernelbind/metacl")

add_library(kernelbind_metacl SHARED bitstream.cpp current.cpp modules.cpp saved_arguments.cpp)
set_target_properties(kernelbind_metacl PROPERTIES
  OUTPUT_NAME kernelbind-metacl
  SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY "$<1:${home}/lib>"
  INSTALL_RPATH "$ORIGIN/../../.."
  CXX_VISIBILITY_PRESET hidden
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_include_directories(kernelbind_metacl PRIVATE include)
target_link_libraries(kernelbind_metacl PRIVATE
  kernelbind_os kernelbind_runtime_support kernelbind_runtime Threads::Threads)
target_link_options(kernelbind_metacl PRIVATE
  "LINKER:-z,nodelete" "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

# Both libraries are this one, so a linked program never loads a real MetaMorph by mistake.
file(MAKE_DIRECTORY "${home}/lib")
set(links "${home}/lib/libmetamorph.so" "${home}/lib/libmetamorph_opencl.so")
foreach(link IN LISTS links)
  file(CREATE_LINK libkernelbind-metacl.so.0 "${link}" SYMBOLIC)
endforeach()

# Each header stands alone, since a makefile that uses the shim has no include path for it.
file(GLOB runtime_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/runtime/include/kernelbind/*.h")
foreach(name metamorph.h metamorph_opencl.h)
  add_custom_command(
    OUTPUT "${home}/include/${name}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=include/${name}" "-DOUTPUT=${home}/include/${name}"
            "-DINCLUDE=${PROJECT_SOURCE_DIR}/runtime/include" -P Flatten.cmake
    DEPENDS "include/${name}" Flatten.cmake ${runtime_headers}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  list(APPEND headers "${home}/include/${name}")
endforeach()
add_custom_target(kernelbind_metacl_headers ALL DEPENDS ${headers})
add_dependencies(kernelbind_metacl kernelbind_metacl_headers)

if(KERNELBIND_INSTALL)
  set(destination "${CMAKE_INSTALL_LIBDIR}/kernelbind/metacl")
  install(TARGETS kernelbind_metacl LIBRARY DESTINATION "${destination}/lib" NAMELINK_SKIP)
  install(FILES ${links} DESTINATION "${destination}/lib")
  install(FILES ${headers} DESTINATION "${destination}/include")
endif()
