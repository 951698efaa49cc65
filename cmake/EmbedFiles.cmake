# kernelbind_embed_files(<target> <output> <file>...)
#
# Writes <output>, a list of {"name", std::string_view} initialisers for C++ code to include, and
# keeps it up to date with the files. A file's name has no folders, unless its path holds "/./":
# then the name is all that follows.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(kernelbind_embed_files target output)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/${output}" "-DFILES=${ARGN}"
              -P "${script}"
      DEPENDS ${ARGN} "${script}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      VERBATIM)
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${output}")
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  endfunction()
  return()
endif()

set(text "")
foreach(path IN LISTS FILES)
  get_filename_component(name "${path}" NAME)
  if(path MATCHES ".*/\\./(.*)")
    set(name "${CMAKE_MATCH_1}")
  endif()
  file(READ "${path}" bytes HEX)
  file(SIZE "${path}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND text "{\"${name}\", std::string_view(\"${bytes}\", ${size})},\n")
endforeach()
file(WRITE "${OUTPUT}" "${text}")
