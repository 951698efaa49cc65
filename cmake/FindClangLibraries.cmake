# Finds LLVM and Clang, and defines:
#   kernelbind_llvm            LLVM Support
#   kernelbind_clang           LibTooling and ASTMatchers
#   KERNELBIND_CLANG_HEADERS   the folder of Clang's own headers, such as opencl-c-base.h
# Both targets are static where the archives exist: loading the shared libraries takes longer than
# parsing a typical kernel file.

set(KERNELBIND_LLVM_VERSION "" CACHE STRING
    "The major version of LLVM and Clang to build with. Empty: 19, or else the newest installed")
option(KERNELBIND_STATIC_CLANG "Link LLVM and Clang statically where their archives exist" ON)

# Debian and Ubuntu keep each version in a folder of its own.
set(versions 19 22 21 20 18 17 16)
if(KERNELBIND_LLVM_VERSION)
  if(NOT KERNELBIND_LLVM_VERSION MATCHES "^[0-9]+$" OR KERNELBIND_LLVM_VERSION LESS 16)
    message(FATAL_ERROR "KERNELBIND_LLVM_VERSION takes a major version from 16 on, "
                        "not '${KERNELBIND_LLVM_VERSION}'")
  endif()
  set(versions ${KERNELBIND_LLVM_VERSION})
endif()
list(TRANSFORM versions PREPEND /usr/lib/llvm- OUTPUT_VARIABLE folders)
find_path(llvm_with_clang include/clang/Tooling/Tooling.h PATHS ${folders} NO_DEFAULT_PATH NO_CACHE)
find_package(LLVM QUIET CONFIG HINTS "${llvm_with_clang}" ${folders})

if(NOT LLVM_FOUND OR LLVM_VERSION_MAJOR LESS 16 OR
   (KERNELBIND_LLVM_VERSION AND NOT LLVM_VERSION_MAJOR EQUAL KERNELBIND_LLVM_VERSION))
  set(found "none was found")
  if(LLVM_FOUND)
    set(found "${LLVM_DIR} has ${LLVM_PACKAGE_VERSION}")
  endif()
  set(wanted "${KERNELBIND_LLVM_VERSION}")
  if(NOT wanted)
    set(wanted "16 or later")
  endif()
  list(GET versions 0 best)
  unset(LLVM_DIR CACHE) # The next run searches again.
  message(FATAL_ERROR
    "kernelbind's generator needs LLVM ${wanted}, but ${found}. Install llvm-${best}-dev and "
    "libclang-${best}-dev, or set LLVM_DIR, and configure again. The runtime builds alone with "
    "-DKERNELBIND_BUILD_GENERATOR=OFF.")
elseif(NOT LLVM_VERSION_MAJOR IN_LIST versions)
  message(WARNING "kernelbind has not been tested with LLVM ${LLVM_VERSION_MAJOR}")
endif()
message(STATUS "kernelbind: LLVM is ${LLVM_PACKAGE_VERSION}, in ${LLVM_INSTALL_PREFIX}")

# Clang's own package is not used: it fails unless every Clang tool is installed, and its archives
# bring in the shared LLVM.
find_path(KERNELBIND_CLANG_HEADERS opencl-c-base.h NO_DEFAULT_PATH NO_CACHE
  PATHS "${LLVM_LIBRARY_DIR}/clang" "${LLVM_INSTALL_PREFIX}/lib/clang"
  PATH_SUFFIXES "${LLVM_VERSION_MAJOR}/include")
find_path(KERNELBIND_CLANG_INCLUDE_DIR clang/Tooling/Tooling.h NO_DEFAULT_PATH NO_CACHE
  PATHS ${LLVM_INCLUDE_DIRS})
if(NOT KERNELBIND_CLANG_HEADERS OR NOT KERNELBIND_CLANG_INCLUDE_DIR)
  message(FATAL_ERROR "LLVM ${LLVM_VERSION_MAJOR} was found without Clang's headers. On Debian and "
                      "Ubuntu, install libclang-${LLVM_VERSION_MAJOR}-dev.")
endif()

add_library(kernelbind_llvm INTERFACE)
add_library(kernelbind_clang INTERFACE)
target_include_directories(kernelbind_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(kernelbind_clang INTERFACE -fno-rtti)
endif()

if(KERNELBIND_STATIC_CLANG AND EXISTS "${LLVM_LIBRARY_DIR}/libclangTooling.a"
   AND EXISTS "${LLVM_LIBRARY_DIR}/libLLVMSupport.a")
  # Each comes before those that it needs. Not every version has them all.
  foreach(name Tooling Frontend Driver Options Parse Serialization Sema APINotes
               AnalysisLifetimeSafety Analysis Edit ASTMatchers AST Lex Basic Support)
    if(EXISTS "${LLVM_LIBRARY_DIR}/libclang${name}.a")
      target_link_libraries(kernelbind_clang INTERFACE "${LLVM_LIBRARY_DIR}/libclang${name}.a")
    endif()
  endforeach()
  foreach(name WindowsDriver Option FrontendOpenMP FrontendHLSL FrontendDriver Plugins ProfileData
               TargetParser)
    if(TARGET LLVM${name})
      target_link_libraries(kernelbind_clang INTERFACE LLVM${name})
    endif()
  endforeach()
  target_link_libraries(kernelbind_llvm INTERFACE LLVMSupport)
else()
  find_library(KERNELBIND_CLANG_LIBRARY REQUIRED NO_DEFAULT_PATH NO_CACHE PATHS "${LLVM_LIBRARY_DIR}"
    NAMES clang-cpp "libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}"
          "libclang-cpp.so.${LLVM_VERSION_MAJOR}")
  target_link_libraries(kernelbind_clang INTERFACE "${KERNELBIND_CLANG_LIBRARY}")
  target_link_libraries(kernelbind_llvm INTERFACE LLVM)
endif()
target_link_libraries(kernelbind_clang INTERFACE kernelbind_llvm)

# A program starts sooner with less code to map, no relocations and no unused shared libraries.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld KERNELBIND_HAS_LLD)
check_linker_flag(CXX "-no-pie;LINKER:--gc-sections,--as-needed" KERNELBIND_HAS_GC_SECTIONS)
if(KERNELBIND_HAS_LLD AND NOT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
  target_link_options(kernelbind_clang INTERFACE -fuse-ld=lld)
endif()
if(KERNELBIND_HAS_GC_SECTIONS)
  target_link_options(kernelbind_clang INTERFACE -no-pie LINKER:--gc-sections,--as-needed)
endif()
