find_package(GTest REQUIRED)
include(GoogleTest)

# warpfold_tests(NAME FOLDER libraries...): one test program from a folder.
function(warpfold_tests name folder)
  warpfold_program(${name} ${folder} GTest::gmock ${ARGN})
  # Test bodies gain nothing from the optimiser, which would double their build time.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  target_precompile_headers(${name} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

warpfold_tests(simulator_tests engine/simulator warpfold_simulator warpfold_client GTest::gmock_main)
target_compile_definitions(simulator_tests PRIVATE WARPFOLD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(simulator_tests warpfold)
# Never built here: scripts/fuzz-ptx does that with clang. The target gives clang-tidy its flags.
add_library(ptx_fuzzer OBJECT EXCLUDE_FROM_ALL fuzz/ptx_fuzzer.cpp)
target_link_libraries(ptx_fuzzer PRIVATE warpfold_options)
