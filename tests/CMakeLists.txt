find_package(GTest REQUIRED)
include(GoogleTest)

# warpfold_tests(NAME "FOLDER;..." libraries...): one test program.
function(warpfold_tests name folders)
  warpfold_program(${name} "${folders}" GTest::gmock ${ARGN})
  # Test bodies gain nothing from the optimiser, which would double their build time.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${name} ${test_properties})
endfunction()

warpfold_library(test_support support PUBLIC warpfold_session warpfold_host GTest::gmock_main
                 PRIVATE warpfold_simulator)
target_compile_definitions(test_support PUBLIC WARPFOLD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PRIVATE -O0)
add_dependencies(test_support warpfold)

set(folders core analysis formats client reference gpu measure session)
list(TRANSFORM folders PREPEND engine/)
warpfold_tests(engine_tests "app;${folders}" test_support warpfold_measure)

# These need a GPU, and are reported as skipped where there is none. Some fill it, so they run alone.
set(test_properties RUN_SERIAL TRUE)
warpfold_tests(gpu_tests gpu test_support warpfold_measure)
unset(test_properties)

warpfold_tests(simulator_tests "engine/simulator;engine/user;engine/estimate" test_support
               warpfold_simulator OpenMP::OpenMP_CXX)
target_compile_definitions(simulator_tests PRIVATE WARPFOLD_NVCC="${CMAKE_CUDA_COMPILER}")
# Never built here: scripts/fuzz does that with clang. The target gives clang-tidy its flags.
add_library(fuzzers OBJECT EXCLUDE_FROM_ALL fuzz/ptx_fuzzer.cpp fuzz/readers_fuzzer.cpp
            fuzz/source_fuzzer.cpp)
target_link_libraries(fuzzers PRIVATE warpfold_options)

warpfold_tests(install_tests install test_support)
cmake_path(GET CUDA_nvrtc_LIBRARY PARENT_PATH nvrtc_dir)
target_compile_definitions(install_tests PRIVATE
  WARPFOLD_BINARY_DIR="${PROJECT_BINARY_DIR}" WARPFOLD_CMAKE="${CMAKE_COMMAND}"
  WARPFOLD_NVCC="${CMAKE_CUDA_COMPILER}" WARPFOLD_NVRTC_DIR="${nvrtc_dir}")

# scripts/test makes this Python.
set(WARPFOLD_TEST_PYTHON ${PROJECT_SOURCE_DIR}/.cache/python/bin/python CACHE FILEPATH
    "A Python with pytest, NumPy and PyTorch, for the tests")
function(warpfold_python_tests name label file)
  add_test(NAME Python.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${WARPFOLD_TEST_PYTHON} -B -m pytest tests/python/test_${file}.py)
  set_tests_properties(Python.${name} PROPERTIES LABELS ${label} ${ARGN}
    ENVIRONMENT "WARPFOLD_BUILD=${PROJECT_BINARY_DIR}" SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
endfunction()
if(NOT WARPFOLD_SANITIZE)
  warpfold_python_tests(Libraries python_tests libraries)
  warpfold_python_tests(Functions python_tests functions)
  warpfold_python_tests(Package python_tests package)
  warpfold_python_tests(OnGpu gpu_tests gpu RUN_SERIAL TRUE)
endif()

if(WARPFOLD_GUI)
  add_dependencies(install_tests warpfold-gui)
  add_subdirectory(ui)
endif()
