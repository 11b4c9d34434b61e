# Compilers, architectures and flags.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release build")
# For code that mostly calls Qt or waits, where more optimisation would only slow the build. At
# this level GCC wrongly warns that an empty std::optional's value is read (GCC bug 80635).
set(WARPFOLD_LIGHT_OPTIMISING -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
if(WARPFOLD_SANITIZE)
  set(WARPFOLD_LIGHT_OPTIMISING "")
endif()

# The GPUs in this machine, such as "86;90". They are detected at every configure.
execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                OUTPUT_VARIABLE capabilities ERROR_QUIET)
string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${capabilities}")
set(WARPFOLD_LOCAL_GPUS "")
foreach(capability IN LISTS capabilities)
  if(capability VERSION_GREATER_EQUAL 7.5)
    string(REPLACE "." "" capability "${capability}")
    list(APPEND WARPFOLD_LOCAL_GPUS "${capability}")
  endif()
endforeach()
list(REMOVE_DUPLICATES WARPFOLD_LOCAL_GPUS)

# CMake reads CUDAARCHS only at the first configure.
if(DEFINED ENV{CUDAARCHS} AND DEFINED WARPFOLD_LAST_CUDAARCHS
   AND NOT "$ENV{CUDAARCHS}" STREQUAL WARPFOLD_LAST_CUDAARCHS)
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures" FORCE)
endif()
set(WARPFOLD_LAST_CUDAARCHS "$ENV{CUDAARCHS}" CACHE INTERNAL "")

# Unless the user chose, the architectures follow the GPUs, and so are kept out of the cache.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(follow_gpus TRUE)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual) # for CMake's trial of the compiler
endif()

enable_language(CXX)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
find_package(CUDAToolkit 12.8 REQUIRED)

if(follow_gpus)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  include(${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake)
  warpfold_architectures(CMAKE_CUDA_ARCHITECTURES "${WARPFOLD_LOCAL_GPUS}" "${known}")
  message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")
endif()

# Its name in NVIDIA's apt repository, before the toolkit's version.
set(WARPFOLD_CCCL_PACKAGE cuda-cccl)
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13.3)
  set(WARPFOLD_CCCL_PACKAGE cccl)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION) # CMake 3.25.1, as in Debian 12, does not know it
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# What every target of the project is compiled with.
add_library(warpfold_options INTERFACE)
target_include_directories(warpfold_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(warpfold_options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers>
  # GCC 12 reports overlaps that cannot happen inside std::string's operator+ (GCC bug 105329).
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>
  $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>)
if(WARPFOLD_WERROR)
  target_compile_options(warpfold_options INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror>
    $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings -Xcompiler=-Werror>)
endif()
if(WARPFOLD_SANITIZE)
  target_compile_options(warpfold_options INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined -fno-sanitize-recover=all
      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS>)
  target_link_options(warpfold_options INTERFACE -fsanitize=address,undefined)
endif()
