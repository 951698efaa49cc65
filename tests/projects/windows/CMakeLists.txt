# What a project for Windows does its own way.
cmake_minimum_required(VERSION 3.21)
project(windows LANGUAGES C)

find_package(kernelbind REQUIRED)

# Each has a binary that is too large for a literal, and no source to fall back on.
add_executable(embedded main.c)
add_opencl_wrappers(embedded SOURCES table.cl TARGETS device:cpu NO_SOURCE)
add_custom_command(TARGET embedded POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different $<TARGET_RUNTIME_DLLS:embedded>
          $<TARGET_FILE_DIR:embedded>
  COMMAND_EXPAND_LISTS)

add_executable(as_text main.c)
add_opencl_wrappers(as_text STATIC_RUNTIME SOURCES table.cl TARGETS device:cpu NO_SOURCE
                    OPTIONS --embed-as-text)
target_link_options(as_text PRIVATE -static)
