# CPack's settings. A build with no window gives the package warpfold-engine.

set(WARPFOLD_MAINTAINER "unspecified" CACHE STRING "The Maintainer field of the .deb")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageParts.cmake)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Measure GPU reductions and see why their speeds differ")
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "${WARPFOLD_MAINTAINER}")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# Not Depends: these are in NVIDIA's repository, and a toolkit from anywhere else works too.
set(toolkit ${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "cuda-nvrtc-${toolkit}, cuda-cudart-dev-${toolkit}, cuda-crt-${toolkit}, ${WARPFOLD_CCCL_PACKAGE}-${toolkit}, openssh-client")

set(CPACK_PACKAGE_DESCRIPTION
    "Checks and times CUDA reduction kernels, runs them in a warp-level simulator,
and brings a header-only library of the fastest.")
if(WARPFOLD_GUI)
  set(CPACK_PACKAGE_NAME warpfold)
  string(APPEND CPACK_PACKAGE_DESCRIPTION "\nThe window links Qt Charts, which is under the GPL-3.0.")
  # Qt loads these at run time, so they are not detected as link dependencies.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS qt6-wayland)
  set(other warpfold-engine)
else()
  set(CPACK_PACKAGE_NAME warpfold-engine)
  string(APPEND CPACK_PACKAGE_DESCRIPTION "\nThis package is for servers, and has no window.")
  set(other warpfold)
endif()
set(CPACK_DEBIAN_PACKAGE_CONFLICTS ${other})
set(CPACK_DEBIAN_PACKAGE_REPLACES ${other})
set(CPACK_PACKAGE_FILE_NAME ${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
