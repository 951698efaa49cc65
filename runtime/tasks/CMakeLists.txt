add_library(kernelbind_tasks SHARED
  commands/data.cpp
  commands/queue.cpp
  commands/shared_engine.cpp
  graph/costs.cpp
  graph/data.cpp
  graph/device_queues.cpp
  graph/device_worker.cpp
  graph/engine.cpp
  graph/extent.cpp
  graph/graph.cpp
  graph/history.cpp
  graph/host_worker.cpp
  graph/lane.cpp
  graph/order.cpp
  graph/place.cpp
  graph/region.cpp
  graph/request.cpp
  graph/schedule.cpp
  graph/signal.cpp
  graph/tracked.cpp
  tuner/agreement.cpp
  tuner/elements.cpp
  tuner/outputs.cpp
  tuner/record.cpp
  tuner/search.cpp
  tuner/tuner.cpp)
add_library(kernelbind::tasks ALIAS kernelbind_tasks)

set_target_properties(kernelbind_tasks PROPERTIES
  OUTPUT_NAME kernelbind-tasks
  EXPORT_NAME tasks
  VERSION ${PROJECT_VERSION}
  SOVERSION 0
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_compile_features(kernelbind_tasks INTERFACE cxx_std_17)
target_link_libraries(kernelbind_tasks PUBLIC kernelbind::runtime
  PRIVATE kernelbind_os kernelbind_runtime_support Threads::Threads)
# Drivers hold pointers to its callbacks.
target_link_options(kernelbind_tasks PRIVATE
  "LINKER:-z,nodelete" "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

kernelbind_install_library(kernelbind_tasks "A task graph and a tuner for OpenCL kernels" kernelbind)
