warpfold_library(warpfold_model model PUBLIC fmt::fmt)
set_source_files_properties(model/resources.cpp PROPERTIES
                            COMPILE_DEFINITIONS WARPFOLD_VERSION="${PROJECT_VERSION}")
warpfold_embed(warpfold_model kernels/*.cu kernels/*.cuh kernels/*.hpp engine/gpu/streamed.cpp
               resources/*.json resources/*.json.gz  resources/*.md)

warpfold_library(warpfold_formats formats PUBLIC warpfold_model nlohmann_json::nlohmann_json
                 PRIVATE Threads::Threads ZLIB::ZLIB)
warpfold_library(warpfold_client client PUBLIC warpfold_formats PRIVATE Threads::Threads)

warpfold_library(warpfold_simulator simulator PUBLIC warpfold_compiler warpfold_host)
warpfold_library(warpfold_own own PUBLIC warpfold_simulator)

# NVRTC is loaded at run time; only its header is used here.
warpfold_library(warpfold_compiler compiler PUBLIC warpfold_formats PRIVATE ${CMAKE_DL_LIBS})
list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include_dir)
cmake_path(GET CUDA_nvrtc_LIBRARY PARENT_PATH nvrtc_dir)
target_include_directories(warpfold_compiler SYSTEM PRIVATE ${cuda_include_dir})
target_compile_definitions(warpfold_compiler PRIVATE
  WARPFOLD_CUDA_MAJOR="${CUDAToolkit_VERSION_MAJOR}"
  WARPFOLD_CUDA_MINOR="${CUDAToolkit_VERSION_MINOR}"
  WARPFOLD_CUDA_INCLUDE_DIR="${cuda_include_dir}"
  WARPFOLD_CUDA_LIBRARY_DIR="${nvrtc_dir}")

warpfold_library(warpfold_host host PUBLIC warpfold_formats PRIVATE OpenMP::OpenMP_CXX warpfold::warpfold)
warpfold_library(warpfold_gpu gpu PUBLIC warpfold_host warpfold_compiler warpfold_libraries
                 PRIVATE OpenMP::OpenMP_CXX warpfold::warpfold)
warpfold_library(warpfold_sweep sweep PUBLIC warpfold_gpu warpfold_own)
