warpfold_program(warpfold-gui . warpfold_ui CLI11::CLI11)
# Nothing here is hot, and optimising CLI11 would take longer than the rest of the file.
target_compile_options(warpfold-gui PRIVATE -O0)
