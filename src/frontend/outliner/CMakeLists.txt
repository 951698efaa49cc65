# The outliner links the shared libraries: beside a parse of C++, loading them costs little.
find_library(shared_clang NO_DEFAULT_PATH NO_CACHE PATHS "${LLVM_LIBRARY_DIR}"
  NAMES clang-cpp "libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}"
        "libclang-cpp.so.${LLVM_VERSION_MAJOR}")
if(NOT shared_clang OR NOT TARGET LLVM)
  message(STATUS "kernelbind: the outliner of SYCL is left out, as the shared libraries of LLVM "
                 "and Clang (libclang-cpp${LLVM_VERSION_MAJOR}) were not found")
  return()
endif()

add_executable(kernelbind_outliner
  parse/captures.cpp parse/declarations.cpp parse/flags.cpp parse/unit.cpp
  identity/layouts.cpp identity/names.cpp identity/patterns.cpp
  rewrite/context.cpp rewrite/copies.cpp rewrite/edits.cpp rewrite/sites.cpp rewrite/tags.cpp
  device/codegen.cpp device/entry.cpp device/members.cpp
  outline_kernels.cpp print_opencl.cpp main.cpp)
set_target_properties(kernelbind_outliner PROPERTIES
  OUTPUT_NAME sycl-outliner
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/kernelbind"
  INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(kernelbind_outliner PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_include_directories(kernelbind_outliner SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(kernelbind_outliner PRIVATE kernelbind_printer "${shared_clang}" LLVM fmt::fmt)
get_filename_component(resources "${KERNELBIND_CLANG_HEADERS}/.." ABSOLUTE)
target_compile_definitions(kernelbind_outliner PRIVATE
  KERNELBIND_VERSION="${PROJECT_VERSION}"
  KERNELBIND_HOST_TRIPLE="${LLVM_HOST_TRIPLE}"
  KERNELBIND_CLANG_PROGRAM="${LLVM_TOOLS_BINARY_DIR}/clang++"
  KERNELBIND_CLANG_RESOURCES="${resources}"
  KERNELBIND_CLANG_HEADERS_PACKAGE="libclang-common-${LLVM_VERSION_MAJOR}-dev")
# It spends its time in Clang's libraries, so optimising it would only make it slower to compile.
target_compile_options(kernelbind_outliner PRIVATE -O0 -Wno-nonnull
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
if(KERNELBIND_INSTALL)
  kernelbind_install_in_package(sycl)
  install(TARGETS kernelbind_outliner DESTINATION "${CMAKE_INSTALL_LIBDIR}/kernelbind")
endif()
