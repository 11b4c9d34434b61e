# The header-only library for other projects. FetchContent configures only this.

add_subdirectory(kernels/include)
set(library_folder ${PROJECT_SOURCE_DIR}/kernels/include)
set_target_properties(warpfold_headers PROPERTIES
  EXPORT_NAME warpfold
  INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${library_folder}>;$<INSTALL_INTERFACE:include>")

if(PROJECT_IS_TOP_LEVEL)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(WarpfoldConfigVersion.cmake
                                   COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
  install(DIRECTORY ${library_folder}/warpfold DESTINATION include)
  install(TARGETS warpfold_headers EXPORT WarpfoldConfig)
  install(EXPORT WarpfoldConfig NAMESPACE warpfold:: DESTINATION share/cmake/Warpfold)
  install(FILES ${PROJECT_BINARY_DIR}/WarpfoldConfigVersion.cmake DESTINATION share/cmake/Warpfold)
endif()
