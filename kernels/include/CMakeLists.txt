# The header-only library. Another project can add this folder alone.
add_library(warpfold_headers INTERFACE)
add_library(warpfold::warpfold ALIAS warpfold_headers)
target_include_directories(warpfold_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
