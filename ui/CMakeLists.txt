find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg GLOBAL)

# The time goes into Qt's own code, so more optimising would only lengthen the build. At this level
# GCC takes the value of an empty std::optional to be read (GCC bug 80635).
set(light_optimising -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# What charts show is worked out without Qt.
warpfold_library(warpfold_figures figures PUBLIC warpfold_formats)
target_compile_options(warpfold_figures PRIVATE ${light_optimising})

warpfold_glob(sources .)
list(FILTER sources EXCLUDE REGEX "/ui/(\\./)?figures/")
add_library(warpfold_ui STATIC ${sources})
target_link_libraries(warpfold_ui PUBLIC warpfold_figures warpfold_client Qt6::Widgets
                                  PRIVATE Qt6::Charts Qt6::Svg)
set_target_properties(warpfold_ui PROPERTIES AUTOMOC ON)
target_compile_options(warpfold_ui PRIVATE ${light_optimising})
target_precompile_headers(warpfold_ui PRIVATE
  <algorithm> <functional> <map> <memory> <optional> <span> <fmt/core.h>
  <QAbstractItemView> <QApplication> <QBoxLayout> <QComboBox> <QLabel> <QMainWindow> <QMenu>
  <QMouseEvent> <QPainter> <QPainterPath> <QStyleOption> <QThreadPool> <QTimer> <QToolButton>)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(warpfold_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
