warpfold_program(warpfold . warpfold_measure warpfold_grade warpfold_command Threads::Threads)
# Not -O0: the linker would then take this folder's copies of std::string's members for all others.
target_compile_options(warpfold PRIVATE ${WARPFOLD_LIGHT_OPTIMISING})
