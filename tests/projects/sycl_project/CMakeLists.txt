cmake_minimum_required(VERSION 3.5)
project(sycl_project LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -Wall -Wextra -Werror -funsigned-char")
find_package(kernelbind REQUIRED COMPONENTS sycl)

add_library(parts SHARED scale/part.cpp shift/part.cpp)
set(arg_BINARIES absent.kbin) # As a function of the user's own may have.
add_sycl_to_target(TARGET parts PRIVATE SOURCES scale/part.cpp shift/part.cpp CHECKED
                   OPTIONS_FOR cpu=-cl-mad-enable)
get_target_property(passed_on parts INTERFACE_LINK_LIBRARIES)
if(passed_on)
  message(FATAL_ERROR "PRIVATE passed on ${passed_on}")
endif()
# What is set after the call counts too.
target_include_directories(parts PRIVATE include)
target_compile_definitions(parts PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:FIRST=(20 + 1)>")
set_source_files_properties(shift/part.cpp PROPERTIES COMPILE_DEFINITIONS "STEP=std::max(1, 2)")

add_executable(app main.cpp)
target_link_libraries(app parts)
add_sycl_to_target(TARGET app SOURCES main.cpp)
