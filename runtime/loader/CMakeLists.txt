# The static runtime. It is made of the shared one's objects, with each call of clNAME renamed to
# kb_clNAME, which this folder defines.

add_library(kernelbind_loader OBJECT forward.cpp table.cpp)
set_target_properties(kernelbind_loader PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(kernelbind_loader PRIVATE .. ../include)
target_compile_definitions(kernelbind_loader PRIVATE
  CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(kernelbind_loader PRIVATE OpenCL::OpenCL)
target_compile_options(kernelbind_loader PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Os>)

set(parts kernelbind_runtime_cold kernelbind_source kernelbind_formats kernelbind_os
          kernelbind_runtime_support)
file(STRINGS functions.inc renames REGEX "^KB_FUNCTION")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS functions.inc)
list(TRANSFORM renames REPLACE "^KB_FUNCTION\\(([A-Za-z0-9]+),.*" "\\1=kb_\\1")
if(WIN32)
  include(Windows.cmake)
else()
  include(Elf.cmake)
endif()

add_library(kernelbind_runtime_static STATIC ${objects})
add_library(kernelbind::runtime_static ALIAS kernelbind_runtime_static)
add_dependencies(kernelbind_runtime_static kernelbind_runtime kernelbind_loader ${parts})
set_target_properties(kernelbind_runtime_static PROPERTIES
  OUTPUT_NAME kernelbind-static
  EXPORT_NAME runtime_static
  ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
  DEBUG_POSTFIX "" # --exclude-libs names the file.
  LINKER_LANGUAGE CXX)
target_compile_definitions(kernelbind_runtime_static INTERFACE KB_STATIC_RUNTIME)
# GCC would export the standard library's member templates, even for hidden types.
target_compile_options(kernelbind_runtime_static INTERFACE
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fvisibility-inlines-hidden>)
target_include_directories(kernelbind_runtime_static INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_include_directories(kernelbind_runtime_static SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${OpenCL_INCLUDE_DIRS}>")

list(PREPEND link_flags --exclude-libs,libkernelbind-static.a)
list(TRANSFORM link_flags PREPEND "LINKER:" OUTPUT_VARIABLE options)
target_link_options(kernelbind_runtime_static INTERFACE ${options})

set(cxx_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES cxx_libraries)
list(TRANSFORM cxx_libraries REPLACE ".+" "$<$<NOT:$<LINK_LANGUAGE:CXX>>:\\0>" OUTPUT_VARIABLE for_c)
target_link_libraries(kernelbind_runtime_static INTERFACE
  ${for_c} ${CMAKE_DL_LIBS} ${CMAKE_THREAD_LIBS_INIT})

list(TRANSFORM link_flags PREPEND "-Wl,")
set(libraries ${cxx_libraries} ${CMAKE_DL_LIBS})
list(TRANSFORM libraries PREPEND -l)
set(more_cflags -DKB_STATIC_RUNTIME)
string(JOIN " " more_libs ${link_flags} ${libraries} ${CMAKE_THREAD_LIBS_INIT})
kernelbind_install_library(kernelbind_runtime_static "kernelbind's runtime, to hide in a library")
