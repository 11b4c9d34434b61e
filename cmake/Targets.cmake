# A target takes every source file of its folder, so a new file needs no line anywhere. What a
# folder may use is what it links: nothing else is on its include path or its link line.

function(warpfold_glob result folder)
  cmake_path(ABSOLUTE_PATH folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp ${folder}/*.cu)
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# warpfold_library(NAME FOLDER [PUBLIC libraries...] [PRIVATE libraries...])
function(warpfold_library name folder)
  warpfold_glob(sources ${folder})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC warpfold_options ${ARGN})
endfunction()

# warpfold_program(NAME FOLDER libraries...)
function(warpfold_program name folder)
  warpfold_glob(sources ${folder})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE warpfold_options ${ARGN})
endfunction()
