# All that nvcc builds for the engine: CUB, Thrust, the tuned kernels and the timer's. Each library
# is one file, since reading its headers takes as long as compiling all that one element type needs.
if(WARPFOLD_LIBRARY_KERNELS OR WARPFOLD_LOCAL_GPUS)
  file(GLOB sources CONFIGURE_DEPENDS library/*.cu)
else()
  message(STATUS "No GPU was found, so the CUB, Thrust and tuned kernels are left out")
  set(sources library/left_out.cpp)
endif()
add_library(warpfold_libraries STATIC library/cub_version.cpp timer/timer_kernels.cu ${sources})
target_link_libraries(warpfold_libraries PUBLIC warpfold_options CUDA::cudart_static
                      PRIVATE warpfold::warpfold)
find_path(WARPFOLD_TOOLKIT_CCCL cub/version.cuh HINTS ${CUDAToolkit_INCLUDE_DIRS}
          PATH_SUFFIXES cccl REQUIRED)
if(WARPFOLD_CCCL_DIR)
  target_include_directories(warpfold_libraries BEFORE PRIVATE ${WARPFOLD_CCCL_DIR})
endif()
target_include_directories(warpfold_libraries SYSTEM PRIVATE
                           $<$<COMPILE_LANGUAGE:CXX>:${WARPFOLD_TOOLKIT_CCCL}>)
