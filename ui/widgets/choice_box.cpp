#include "ui/widgets/choice_box.hpp"

#include <QAbstractItemView>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QStandardItemModel>
#include <QStylePainter>
#include <QStyledItemDelegate>

#include "ui/widgets/strings.hpp"

namespace wf {

ChoiceBox::ChoiceBox(const QStringList& ids, std::function<void()> edited)
    : edited_(std::move(edited)) {
  addItems(ids);
  choose({});
  setItemDelegate(new QStyledItemDelegate(this));  // the default one draws no check boxes
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(6);
  setFocusPolicy(Qt::StrongFocus);
  view()->setMinimumWidth(view()->sizeHintForColumn(0) + 20);
  view()->installEventFilter(this);
  view()->viewport()->installEventFilter(this);
  connect(this, &QComboBox::activated, this, [this](int row) {
    choose(itemText(row));
    edited_();
  });
}

bool ChoiceBox::checked(int row) const {
  return itemData(row, Qt::CheckStateRole).toInt() == Qt::Checked;
}

QString ChoiceBox::chosen() const {
  QStringList ids;
  for (int row = 0; row < count(); ++row) {
    if (checked(row)) {
      ids << itemText(row);
    }
  }
  return ids.join(',');
}

void ChoiceBox::choose(const QString& ids) {
  const QStringList list = ids.split(',');
  for (int row = 0; row < count(); ++row) {
    setItemData(row, list.contains(itemText(row)) ? Qt::Checked : Qt::Unchecked,
                Qt::CheckStateRole);
  }
  if (!view()->isVisible()) {
    setCurrentIndex(findText(list.front()));
  }
  update();
}

void ChoiceBox::describe_item(int row, const QString& tip, const QString& why_not) {
  QStandardItem* item = qobject_cast<QStandardItemModel*>(model())->item(row);
  item->setEnabled(why_not.isEmpty());
  item->setToolTip(plain_tip(why_not.isEmpty() ? tip : why_not));
}

void ChoiceBox::toggle(int row) {
  const bool allowed = checked(row) ? chosen().contains(',')
                                    : model()->index(row, 0).flags().testFlag(Qt::ItemIsEnabled);
  if (allowed) {
    setItemData(row, checked(row) ? Qt::Unchecked : Qt::Checked, Qt::CheckStateRole);
    update();
    edited_();
  }
}

void ChoiceBox::paintEvent(QPaintEvent* /*event*/) {
  QStyleOptionComboBox option;
  initStyleOption(&option);
  const int room =
      style()
          ->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this)
          .width();
  const QStringList ids = chosen().split(',');
  option.currentText = ids.join(", ");
  if (ids.size() > 1 && fontMetrics().horizontalAdvance(option.currentText) > room - 4) {
    option.currentText = QString("%1 and %2 more").arg(ids.front()).arg(ids.size() - 1);
  }
  QStylePainter painter(this);
  painter.drawComplexControl(QStyle::CC_ComboBox, option);
  painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

void ChoiceBox::wheelEvent(QWheelEvent* event) {
  event->ignore();  // scrolling the panel must not change what it passes over
}

bool ChoiceBox::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::MouseButtonRelease && watched == view()->viewport()) {
    constexpr int check_box_width = 24;
    const QPoint at = static_cast<QMouseEvent*>(event)->position().toPoint();
    if (const QModelIndex item = view()->indexAt(at); item.isValid() && at.x() < check_box_width) {
      toggle(item.row());
      return true;
    }
  }
  if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space) {
    toggle(view()->currentIndex().row());
    return true;
  }
  return QComboBox::eventFilter(watched, event);
}

}  // namespace wf
