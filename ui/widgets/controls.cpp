#include "ui/widgets/controls.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>

namespace wf {

QWidget* stack(const QWidgetList& widgets, QWidget* growing, QWidget* parent) {
  auto* layout = new QVBoxLayout(parent);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  for (QWidget* widget : widgets) {
    layout->addWidget(widget, widget == growing ? 1 : 0);
  }
  return parent;
}

QSplitter* split(Qt::Orientation orientation, const QWidgetList& widgets, const QList<int>& sizes) {
  auto* splitter = new QSplitter(orientation);
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  for (QWidget* widget : widgets) {
    splitter->addWidget(widget);
  }
  splitter->setSizes(sizes);
  return splitter;
}

void scale_type(QWidget& widget, double scale, bool bold) {
  // The window's style sheet would undo a plain setFont() whenever the theme is applied.
  widget.setStyleSheet(QString("#%1 { font-size: %2px; font-weight: %3; }")
                           .arg(widget.objectName())
                           .arg(qRound(QFontInfo(QApplication::font()).pixelSize() * scale))
                           .arg(bold ? "bold" : "normal"));
}

QToolButton* add_button(QToolBar& bar, const QString& name, QAction* action) {
  bar.addAction(action);
  auto* button = qobject_cast<QToolButton*>(bar.widgetForAction(action));
  button->setObjectName(name);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

void add_caption(QToolBar& bar, const QString& text, QWidget* field, int indent) {
  auto* caption = new QLabel(text);
  caption->setProperty("role", "hint");
  caption->setContentsMargins(indent, 0, 0, 0);
  caption->setBuddy(field);
  caption->setMinimumWidth(caption->sizeHint().width() + 3);  // for the kerning that a key undoes
  bar.addWidget(caption);
}

}  // namespace wf
