find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg GLOBAL)

warpfold_library(warpfold_ui . PUBLIC warpfold_session Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
set_target_properties(warpfold_ui PROPERTIES AUTOMOC ON)
target_compile_options(warpfold_ui PRIVATE ${WARPFOLD_LIGHT_OPTIMISING})
target_precompile_headers(warpfold_ui PRIVATE
  <algorithm> <functional> <map> <memory> <optional> <set> <span> <fmt/core.h>
  <QAbstractItemView> <QApplication> <QBoxLayout> <QComboBox> <QLabel> <QMainWindow> <QMenu>
  <QMouseEvent> <QPainter> <QPainterPath> <QStyleOption> <QThreadPool> <QTimer> <QToolButton>)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(warpfold_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
