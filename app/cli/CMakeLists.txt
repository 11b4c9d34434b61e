warpfold_program(warpfold . warpfold_sweep warpfold_client CLI11::CLI11
                 warpfold_completion Threads::Threads)
# Parsing happens once, and fully optimising CLI11 takes longer than all the other files together.
# Not -O0: the linker would then take this file's copies of std::string's members for all others.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O1)
