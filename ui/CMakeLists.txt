find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg GLOBAL)
find_package(GIF 5.1 REQUIRED)

warpfold_library(warpfold_ui . PUBLIC warpfold_session Qt6::Widgets
                 PRIVATE Qt6::Charts Qt6::Svg GIF::GIF)
set_target_properties(warpfold_ui PROPERTIES AUTOMOC ON)
target_compile_options(warpfold_ui PRIVATE ${WARPFOLD_LIGHT_OPTIMISING})
target_precompile_headers(warpfold_ui PRIVATE
  <algorithm> <functional> <map> <memory> <optional> <set> <span> <fmt/core.h>
  <QAbstractItemView> <QApplication> <QBoxLayout> <QComboBox> <QLabel> <QMainWindow> <QMenu>
  <QMouseEvent> <QPainter> <QPainterPath> <QStyleOption> <QThreadPool> <QTimer> <QToolButton>)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(warpfold_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md
     ${PROJECT_SOURCE_DIR}/docs/*.png ${PROJECT_SOURCE_DIR}/docs/*.cu)
qt_add_resources(warpfold_ui manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
