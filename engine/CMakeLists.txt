warpfold_library(warpfold_model model PUBLIC fmt::fmt)
set_source_files_properties(model/resources.cpp PROPERTIES
                            COMPILE_DEFINITIONS WARPFOLD_VERSION="${PROJECT_VERSION}")
warpfold_embed(warpfold_model kernels/*.cu kernels/*.cuh kernels/*.hpp
               resources/*.json resources/*.md)

warpfold_library(warpfold_formats formats PUBLIC warpfold_model nlohmann_json::nlohmann_json)
warpfold_library(warpfold_client client PUBLIC warpfold_formats)
