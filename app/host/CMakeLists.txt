# lib/warpfold/python: what `warpfold` has Python run, and the engine as a library for it to load.
set(folder lib/warpfold/python)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py)
foreach(script IN LISTS scripts)
  configure_file(${script} ${PROJECT_BINARY_DIR}/${folder}/${script} COPYONLY)
  cmake_path(GET script PARENT_PATH parent)
  install(FILES ${script} DESTINATION ${folder}/${parent})
endforeach()

if(WARPFOLD_SANITIZE) # only a program that has AddressSanitizer can load a library that has it
  return()
endif()
add_library(warpfold_module MODULE engine_module.cpp)
target_link_libraries(warpfold_module PRIVATE warpfold_options warpfold_measure)
target_compile_options(warpfold_module PRIVATE ${WARPFOLD_LIGHT_OPTIMISING})
# Its CUDA runtime, CUB and Thrust must not meet those of PyTorch or CuPy. And with an RPATH in place
# of a RUNPATH, a conda Python's newer libstdc++ is found before the system's.
target_link_options(warpfold_module PRIVATE LINKER:--exclude-libs,ALL LINKER:--disable-new-dtags
                    LINKER:--no-undefined)
set_target_properties(warpfold_module PROPERTIES
  OUTPUT_NAME engine PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
  INSTALL_RPATH "$ORIGIN/.." INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS warpfold_module DESTINATION ${folder})
add_dependencies(warpfold warpfold_module)
