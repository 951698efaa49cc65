# add_opencl_wrappers(<target> [PRIVATE] [STATIC_RUNTIME] SOURCES <file>...
#                     [MODULE <name>] [NAMESPACE <outer>] [DEFINES <X[=V]>...] [INCLUDES <dir>...]
#                     [TARGETS <target>...] [BINARIES <file>...] [LINK <file>...]
#                     [NO_SOURCE] [NO_EMBED] [CONCATENATE] [CHECKED [<condition>]]
#                     [VARIANTS <NAME:X=V[,Y=W]>...] [BUILTINS <name or glob>...]
#                     [REGISTRIES <dir>...] [DIMENSIONS <NAME=SIZE>...] [MEMORY_BUDGET <bytes>]
#                     [REQUIRES <NAME=SAMPLE>...] [OPTIONS_FOR <SELECTOR=FLAGS>...]
#                     [EXPORT <glob>...] [PRECISION f32|tf32|f16]
#                     [OPTIONS <option of the command>...])
#
# Generates a module for each file, or one for all, compiles it into <target>, and gives <target>
# the headers and the runtime. All that link <target> get them too, unless PRIVATE is given. The
# target kernelbind_headers generates the headers of every module, and builds nothing else.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

set(KERNELBIND_GENERATOR "" CACHE FILEPATH
    "A kernelbind command to use in place of the package's, as a cross build needs")
set(KERNELBIND_GENERATOR_LAUNCHER "" CACHE STRING
    "A command to run kernelbind through, such as one that sets up a vendor's tools")

# As the generator makes one: a character that is not an ASCII letter or digit becomes _.
function(_kernelbind_identifier result text)
  foreach(byte RANGE 128 191)
    string(ASCII ${byte} utf8_continuation)
    string(REPLACE "${utf8_continuation}" "" text "${text}")
  endforeach()
  string(MAKE_C_IDENTIFIER "${text}" text)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Appends <flag><value> to a list for each value. A generator expression may give any number.
function(_kernelbind_append_flags list flag)
  foreach(value IN LISTS ARGN)
    if(value MATCHES "\\$<")
      list(APPEND ${list}
           "$<$<NOT:$<STREQUAL:${value},>>:${flag}$<JOIN:${value},$<SEMICOLON>${flag}>>")
    else()
      list(APPEND ${list} "${flag}${value}")
    endif()
  endforeach()
  set(${list} "${${list}}" PARENT_SCOPE)
endfunction()

# A relative path is in the source folder, unless the build makes it.
function(_kernelbind_absolute_paths list)
  set(paths "")
  foreach(path IN LISTS ${list})
    if(NOT path MATCHES "^\\$<")
      get_source_file_property(is_generated "${CMAKE_CURRENT_BINARY_DIR}/${path}" GENERATED)
      if(is_generated)
        cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
      else()
        cmake_path(ABSOLUTE_PATH path NORMALIZE)
      endif()
    endif()
    list(APPEND paths "${path}")
  endforeach()
  set(${list} "${paths}" PARENT_SCOPE)
endfunction()

function(_kernelbind_generator result)
  if(KERNELBIND_GENERATOR)
    set(${result} "${KERNELBIND_GENERATOR}" PARENT_SCOPE)
  elseif(TARGET kernelbind::generator)
    set(${result} kernelbind::generator PARENT_SCOPE)
  else()
    message(FATAL_ERROR "add_opencl_wrappers: this kernelbind was built without its generator. "
                        "Set KERNELBIND_GENERATOR to the path of a kernelbind command.")
  endif()
endfunction()

