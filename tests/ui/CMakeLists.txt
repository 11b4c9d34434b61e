find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

warpfold_tests(window_tests . warpfold_ui test_support Qt6::Test)
target_compile_definitions(window_tests PRIVATE
                           WARPFOLD_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           WARPFOLD_TEST_PYTHON="$<$<TARGET_EXISTS:warpfold_module>:${WARPFOLD_TEST_PYTHON}>"
                           WARPFOLD_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
add_dependencies(window_tests warpfold warpfold-gui)
