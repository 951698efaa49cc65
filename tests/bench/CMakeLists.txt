# Each subfolder is a benchmark. It prints the device's name, then its figures beside a peer's from
# the same run, and fails only if a result is wrong.

# kernelbind_add_benchmark(<name> COMMAND <program or target> ...)
#
# Says what `./dev bench <name>` runs. It builds the targets of the calling folder first.
function(kernelbind_add_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" COMMAND)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  add_custom_target(run_bench_${name} COMMAND ${arg_COMMAND} COMMENT "Benchmark: ${name}"
                    USES_TERMINAL VERBATIM)
  list(FILTER targets EXCLUDE REGEX "^run_bench_")
  if(targets)
    add_dependencies(run_bench_${name} ${targets})
  endif()
  file(APPEND "${benchmark_list}" "${name}\n")
endfunction()

set(benchmark_list "${PROJECT_BINARY_DIR}/benchmarks.txt")
file(WRITE "${benchmark_list}" "")

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
