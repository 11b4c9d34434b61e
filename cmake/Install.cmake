# What is installed beside the library. The programs hold all their data and find each other side
# by side, so the installed tree can be moved.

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

# Libraries from outside the system's folders, such as conda's, must still be found afterwards. The
# build has the same path, or CMake would reserve room with empty entries, which mean "this folder".
set_target_properties(${programs} PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/warpfold" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)

# Each release of a distribution has another libfmt, so the archive brings its own, with its notice.
get_target_property(fmt_kind fmt::fmt TYPE)
if(fmt_kind STREQUAL "SHARED_LIBRARY")
  install(IMPORTED_RUNTIME_ARTIFACTS fmt::fmt LIBRARY DESTINATION lib/warpfold
          COMPONENT archive EXCLUDE_FROM_ALL)
  install(FILES /usr/share/doc/libfmt-dev/copyright DESTINATION lib/warpfold RENAME libfmt.copyright
          COMPONENT archive EXCLUDE_FROM_ALL OPTIONAL)
endif()
