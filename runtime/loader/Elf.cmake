# Sets `objects` and `link_flags` for the static runtime. The shared one calls the loader directly,
# so the calls are renamed in a copy of its objects.

foreach(target kernelbind_runtime kernelbind_loader ${parts})
  # With sections, a user's link drops what it does not call. objcopy cannot rename in LTO's objects.
  target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections -fno-lto)
endforeach()

list(TRANSFORM renames PREPEND --redefine-sym=)

# Of the compiler's flags, a partial link wants only those that choose the machine.
string(REGEX MATCHALL "(^| )(-m(32|64|x32|abi=[^ ]+)|--target=[^ ]+)" machine "${CMAKE_CXX_FLAGS}")
list(TRANSFORM machine STRIP)
if(CMAKE_CXX_COMPILER_TARGET AND CMAKE_CXX_COMPILE_OPTIONS_TARGET)
  list(APPEND machine "${CMAKE_CXX_COMPILE_OPTIONS_TARGET}${CMAKE_CXX_COMPILER_TARGET}")
endif()
separate_arguments(compiler_words NATIVE_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")

# One object, since a linker would leave out a file that only has a constructor. Its constructors
# get a priority, so that a user's static objects are made after them, and destroyed before.
set(object "${CMAKE_CURRENT_BINARY_DIR}/runtime$<CONFIG>.o")
set(inputs "$<TARGET_OBJECTS:kernelbind_runtime>" "$<TARGET_OBJECTS:kernelbind_loader>")
foreach(part IN LISTS parts)
  list(APPEND inputs "$<TARGET_FILE:${part}>")
endforeach()
list(TRANSFORM inputs REPLACE ".+" "$<OUTPUT_CONFIG:\\0>")
add_custom_command(
  OUTPUT "${object}"
  COMMAND "${CMAKE_CXX_COMPILER}" ${compiler_words} ${machine} -r -nostdlib ${inputs}
          -o "$<OUTPUT_CONFIG:${object}>.whole"
  COMMAND "${CMAKE_OBJCOPY}" ${renames} --rename-section=.init_array=.init_array.00100
          --rename-section=.fini_array=.fini_array.00100 "$<OUTPUT_CONFIG:${object}>.whole"
          "$<OUTPUT_CONFIG:${object}>"
  DEPENDS ${inputs}
  COMMENT "Making the static runtime's object"
  COMMAND_EXPAND_LISTS VERBATIM)

set(objects "${object}")
# A library that holds the runtime stays loaded, for the same reason as the shared runtime.
set(link_flags --gc-sections -z,nodelete)
