add_library(kernelbind_sycl SHARED
  memory/allocation.cpp
  memory/buffer.cpp
  memory/storage.cpp
  memory/usm.cpp
  platform/context.cpp
  platform/device.cpp
  platform/errors.cpp
  platform/info.cpp
  queue/commands.cpp
  queue/event.cpp
  queue/group.cpp
  queue/interop.cpp
  queue/kernels.cpp
  queue/queue.cpp
  queue/transfers.cpp)
add_library(kernelbind::sycl ALIAS kernelbind_sycl)

set_target_properties(kernelbind_sycl PROPERTIES
  OUTPUT_NAME kernelbind-sycl
  EXPORT_NAME sycl
  VERSION ${PROJECT_VERSION}
  SOVERSION 0
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# It specialises templates that the other files only call.
set_source_files_properties(platform/info.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_features(kernelbind_sycl INTERFACE cxx_std_17)
# Only it takes over a signal, so the other libraries do without this part of runtime/os.
kernelbind_add_private_library(kernelbind_os_pages ../os/pages_posix.cpp)
target_link_libraries(kernelbind_sycl PUBLIC kernelbind::runtime
  PRIVATE kernelbind::tasks kernelbind_os_pages kernelbind_runtime_support Threads::Threads)
# Threads and a signal handler run its code.
target_link_options(kernelbind_sycl PRIVATE "LINKER:-z,nodelete" "LINKER:-Bsymbolic-functions"
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

kernelbind_install_in_package(sycl)
set(more_cflags "-I\${includedir}/kernelbind-sycl")
kernelbind_install_library(kernelbind_sycl "SYCL programs on any OpenCL device" kernelbind)
if(KERNELBIND_INSTALL)
  # In a folder of their own, they cannot hide the headers of another SYCL in the same prefix.
  set(folder "${CMAKE_INSTALL_INCLUDEDIR}/kernelbind-sycl")
  install(DIRECTORY ../include/sycl ../include/CL DESTINATION "${folder}")
  target_include_directories(kernelbind_sycl INTERFACE "$<INSTALL_INTERFACE:${folder}>")
endif()
