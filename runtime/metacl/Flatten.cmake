# cmake -DINPUT=<header> -DOUTPUT=<file> -DINCLUDE=<folder> -P Flatten.cmake
#
# Puts each <kernelbind/...> header in place of its first #include. The include guards stay, so a
# program can use the real ones too.

function(flatten path result)
  file(READ "${path}" text)
  set(done "")
  while(text MATCHES "#include <(kernelbind/[^>]+)>\n")
    set(line "${CMAKE_MATCH_0}")
    set(header "${CMAKE_MATCH_1}")
    string(FIND "${text}" "${line}" start)
    string(SUBSTRING "${text}" 0 ${start} before)
    string(APPEND done "${before}")
    string(LENGTH "${before}${line}" end)
    string(SUBSTRING "${text}" ${end} -1 text)
    get_property(seen GLOBAL PROPERTY "seen ${header}")
    if(NOT seen)
      set_property(GLOBAL PROPERTY "seen ${header}" ON)
      flatten("${INCLUDE}/${header}" inner)
      string(APPEND done "${inner}\n")
    endif()
  endwhile()
  set(${result} "${done}${text}" PARENT_SCOPE)
endfunction()

flatten("${INPUT}" text)
file(WRITE "${OUTPUT}" "${text}")
