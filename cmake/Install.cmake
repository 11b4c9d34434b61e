# Installs everything except the library. The programs embed their data and look for each other in
# the same folder, so the installed tree can be moved.

install(TARGETS warpfold DESTINATION bin)
install(FILES README.md DESTINATION share/doc/warpfold)
install(DIRECTORY docs examples DESTINATION share/doc/warpfold)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME warpfold)
install(FILES packaging/completion.zsh DESTINATION share/zsh/site-functions RENAME _warpfold
        COMPONENT outside_debian)
install(FILES packaging/completion.zsh DESTINATION share/zsh/vendor-completions RENAME _warpfold
        COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES packaging/completion.fish DESTINATION share/fish/vendor_completions.d
        RENAME warpfold.fish)

set(programs warpfold)
if(WARPFOLD_GUI)
  list(APPEND programs warpfold-gui)
  install(TARGETS warpfold-gui DESTINATION bin)
  install(FILES packaging/warpfold.desktop DESTINATION share/applications)
  install(FILES resources/icons/warpfold.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()

# Installed programs must still find non-system libraries, such as conda's. The build uses the same
# RPATH; otherwise CMake pads it with empty entries, which mean "the current folder".
set_target_properties(${programs} PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/warpfold" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)

# Each release of a distribution has a different libfmt, so the archive includes it and its notice.
get_target_property(fmt_kind fmt::fmt TYPE)
if(fmt_kind STREQUAL "SHARED_LIBRARY")
  install(IMPORTED_RUNTIME_ARTIFACTS fmt::fmt LIBRARY DESTINATION lib/warpfold
          COMPONENT archive EXCLUDE_FROM_ALL)
  install(FILES /usr/share/doc/libfmt-dev/copyright DESTINATION lib/warpfold RENAME libfmt.copyright
          COMPONENT archive EXCLUDE_FROM_ALL OPTIONAL)
endif()
