set(home "${PROJECT_BINARY_DIR}/lib/kernelbind/metacl")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

add_test(NAME metacl.command COMMAND "${here}/command.sh" "${home}")
kernelbind_add_device_test(metacl.programs PLATFORMS pocl intel-fpga intel-board
                           COMMAND "${here}/programs.sh" "${home}")
if(KERNELBIND_INSTALL)
  kernelbind_add_device_test(metacl.installed PLATFORMS pocl
    COMMAND "${here}/installed.sh" "${PROJECT_BINARY_DIR}" "${CMAKE_COMMAND}"
            "${CMAKE_INSTALL_LIBDIR}")
endif()
