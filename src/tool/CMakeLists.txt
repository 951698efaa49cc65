add_executable(kernelbind
  commands/builtins.cpp commands/devices.cpp commands/pipeline.cpp
  options/completion.cpp options/help.cpp options/option_table.cpp options/options.cpp
  options/specialising.cpp
  main.cpp)
add_executable(kernelbind::generator ALIAS kernelbind)
set_target_properties(kernelbind PROPERTIES EXPORT_NAME generator)
target_link_libraries(kernelbind PRIVATE kernelbind_driver kernelbind_builtins_objects)

include("${PROJECT_SOURCE_DIR}/cmake/CommandManual.cmake")
if(KERNELBIND_WITH_METACL)
  add_subdirectory(metacl)
endif()

# It only reads the command line and prints, and compiles much sooner at -O1.
target_compile_options(kernelbind PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
