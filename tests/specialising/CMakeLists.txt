kernelbind_add_test(specialising ON_DEVICES SOURCES specialising_test.cpp)
target_include_directories(test_specialising PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
# The other file uses none of the names, which must be no error and must not bind it.
add_opencl_wrappers(test_specialising SOURCES needy.cl widths.cl
  REQUIRES TILE=2 GAIN=1 EXPORT "N_*")
add_opencl_wrappers(test_specialising SOURCES chosen.cl
  DEFINES FIRST=1 SECOND=1 GONE REQUIRES THIRD=0
  OPTIONS_FOR "=-DFIRST=2 -UGONE '-DTHIRD=(3 + 4)' -cl-mad-enable"
              "no such device=-DSECOND=9 -no-such-flag"
              pocl=-DFIRST=3 OCLGRIND=-DFIRST=4 fpga=-DFIRST=5
  OPTIONS -cl-nv-maxrregcount=32 -O3)
