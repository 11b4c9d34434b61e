warpfold_program(step_benchmark . warpfold_ui)
add_dependencies(step_benchmark warpfold)
