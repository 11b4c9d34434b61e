warpfold_program(warpfold . warpfold_sweep warpfold_client CLI11::CLI11
                 warpfold_completion Threads::Threads)
# Parsing happens once, and optimising CLI11 takes longer than all the other files together.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O0)
