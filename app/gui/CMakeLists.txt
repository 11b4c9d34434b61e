warpfold_program(warpfold-gui . warpfold_ui warpfold_completion CLI11::CLI11)
# Nothing here is hot, and optimising CLI11 would take longer than the rest of the file.
target_compile_options(warpfold-gui PRIVATE -O0)

if(WARPFOLD_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/step ${PROJECT_BINARY_DIR}/benchmarks/step)
  add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/window ${PROJECT_BINARY_DIR}/benchmarks/window)
endif()
