# Settings for kernelbind's own code. They are scoped to its folders, so a project that takes it in
# with add_subdirectory is not affected.

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON) # It is several times faster from clean.
endif()
# In a unity build all of a target's files meet, so a clash of names cannot hide between batches.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The build tree has the shape of an installed one.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  add_compile_options(-Wno-restrict) # It misfires inside std::string's operator+.
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(-Wno-deprecated-declarations) # It misfires inside libstdc++ 12's stable_sort.
endif()
if(MINGW)
  add_compile_options(-Wa,-mbig-obj) # A unity build has more sections than a plain object can.
endif()
if(KERNELBIND_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
