# Finds LLVM and Clang, and defines:
#   kernelbind_llvm   LLVM Support
#   kernelbind_clang  LibTooling and ASTMatchers
# Both are static where the archives exist: loading the shared libraries takes longer than parsing
# a typical kernel file.

set(KERNELBIND_LLVM_VERSION 19 CACHE STRING "The major version of LLVM and Clang to build with")
find_package(LLVM REQUIRED CONFIG HINTS "/usr/lib/llvm-${KERNELBIND_LLVM_VERSION}")

add_library(kernelbind_llvm INTERFACE)
target_include_directories(kernelbind_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(kernelbind_llvm INTERFACE LLVMSupport)
