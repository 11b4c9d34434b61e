cmake_minimum_required(VERSION 3.25)
project(Warpfold VERSION 0.1.0 LANGUAGES CXX)

option(WARPFOLD_GUI "Build the window (needs Qt 6)" ON)
option(WARPFOLD_TESTS "Build the tests and benchmarks (needs GoogleTest)" ON)
option(WARPFOLD_WERROR "Treat warnings as errors, nvcc's too" OFF)
option(WARPFOLD_SANITIZE "Build host code with AddressSanitizer and UBSan" OFF)
set(WARPFOLD_CCCL_DIR "" CACHE PATH "Folder that holds the cub/, thrust/ and cuda/ of a newer CCCL")

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)
include(cmake/Embed.cmake)

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)

add_subdirectory(kernels)
add_subdirectory(engine)
add_subdirectory(app/cli)

if(WARPFOLD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
