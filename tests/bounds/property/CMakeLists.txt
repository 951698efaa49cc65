# KERNELBIND_BOUNDS_LAUNCHES, KERNELBIND_BOUNDS_SEED and KERNELBIND_BOUNDS_TRAPS in the environment
# choose the launches.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

kernelbind_add_device_test(bounds_property PLATFORMS oclgrind
  COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/judge.py"
          $<TARGET_FILE:kernelbind> $<TARGET_FILE:kernelbind::runtime>
          "${CMAKE_C_COMPILER}" "-I${PROJECT_SOURCE_DIR}/runtime/include" "-idirafter${OpenCL_INCLUDE_DIR}")
