find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(core)
add_subdirectory(tasks)
add_subdirectory(metacl)
add_subdirectory(mpi)
add_subdirectory(builtins)
