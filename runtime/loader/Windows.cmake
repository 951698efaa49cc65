# Sets `objects` and `link_flags` for the static runtime. A DLL does not load if OpenCL.dll lacks one
# of its imports, so the shared runtime goes through the table too, and the compiler does the renaming.

foreach(target kernelbind_runtime kernelbind_runtime_cold kernelbind_source)
  target_compile_definitions(${target} PRIVATE ${renames})
endforeach()
target_sources(kernelbind_runtime PRIVATE $<TARGET_OBJECTS:kernelbind_loader>)
list(TRANSFORM renames REPLACE ".*=" "" OUTPUT_VARIABLE hidden)
list(JOIN hidden ":" hidden)
target_link_options(kernelbind_runtime PRIVATE "LINKER:--exclude-symbols=${hidden}")

# One object, since a linker would leave out a file that only has a constructor. MinGW runs the
# constructors of a library before those of its users.
set_target_properties(kernelbind_runtime PROPERTIES UNITY_BUILD ON)
set(objects kernelbind_runtime kernelbind_loader ${parts})
list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
set(link_flags "")
