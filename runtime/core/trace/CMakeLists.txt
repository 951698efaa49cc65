target_sources(kernelbind_runtime PRIVATE
  file.cpp json.cpp session.cpp summary.cpp timeline.cpp timing.cpp trace.cpp)