# Through properties, since target_link_libraries would bind the user to one of its signatures.
function(_kernelbind_link target scope library)
  get_target_property(type ${target} TYPE)
  _kernelbind_append_once(${target} LINK_LIBRARIES ${library})
  if(scope STREQUAL "PUBLIC")
    _kernelbind_append_once(${target} INTERFACE_LINK_LIBRARIES ${library})
  elseif(type MATCHES "^(STATIC|OBJECT)_LIBRARY$") # Its users do the linking.
    _kernelbind_append_once(${target} INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:${library}>")
  endif()
endfunction()

function(_kernelbind_append_once target property value)
  get_target_property(values ${target} ${property})
  if(NOT value IN_LIST values)
    set_property(TARGET ${target} APPEND PROPERTY ${property} "${value}")
  endif()
endfunction()

# Reads the caller's arg_ variables. Sets its runtime, and its scope to PUBLIC or PRIVATE.
function(_kernelbind_choose_runtime target)
  set(runtime kernelbind::runtime)
  if(arg_STATIC_RUNTIME)
    set(runtime kernelbind::runtime_static)
  endif()
  get_target_property(earlier ${target} KERNELBIND_RUNTIME)
  if(earlier AND NOT earlier STREQUAL runtime)
    message(FATAL_ERROR "add_opencl_wrappers: ${target} can have only one runtime. "
                        "Give STATIC_RUNTIME in all of its calls, or in none.")
  endif()
  set_property(TARGET ${target} PROPERTY KERNELBIND_RUNTIME ${runtime})
  set(runtime ${runtime} PARENT_SCOPE)

  # A shared library hides a static runtime and its modules, so its users could not call them.
  get_target_property(type ${target} TYPE)
  if(arg_PRIVATE OR (arg_STATIC_RUNTIME AND NOT type MATCHES "^(STATIC|OBJECT)_LIBRARY$"))
    set(scope PRIVATE PARENT_SCOPE)
  else()
    set(scope PUBLIC PARENT_SCOPE)
  endif()
endfunction()

# Adds the rule that writes the module into <folder>. Reads the caller's target, name and arg_
# variables. With a <script>, the rule runs that in place of its commands.
function(_kernelbind_add_rule folder script)
  _kernelbind_generator(generator)
  set(program "${generator}")
  if(TARGET "${generator}")
    set(program "$<TARGET_FILE:${generator}>")
  endif()
  set(stem "${folder}/${name}.kb")
  if(script)
    set(commands COMMAND "${CMAKE_COMMAND}" "-Dprogram=${program}" -P "${script}")
  elseif(KERNELBIND_GENERATOR_LAUNCHER)
    _kernelbind_commands(commands "${folder}" "${program}")
  else()
    _kernelbind_commands(commands "${folder}" "${generator}") # CMake adds a cross build's emulator.
  endif()
  # Ninja would hold back a bitstream compiler's output for hours.
  set(terminal "")
  if(arg_ARGUMENTS MATCHES "--target=(intel-fpga|xilinx)")
    set(terminal USES_TERMINAL)
  endif()
  set(printer "")
  if(arg_SOURCES MATCHES "\\.clcpp" AND TARGET "${generator}" AND TARGET kernelbind_outliner)
    set(printer kernelbind_outliner)
  endif()
  # The headers are by-products, so that their users are not compiled again when they stay the same.
  # Make needs the output itself to be newer than the inputs.
  add_custom_command(
    OUTPUT "${stem}.c"
    BYPRODUCTS "${stem}.h" "${stem}.hpp"
    ${commands}
    COMMAND "${CMAKE_COMMAND}" -E touch_nocreate "${stem}.c"
    DEPENDS "${generator}" ${printer} ${script} ${arg_INPUTS}
    DEPFILE "${stem}.d"
    COMMENT "Generating the OpenCL wrappers of ${name}"
    ${terminal} COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# Has the target kernelbind_headers write the module's headers into <folder>. It shares no rule with
# the caller's target: that would make device binaries too, and would no longer wait for the
# target's dependencies.
function(_kernelbind_add_headers_target folder)
  _kernelbind_generator(generator)
  set(program "${generator}")
  if(KERNELBIND_GENERATOR_LAUNCHER AND TARGET "${generator}")
    set(program "$<TARGET_FILE:${generator}>")
  endif()
  set(arg_COPIES "")
  list(PREPEND arg_ARGUMENTS --headers-only)
  _kernelbind_commands(commands "${folder}" "${program}")
  # With ".h" as its ending, CMake would take it for the target that has no ending.
  add_custom_target(${target}.${name}.kb-headers ${commands} DEPENDS ${arg_SOURCES}
                    COMMENT "Generating the OpenCL headers of ${name}"
                    COMMAND_EXPAND_LISTS VERBATIM)
  if(NOT TARGET kernelbind_headers)
    add_custom_target(kernelbind_headers)
  endif()
  add_dependencies(kernelbind_headers ${target}.${name}.kb-headers)
endfunction()

# CMake leaves out -std where the compiler's default is C++17 already, and a clangd or clang-tidy
# before version 16 then reads the headers as C++14. This puts that default first among a folder's
# flags, where any other -std overrides it.
function(_kernelbind_state_standard)
  if(CMAKE_EXPORT_COMPILE_COMMANDS AND CMAKE_CXX_STANDARD_DEFAULT EQUAL 17
     AND CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang)$" AND NOT CMAKE_CXX_STANDARD_REQUIRED
     AND NOT "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}" MATCHES "-std[= ]|-ansi")
    set(CMAKE_CXX_FLAGS "-std=gnu++17 ${CMAKE_CXX_FLAGS}" PARENT_SCOPE)
  endif()
endfunction()

# Says how to compile the tables in <folder>, which has no generator expression.
function(_kernelbind_describe_source folder)
  set(stem "${folder}/${name}.kb")
  # Large binaries and weights are found beside it.
  if(arg_ARGUMENTS MATCHES "--(target|binary|link)=|${onnx_ending}(;|$)")
    set_property(SOURCE "${stem}.c" TARGET_DIRECTORY ${target} APPEND PROPERTY
                 COMPILE_DEFINITIONS "KB_GENERATED_FILE=\"${stem}.c\"")
  endif()
  # A language that only a subproject enabled, as kernelbind does C, cannot be used outside it.
  get_target_property(source_home ${target} SOURCE_DIR)
  get_directory_property(has_c DIRECTORY "${source_home}" DEFINITION CMAKE_C_COMPILER_LOADED)
  if(NOT has_c)
    set_source_files_properties("${stem}.c" TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CXX)
  endif()
  set_source_files_properties("${stem}.c" TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
endfunction()

# Sets <result> to the rule's commands, each after the word COMMAND.
function(_kernelbind_commands result folder program)
  set(commands COMMAND ${KERNELBIND_GENERATOR_LAUNCHER} "${program}" -o "${folder}"
      --module "${name}" --depfile "${folder}/${name}.kb.d" "--owner=${PROJECT_NAME}/${target}"
      ${arg_ARGUMENTS})
  if(arg_COPIES)
    list(APPEND commands
         COMMAND "${CMAKE_COMMAND}" -E make_directory "$<TARGET_FILE_DIR:${target}>"
         COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${arg_COPIES}
                 "$<TARGET_FILE_DIR:${target}>")
  endif()
  set(${result} "${commands}" PARENT_SCOPE)
endfunction()

# Adds a rule for each configuration, in a subfolder of its name, for when Ninja builds several from
# one file. One rule for all would not do there: its generator expressions would mean the file's own
# configuration, and CMake 3.25 crashes on one in OUTPUT beside a DEPFILE. A generated script has
# neither fault, but CMake then runs every configuration's rule.
function(_kernelbind_add_config_rules folder)
  _kernelbind_commands(commands "${folder}/$<CONFIG>" "@program@")
  file(GENERATE OUTPUT "${folder}/$<CONFIG>/${name}.kb.cmake" CONTENT
"cmake_policy(VERSION 3.21)
set(words [==[${commands};COMMAND]==])
string(REPLACE @program@ \"\${program}\" words \"\${words}\")
foreach(word IN ITEMS \${words})
  if(NOT word STREQUAL \"COMMAND\")
    list(APPEND command \"\${word}\")
  elseif(DEFINED command)
    execute_process(COMMAND \${command} COMMAND_ERROR_IS_FATAL ANY)
    unset(command)
  endif()
endforeach()
" TARGET ${target})
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES)
    _kernelbind_add_rule("${folder}/${config}" "${folder}/${config}/${name}.kb.cmake")
  endforeach()
endfunction()

# _kernelbind_add_module(<target> <name> <folder> INPUTS <file>... ARGUMENTS <word>...
#                        COPIES <file to put beside the target>...)
#
# Reads the caller's scope.
function(_kernelbind_add_module target name folder)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "INPUTS;ARGUMENTS;COPIES")
  _kernelbind_identifier(name "${name}")
  get_target_property(modules ${target} KERNELBIND_MODULES)
  if(modules AND name IN_LIST modules)
    message(FATAL_ERROR "add_opencl_wrappers: ${target} has a module named ${name} already. "
                        "Give one of them another name with MODULE.")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY KERNELBIND_MODULES "${name}")

  # Private headers have a folder that the target's users do not search. Those from before the scope
  # changed would hide the new ones.
  set(other_folder "${folder}/private")
  if(scope STREQUAL "PRIVATE")
    set(other_folder "${folder}")
    string(APPEND folder "/private")
  endif()
  foreach(config IN ITEMS . LISTS CMAKE_CONFIGURATION_TYPES)
    set(stale "${other_folder}/${config}/${name}.kb")
    file(REMOVE "${stale}.h" "${stale}.hpp" "${stale}.c")
  endforeach()

  # Configurations share the files unless a generator expression may tell them apart. Headers from
  # before that changed would hide the new ones.
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config AND arg_ARGUMENTS MATCHES "\\$<")
    file(REMOVE "${folder}/${name}.kb.h" "${folder}/${name}.kb.hpp")
    if(CMAKE_CROSS_CONFIGS)
      _kernelbind_add_config_rules("${folder}")
    else()
      _kernelbind_add_rule("${folder}/$<CONFIG>" "")
    endif()
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES)
      _kernelbind_describe_source("${folder}/${config}")
    endforeach()
    string(APPEND folder "/$<CONFIG>")
  else()
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES)
      file(REMOVE "${folder}/${config}/${name}.kb.h" "${folder}/${config}/${name}.kb.hpp")
    endforeach()
    _kernelbind_add_rule("${folder}" "")
    _kernelbind_describe_source("${folder}")
  endif()
  _kernelbind_add_headers_target("${folder}")
  target_sources(${target} PRIVATE "${folder}/${name}.kb.c")
  target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}>")

  # A custom command serves only the targets of its own folder.
  get_target_property(home ${target} BINARY_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    add_custom_target(${target}.${name}.kb DEPENDS "${folder}/${name}.kb.c")
    add_dependencies(${target} ${target}.${name}.kb)
  endif()
endfunction()

function(_kernelbind_check_target caller target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "${caller}: there is no target ${target}. "
                        "Call add_executable or add_library first.")
  endif()
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
    message(FATAL_ERROR "${caller}: ${target} compiles no sources. "
                        "Use an executable, or a STATIC, SHARED or OBJECT library.")
  endif()
endfunction()

# Reads the caller's arg_ variables, and appends to its flags.
function(_kernelbind_checked_argument)
  if(arg_CHECKED MATCHES "\\$<")
    list(APPEND flags "$<$<BOOL:${arg_CHECKED}>:--checked>")
  elseif(arg_CHECKED OR "CHECKED" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    list(APPEND flags --checked)
  endif()
  set(flags "${flags}" PARENT_SCOPE)
endfunction()

# Reads the caller's arg_ variables. Appends to its flags, and sets its inputs and copies.
function(_kernelbind_binary_arguments target)
  _kernelbind_absolute_paths(arg_BINARIES)
  _kernelbind_absolute_paths(arg_LINK)
  _kernelbind_append_flags(flags --target= ${arg_TARGETS})
  _kernelbind_append_flags(flags --binary= ${arg_BINARIES})
  _kernelbind_append_flags(flags --link= ${arg_LINK})
  if(arg_NO_SOURCE)
    list(APPEND flags --no-source)
  endif()
  set(copies "")
  if(arg_NO_EMBED)
    list(APPEND flags --no-embed "--binary-dir=$<TARGET_FILE_DIR:${target}>")
    # A binary that is not here is one that the user installs.
    foreach(path IN LISTS arg_BINARIES)
      get_source_file_property(is_generated "${path}" GENERATED)
      if(is_generated OR EXISTS "${path}")
        list(APPEND copies "${path}")
      endif()
    endforeach()
    set(arg_BINARIES ${copies})
  endif()
  set(flags "${flags}" PARENT_SCOPE)
  set(inputs ${arg_BINARIES} ${arg_LINK} PARENT_SCOPE)
  set(copies ${copies} PARENT_SCOPE)
endfunction()

function(add_opencl_wrappers target)
  set(switches NO_SOURCE NO_EMBED CONCATENATE)
  set(link_switches PRIVATE STATIC_RUNTIME)
  set(singles MODULE NAMESPACE MEMORY_BUDGET CHECKED)
  set(model_singles PRECISION)
  set(lists SOURCES DEFINES INCLUDES OPTIONS VARIANTS TARGETS BINARIES LINK BUILTINS REGISTRIES
            DIMENSIONS REQUIRES OPTIONS_FOR EXPORT)

  # Where these words can be a macro or a name, they are that, as for release 0.1.
  cmake_parse_arguments(PARSE_ARGV 1 plain "${switches}" "${singles}" "${lists}")
  set(names ${plain_DEFINES} ${plain_MODULE} ${plain_NAMESPACE})
  foreach(word IN LISTS link_switches)
    set(arg_${word} FALSE)
    if(word IN_LIST names)
      message(WARNING "add_opencl_wrappers: ${word} is taken for a macro or a name here. For the "
                      "keyword, put it right after ${target}. For a macro, write ${word}=1.")
    else()
      list(APPEND switches ${word})
    endif()
  endforeach()
  if(NOT "PRECISION" IN_LIST names AND NOT "PRECISION" IN_LIST plain_EXPORT
     OR ";${ARGN};" MATCHES ";PRECISION;(f32|tf32|f16);")
    list(APPEND singles ${model_singles})
  else()
    unset(arg_PRECISION)
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "${switches}" "${singles}" "${lists}")
  _kernelbind_check_target(add_opencl_wrappers ${target})
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "add_opencl_wrappers: unexpected ${arg_UNPARSED_ARGUMENTS}. "
                        "Kernel files go after SOURCES.")
  endif()
  if(NOT arg_SOURCES AND NOT arg_BUILTINS)
    message(FATAL_ERROR "add_opencl_wrappers: SOURCES names no kernel file.")
  endif()

  _kernelbind_absolute_paths(arg_SOURCES)
  _kernelbind_absolute_paths(arg_INCLUDES)
  list(TRANSFORM arg_DEFINES REPLACE "^-D" "")
  set(flags "")
  _kernelbind_append_flags(flags -D ${arg_DEFINES})
  _kernelbind_append_flags(flags -I ${arg_INCLUDES})
  _kernelbind_append_flags(flags --variant= ${arg_VARIANTS})
  _kernelbind_append_flags(flags --require= ${arg_REQUIRES})
  _kernelbind_append_flags(flags --options-for= ${arg_OPTIONS_FOR})
  _kernelbind_append_flags(flags --export= ${arg_EXPORT})
  _kernelbind_append_flags(flags --namespace= ${arg_NAMESPACE})
  if(arg_CONCATENATE)
    if(NOT DEFINED arg_MODULE)
      message(FATAL_ERROR "add_opencl_wrappers: CONCATENATE needs MODULE, to name the one module.")
    endif()
    list(APPEND flags --concatenate)
  endif()
  _kernelbind_checked_argument()
  _kernelbind_binary_arguments(${target})
  list(APPEND flags ${arg_OPTIONS}) # Last, as they may hold "--".

  _kernelbind_absolute_paths(arg_REGISTRIES)
  set(registries "")
  _kernelbind_append_flags(registries --registry= ${arg_REGISTRIES})
  set(builtins ${registries})
  _kernelbind_append_flags(builtins --builtin= ${arg_BUILTINS})

  set(onnx_ending "\\.[Oo][Nn][Nn][Xx]")
  set(models ${arg_SOURCES})
  list(FILTER models INCLUDE REGEX "${onnx_ending}$")
  set(for_models "")
  _kernelbind_append_flags(for_models --dimension= ${arg_DIMENSIONS})
  _kernelbind_append_flags(for_models --memory-budget= ${arg_MEMORY_BUDGET})
  if(for_models AND NOT models)
    message(FATAL_ERROR "add_opencl_wrappers: DIMENSIONS and MEMORY_BUDGET are for a .onnx file, "
                        "and SOURCES has none.")
  endif()
  if(DEFINED arg_PRECISION AND NOT models)
    message(FATAL_ERROR "add_opencl_wrappers: PRECISION is for a .onnx file, and SOURCES has none.")
  endif()
  _kernelbind_append_flags(for_models --precision= ${arg_PRECISION})

  if(arg_STATIC_RUNTIME AND (arg_BUILTINS OR models))
    message(FATAL_ERROR "add_opencl_wrappers: built-ins and ONNX models need the shared runtime. "
                        "Leave out STATIC_RUNTIME.")
  endif()
  _kernelbind_choose_runtime(${target})

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.kb")
  if(DEFINED arg_MODULE)
    _kernelbind_add_module(${target} "${arg_MODULE}" "${folder}" INPUTS ${arg_SOURCES} ${inputs}
                           COPIES ${copies}
                           ARGUMENTS ${arg_SOURCES} ${builtins} ${for_models} ${flags})
  else()
    list(LENGTH arg_SOURCES count)
    if(arg_BINARIES AND (count GREATER 1 OR arg_BUILTINS))
      message(FATAL_ERROR "add_opencl_wrappers: BINARIES belong to one module. "
                          "Add MODULE, or make a call for each source.")
    endif()
    if((DEFINED arg_REQUIRES OR DEFINED arg_EXPORT) AND (count GREATER 1 OR arg_BUILTINS))
      list(PREPEND flags --allow-unused) # Each run sees one file, and the name may be in another.
    endif()
    if(arg_BUILTINS)
      _kernelbind_add_module(${target} builtins "${folder}" ARGUMENTS ${builtins} ${flags})
    endif()
    foreach(source IN LISTS arg_SOURCES)
      if(source MATCHES "\\$<")
        message(FATAL_ERROR "add_opencl_wrappers: ${source} cannot name a module. Add MODULE.")
      endif()
      cmake_path(GET source STEM LAST_ONLY name)
      set(own_flags "")
      if(source IN_LIST models)
        set(own_flags ${registries} ${for_models})
      endif()
      _kernelbind_add_module(${target} "${name}" "${folder}" INPUTS "${source}" ${inputs}
                             COPIES ${copies} ARGUMENTS "${source}" ${own_flags} ${flags})
    endforeach()
  endif()
  if(arg_BUILTINS OR models)
    _kernelbind_link(${target} ${scope} kernelbind::builtins)
  endif()
  _kernelbind_link(${target} ${scope} ${runtime})
  cmake_language(DEFER CALL _kernelbind_state_standard) # When the folder's flags are known.
  cmake_language(DEFER DIRECTORY "${CMAKE_BINARY_DIR}" CALL _kernelbind_state_standard)
endfunction()

cmake_policy(POP)
