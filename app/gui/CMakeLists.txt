warpfold_program(warpfold-gui . warpfold_ui warpfold_command)
target_compile_options(warpfold-gui PRIVATE ${WARPFOLD_LIGHT_OPTIMISING})

if(WARPFOLD_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/step ${PROJECT_BINARY_DIR}/benchmarks/step)
  add_subdirectory(${PROJECT_SOURCE_DIR}/benchmarks/window ${PROJECT_BINARY_DIR}/benchmarks/window)
endif()
