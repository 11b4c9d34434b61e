warpfold_library(warpfold_model model PUBLIC fmt::fmt)
target_compile_definitions(warpfold_model PRIVATE WARPFOLD_VERSION="${PROJECT_VERSION}")
warpfold_embed(warpfold_model kernels/*.cu kernels/*.cuh engine/host/cpu_*.cpp
               resources/*.json resources/*.md)
