# What the window links too. It has no CUDA.
warpfold_library(warpfold_core "text;system;core;trace;json;formats;import;analysis;client"
                 PUBLIC fmt::fmt nlohmann_json::nlohmann_json warpfold::warpfold
                 PRIVATE Threads::Threads ZLIB::ZLIB Iconv::Iconv ${CMAKE_DL_LIBS})
target_compile_definitions(warpfold_core PRIVATE WARPFOLD_VERSION="${PROJECT_VERSION}")
warpfold_embed(warpfold_core kernels/*.cu kernels/*.cuh kernels/*.hpp kernels/*.py
               engine/gpu/streamed.cpp resources/*.json resources/*.json.gz resources/*.md)
warpfold_library(warpfold_session "plot;session" PUBLIC warpfold_core)
target_compile_options(warpfold_session PRIVATE ${WARPFOLD_LIGHT_OPTIMISING})

# The reference and the CPU kernels are loops that only -O3 vectorises.
warpfold_library(warpfold_host "reference;backend;cpu" PUBLIC warpfold_core warpfold::warpfold
                 PRIVATE OpenMP::OpenMP_CXX)
target_compile_options(warpfold_host PRIVATE $<IF:$<BOOL:${WARPFOLD_SANITIZE}>,-O1,-O3>)

# NVRTC is loaded at run time; only its header is used here.
warpfold_library(warpfold_compiler compiler PUBLIC warpfold_core PRIVATE warpfold::warpfold)
list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include_dir)
cmake_path(GET CUDA_nvrtc_LIBRARY PARENT_PATH nvrtc_dir)
target_include_directories(warpfold_compiler SYSTEM PRIVATE ${cuda_include_dir})
target_compile_definitions(warpfold_compiler PRIVATE
  WARPFOLD_CUDA_MAJOR="${CUDAToolkit_VERSION_MAJOR}"
  WARPFOLD_CUDA_MINOR="${CUDAToolkit_VERSION_MINOR}"
  WARPFOLD_CCCL_PACKAGE="${WARPFOLD_CCCL_PACKAGE}"
  WARPFOLD_CUDA_INCLUDE_DIR="${cuda_include_dir}"
  WARPFOLD_CUDA_LIBRARY_DIR="${nvrtc_dir}")

warpfold_library(warpfold_simulator "simulator;user;estimate" PUBLIC warpfold_compiler warpfold_host)
warpfold_library(warpfold_measure "gpu;measure;python" PUBLIC warpfold_simulator warpfold_libraries
                 PRIVATE OpenMP::OpenMP_CXX)

# CUPTI too is loaded at run time. A toolkit may be installed without it.
find_path(CUPTI_INCLUDE_DIR cupti_range_profiler.h
          HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include)
if(CUPTI_INCLUDE_DIR)
  target_include_directories(warpfold_measure SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
  target_compile_definitions(warpfold_measure PUBLIC WARPFOLD_CUPTI)
endif()

# toml++ is used as headers alone, so that the packages need no further library.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
warpfold_library(warpfold_grade grade PUBLIC warpfold_simulator warpfold_session PRIVATE Threads::Threads)
target_include_directories(warpfold_grade SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_compile_options(warpfold_grade PRIVATE ${WARPFOLD_LIGHT_OPTIMISING})
