set(sources exit file library process thread)
if(WIN32)
  list(APPEND sources common glob security)
  list(TRANSFORM sources APPEND _windows.cpp)
else()
  list(TRANSFORM sources APPEND _posix.cpp)
endif()
kernelbind_add_private_library(kernelbind_os ${sources})
target_link_libraries(kernelbind_os PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Its time goes to the system, and it compiles sooner so.
target_compile_options(kernelbind_os PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)

# The generator's part is apart, as it takes over signals at the start of a program.
if(KERNELBIND_BUILD_GENERATOR)
  kernelbind_add_private_library(kernelbind_os_generator command_posix.cpp limits_posix.cpp)
  target_link_libraries(kernelbind_os_generator
    PUBLIC kernelbind_os kernelbind_runtime_support PRIVATE Threads::Threads rt)
endif()
