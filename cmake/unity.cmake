# Compiles the sources that a target has in one folder as one unit, so that the headers and templates that they
# share are worked through once. Include this after the last target.

option(FRESHET_UNITY "Compile each folder as one unit: quick from nothing, slow after a small change" OFF)

function(freshet_join_target target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    # Highway includes such a file again for each instruction set.
    file(STRINGS ${source} includes_itself REGEX "hwy/foreach_target\\.h")
    if(includes_itself)
      continue()
    endif()
    cmake_path(GET path PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # Compilers take an included source for a header, where a file-local type is suspect and an unused constant is not.
  target_compile_options(${target} PRIVATE
                         "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wunused-const-variable=2>")
endfunction()

function(freshet_join_directory directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "INTERFACE_LIBRARY|UTILITY")
      freshet_join_target(${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child ${children})
    freshet_join_directory(${child})
  endforeach()
endfunction()

if(FRESHET_UNITY)
  freshet_join_directory(${PROJECT_SOURCE_DIR})
endif()
