warpfold_program(warpfold-window-benchmark . warpfold_ui)
target_compile_options(warpfold-window-benchmark PRIVATE -O1)
