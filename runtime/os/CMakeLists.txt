kernelbind_add_private_library(kernelbind_os
  file_posix.cpp
  library_posix.cpp
  process_posix.cpp
  thread_posix.cpp)
target_link_libraries(kernelbind_os PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Its time goes to the system, and it compiles sooner so.
target_compile_options(kernelbind_os PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
