# For the samples whose ONNX model a script makes during the build.

# Debian's packages serve its own Python, which need not be the first on PATH.
find_program(KERNELBIND_ONNX_PYTHON python3 HINTS /usr/bin
             DOC "A Python that has the packages onnx and numpy")

# Sets why_no_models to what is missing, or to nothing.
function(check_for_models)
  set(why "")
  if(NOT TARGET kernelbind_onnx_reader AND NOT kernelbind_onnx_FOUND)
    set(why "kernelbind's component onnx is absent")
  else()
    execute_process(COMMAND "${KERNELBIND_ONNX_PYTHON}" -c "import numpy, onnx"
                    RESULT_VARIABLE status ERROR_QUIET)
    if(NOT status EQUAL 0)
      set(why "KERNELBIND_ONNX_PYTHON (${KERNELBIND_ONNX_PYTHON}) cannot import onnx and numpy")
    endif()
  endif()
  set(why_no_models "${why}" PARENT_SCOPE)
endfunction()
if(NOT DEFINED why_no_models)
  check_for_models()
endif()

# make_model(<file>... [ARGUMENTS <argument>...])
# Runs the sample's make_model.py, which writes these files in the build folder.
function(make_model)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" ARGUMENTS)
  set(common "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  add_custom_command(
    OUTPUT ${arg_UNPARSED_ARGUMENTS}
    COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${common}:$ENV{PYTHONPATH}"
            "${KERNELBIND_ONNX_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/make_model.py"
            ${arg_ARGUMENTS}
    DEPENDS make_model.py "${common}/layers.py" "${common}/scenes.py"
    COMMENT "Making the model of ${PROJECT_NAME}"
    VERBATIM)
endfunction()
