# All that nvcc builds for the engine: CUB, Thrust, the tuned kernels and the timer's. Each library
# is one file, since reading its headers takes as long as compiling all that one element type needs.
if(WARPFOLD_LIBRARY_KERNELS OR WARPFOLD_LOCAL_GPUS)
  file(GLOB sources CONFIGURE_DEPENDS library/*.cu)
  set(left_out 0)
else()
  message(STATUS "No GPU was found, so the CUB, Thrust and tuned kernels are left out")
  set(left_out 1)
endif()
add_library(warpfold_libraries STATIC library/library.cpp timer/timer_kernels.cu ${sources})
set_source_files_properties(library/library.cpp PROPERTIES
                            COMPILE_DEFINITIONS WARPFOLD_LIBRARIES_LEFT_OUT=${left_out})
target_link_libraries(warpfold_libraries PUBLIC warpfold_options CUDA::cudart_static
                      PRIVATE warpfold::warpfold)
find_path(WARPFOLD_TOOLKIT_CCCL cub/version.cuh HINTS ${CUDAToolkit_INCLUDE_DIRS}
          PATH_SUFFIXES cccl REQUIRED)
if(WARPFOLD_CCCL_DIR)
  target_include_directories(warpfold_libraries BEFORE PRIVATE ${WARPFOLD_CCCL_DIR})
endif()
target_include_directories(warpfold_libraries SYSTEM PRIVATE
                           $<$<COMPILE_LANGUAGE:CXX>:${WARPFOLD_TOOLKIT_CCCL}>)
