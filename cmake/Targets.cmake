# A target takes every source file of its folders, so a new file needs no line anywhere. The C++
# files of a folder are compiled as one (a unity build), which reads their headers once. So two
# files of one folder cannot define the same name, even in unnamed namespaces.

function(warpfold_add_folders target)
  foreach(folder IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp ${folder}/*.cu)
    target_sources(${target} PRIVATE ${files})
    list(FILTER files INCLUDE REGEX "\\.cpp$")
    foreach(file IN LISTS files)
      cmake_path(GET file PARENT_PATH parent)
      cmake_path(GET parent FILENAME group)
      set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# warpfold_library(NAME "FOLDER;..." [PUBLIC libraries...] [PRIVATE libraries...])
function(warpfold_library name folders)
  add_library(${name} STATIC)
  warpfold_add_folders(${name} ${folders})
  target_link_libraries(${name} PUBLIC warpfold_options ${ARGN})
endfunction()

# warpfold_program(NAME "FOLDER;..." libraries...)
function(warpfold_program name folders)
  add_executable(${name})
  warpfold_add_folders(${name} ${folders})
  target_link_libraries(${name} PRIVATE warpfold_options ${ARGN})
endfunction()
