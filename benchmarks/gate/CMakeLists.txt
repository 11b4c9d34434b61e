warpfold_program(gate_benchmark . warpfold_core)
