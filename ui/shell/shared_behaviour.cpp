#include "ui/shell/shared_behaviour.hpp"

#include <QApplication>
#include <QDockWidget>
#include <QHelpEvent>
#include <QLabel>
#include <QTimer>
#include <QToolButton>
#include <QToolTip>

#include "ui/shell/workspace.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/glossary.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {

SharedBehaviour::SharedBehaviour(Workspace& workspace) : workspace_(workspace) {
  qApp->installEventFilter(this);
}

bool SharedBehaviour::is_bar_list(const QObject* object) const {
  const auto* list = qobject_cast<const QComboBox*>(object);
  return list != nullptr && !list->isEditable() && list->window() == workspace_.window() &&
         qobject_cast<QToolBar*>(list->parent()) != nullptr &&
         qobject_cast<QDockWidget*>(list->parent()->parent()) == nullptr;
}

bool SharedBehaviour::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::FocusIn && is_bar_list(watched) &&
      static_cast<QFocusEvent*>(event)->reason() == Qt::ShortcutFocusReason) {
    QTimer::singleShot(0, static_cast<QComboBox*>(watched), &QComboBox::showPopup);
  } else if (event->type() == QEvent::Hide && is_bar_list(watched->parent())) {
    QTimer::singleShot(0, this, [this] { workspace_.current_page().setFocus(); });
  } else if (event->type() == QEvent::Show && watched->objectName() == "qt_toolbar_ext_button") {
    static_cast<QToolButton*>(watched)->setIcon(themed_icon("line-on"));
  } else if (event->type() == QEvent::ToolTip) {
    auto* label = qobject_cast<QLabel*>(watched);
    if (label != nullptr && label->toolTip().isEmpty() && label->window() == workspace_.window()) {
      QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), terms_tip(label->text()),
                         label);
      return true;
    }
  }
  return false;
}

}  // namespace wf
