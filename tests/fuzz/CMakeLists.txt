# libFuzzer targets for kernelbind's own handling of text. This is a project of its own, outside CI:
#
#   CXX=clang++-19 cmake -S tests/fuzz -B build/fuzz -G Ninja && ninja -C build/fuzz
#   build/fuzz/fuzz_flatten -dict=tests/fuzz/words.dict -max_total_time=60
cmake_minimum_required(VERSION 3.21)
project(kernelbind_fuzz LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined
                    -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

find_package(fmt REQUIRED)
include(../../cmake/FindClangLibraries.cmake)
include(../../cmake/EmbedFiles.cmake)

# The text stages need only these parts of the rest.
set(src "${PROJECT_SOURCE_DIR}/../../src")
add_library(kernelbind_ir INTERFACE)
add_library(kernelbind_support STATIC
  ${src}/support/decode.cpp ${src}/support/messages.cpp ${src}/support/significant_text.cpp
  ${src}/../runtime/formats/source_text.cpp)
target_include_directories(kernelbind_support PUBLIC ${src} ${src}/../runtime)
target_link_libraries(kernelbind_support PRIVATE kernelbind_llvm fmt::fmt)
add_subdirectory(${src}/frontend frontend EXCLUDE_FROM_ALL)

foreach(name decode flags flatten)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE kernelbind_frontend_text)
endforeach()
