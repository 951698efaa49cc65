# Apart from the rest, so that a test can compare its text with what Clang makes of the files.
kernelbind_add_private_library(kernelbind_source
  source/files.cpp source/folders.cpp source/outline.cpp source/splice.cpp)
target_include_directories(kernelbind_source PUBLIC ../include)
target_link_libraries(kernelbind_source PUBLIC kernelbind_formats kernelbind_os OpenCL::OpenCL)
target_compile_options(kernelbind_source PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Os>)

# What runs once for a build, or only for debugging. It is optimised for size, which a library with
# a static runtime carries. A file that nothing else in the runtime calls would be dropped from here.
kernelbind_add_private_library(kernelbind_runtime_cold
  binary/forms.cpp binary/link.cpp binary/load.cpp binary/match.cpp binary/search.cpp
  cache/cache.cpp cache/folder.cpp
  device/banks.cpp memory/on_host.cpp
  launch/debug.cpp launch/uses.cpp
  order/command.cpp order/history.cpp order/probe.cpp order/use.cpp
  program/bitstreams.cpp
  program/build_inputs.cpp program/cached_programs.cpp program/choice.cpp program/device_options.cpp
  program/source_build.cpp program/source_edits.cpp program/workers.cpp
  trace/file.cpp trace/summary.cpp)
target_link_libraries(kernelbind_runtime_cold PUBLIC kernelbind_source Threads::Threads)
target_compile_options(kernelbind_runtime_cold PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Os>)

# ../loader makes the static runtime of this library's objects, and lists the libraries that it links.
add_library(kernelbind_runtime SHARED
  bounds/check.cpp bounds/prover.cpp bounds/search.cpp
  checked/pending.cpp checked/report.cpp checked/report_pool.cpp checked/svm_sizes.cpp
  launch/checked.cpp
  device/context.cpp device/device.cpp device/events.cpp device/exit.cpp device/fork.cpp
  device/last_error.cpp device/tenancy.cpp device/watch.cpp
  launch/arguments.cpp launch/bound.cpp launch/bounds_check.cpp
  launch/geometry.cpp launch/launch.cpp
  launch/launcher.cpp launch/local_memory.cpp launch/partners.cpp launch/residence.cpp
  launch/submit.cpp launch/thread_launchers.cpp launch/together.cpp
  launch/warm_up.cpp
  memory/buffer.cpp memory/copy.cpp memory/fill.cpp memory/image.cpp memory/image_transfer.cpp
  memory/pinned.cpp memory/pipe.cpp memory/rect.cpp memory/region.cpp memory/stage.cpp
  memory/staging.cpp memory/svm.cpp memory/transfer.cpp
  program/build.cpp program/first_program.cpp
  program/literals.cpp program/module.cpp program/option_set.cpp
  program/options.cpp program/shutdown.cpp program/tables.cpp
  trace/json.cpp trace/session.cpp trace/timeline.cpp trace/timing.cpp trace/trace.cpp)
add_library(kernelbind::runtime ALIAS kernelbind_runtime)

set_target_properties(kernelbind_runtime PROPERTIES
  OUTPUT_NAME kernelbind
  EXPORT_NAME runtime
  VERSION ${PROJECT_VERSION}
  SOVERSION 0
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(kernelbind_runtime
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
foreach(target kernelbind_runtime kernelbind_runtime_cold)
  target_compile_definitions(${target} PRIVATE
    CL_TARGET_OPENCL_VERSION=300
    CL_USE_DEPRECATED_OPENCL_1_2_APIS
    KERNELBIND_VERSION="${PROJECT_VERSION}")
endforeach()
# Only the launch path gains from more than -O2, which compiles much sooner.
target_compile_options(kernelbind_runtime PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
# A launch calls the loader once for each argument, and this saves a jump in each call. Its loops
# are too short to repay the padding before them.
if(NOT WIN32)
  set_source_files_properties(launch/launch.cpp launch/launcher.cpp
    PROPERTIES COMPILE_OPTIONS "-fno-plt;-falign-loops=1;$<$<CONFIG:Release>:-O3>")
endif()
target_link_libraries(kernelbind_runtime PUBLIC OpenCL::OpenCL
  PRIVATE kernelbind_runtime_cold kernelbind_formats kernelbind_os kernelbind_runtime_support
          kernelbind_source Threads::Threads)
kernelbind_export_c_interface(kernelbind_runtime)
