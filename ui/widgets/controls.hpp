// The pieces that every view builds its bars and layouts from.
#pragma once

#include <QComboBox>
#include <QSplitter>
#include <QToolBar>
#include <QToolButton>
#include <functional>
#include <optional>

#include "engine/text/enum_table.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

/// Stacks the widgets with no gaps, in `parent` or a new widget. `growing` takes the spare height.
QWidget* stack(const QWidgetList& widgets, QWidget* growing, QWidget* parent = new QWidget);

/// None of the widgets can be collapsed.
QSplitter* split(Qt::Orientation orientation, const QWidgetList& widgets, const QList<int>& sizes);

/// Sets the size of a named widget's type, relative to the usual one.
void scale_type(QWidget& widget, double scale, bool bold = false);

/// A button that Tab reaches, but that a click does not take the keyboard to.
QToolButton* add_button(QToolBar& bar, const QString& name, QAction* action);

/// Its underlined letter leads to the field.
void add_caption(QToolBar& bar, const QString& text, QWidget* field, int indent);

/// With its caption, if there is one.
template <class Field>
Field* add_field(QToolBar& bar, const char* name, const QString& caption, const QString& tip,
                 int indent = 0, Field* field = new Field) {
  field->setObjectName(name);
  field->setToolTip(tip);
  field->setAccessibleName(caption.isEmpty() ? tip : QString(caption).remove('&'));
  if (!caption.isEmpty()) {
    add_caption(bar, caption, field, indent);
  }
  bar.addWidget(field);
  return field;
}

// Lists of enumerators. An item's data is its id; an item with none stands for no choice.

template <class Enum, class Label = std::identity>
void add_choices(QComboBox& box, Label label_of_id = {}) {
  for (const std::string_view id : ids_of<Enum>()) {
    box.addItem(label_of_id(shown(id)), shown(id));
  }
}

template <class Enum>
std::optional<Enum> choice_of(const QComboBox& box) {
  const std::string id = box.currentData().toString().toStdString();
  return id.empty() ? std::nullopt : std::optional(parse_id<Enum>(id));
}

/// -1 if the list does not have it.
template <class Enum>
int row_of_choice(const QComboBox& box, Enum value) {
  return box.findData(shown(id_of(value)));
}

/// Leaves the list as it is if it does not have the value.
template <class Enum>
void set_choice(QComboBox& box, Enum value) {
  if (const int row = row_of_choice(box, value); row >= 0) {
    box.setCurrentIndex(row);
  }
}

}  // namespace wf
