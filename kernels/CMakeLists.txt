# CUB, Thrust and the tuned kernels as the engine calls them. Each library is one file, since
# reading its headers takes as long as compiling all that one element type needs.
warpfold_library(warpfold_libraries library
                 PUBLIC CUDA::cudart_static PRIVATE warpfold::warpfold)
if(WARPFOLD_CCCL_DIR)
  target_include_directories(warpfold_libraries BEFORE PRIVATE ${WARPFOLD_CCCL_DIR})
endif()
