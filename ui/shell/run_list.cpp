#include "ui/shell/run_list.hpp"

#include <QAction>
#include <QKeyEvent>
#include <QMessageBox>
#include <QPersistentModelIndex>
#include <algorithm>

#include "ui/session/run_store.hpp"
#include "ui/session/session.hpp"

namespace wf {

RunList::RunList(Session& session, const std::function<void()>& repeat) : store_(session.runs) {
  setAccessibleName("Runs");
  setModel(&store_);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setTextElideMode(Qt::ElideMiddle);  // the GPU or the time, at the end, tells runs apart
  fit_rows();
  setContextMenuPolicy(Qt::ActionsContextMenu);
  addAction("Load its settings", this, repeat);
  addAction("Overlay all", QKeySequence::SelectAll, this, [this] {
    store_.tick_all(true);
  })->setShortcutContext(Qt::WidgetShortcut);
  addAction("Show it alone", this, [this] { store_.tick_all(false); });
  addAction("Close", QKeySequence::Delete, this, &RunList::close_current)
      ->setShortcutContext(Qt::WidgetShortcut);
  connect(this, &QListView::activated, this, repeat);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this, &session](const QItemSelection& chosen) {
            if (!chosen.empty() && chosen.front().top() != store_.current_row()) {
              emit session.navigated();
              store_.show(chosen.front().top());
            }
          });
  connect(&store_, &RunStore::current_changed, this, &RunList::follow_store);
  connect(&store_, &RunStore::changed, this, &RunList::fit_rows);
}

void RunList::fit_rows() {
  const int row = std::max(sizeHintForRow(0), fontMetrics().height());
  setFixedHeight(std::clamp(store_.size(), 3, 8) * row + 2 * frameWidth() + 2);
}

void RunList::toggle(const QModelIndex& index) {
  const bool ticked = index.data(Qt::CheckStateRole).toInt() == Qt::Checked;
  store_.setData(index, ticked ? Qt::Unchecked : Qt::Checked, Qt::CheckStateRole);
}

bool RunList::on_box(const QMouseEvent& event) const {
  const int box_width = style()->pixelMetric(QStyle::PM_IndicatorWidth) + 8;
  return event.button() == Qt::LeftButton && event.position().x() < box_width;
}

// Qt would also select the row whose box is clicked, and that shows its run alone.
void RunList::mousePressEvent(QMouseEvent* event) {
  pressed_box_ = on_box(*event);
  if (pressed_box_) {
    toggle(indexAt(event->position().toPoint()));
  } else {
    QListView::mousePressEvent(event);
  }
}

void RunList::mouseDoubleClickEvent(QMouseEvent* event) {
  if (on_box(*event)) {
    mousePressEvent(event);
  } else {
    QListView::mouseDoubleClickEvent(event);
  }
}

void RunList::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Space) {
    toggle(currentIndex());
  } else {
    QListView::keyPressEvent(event);
  }
}

bool RunList::edit(const QModelIndex& /*index*/, EditTrigger /*trigger*/, QEvent* /*event*/) {
  return false;  // or the delegate would toggle a box once more
}

QItemSelectionModel::SelectionFlags RunList::selectionCommand(const QModelIndex& index,
                                                              const QEvent* event) const {
  // Ctrl and an arrow go to another row, for Space to tick, without showing it.
  const bool passing = event != nullptr && event->isInputEvent() &&
                       (static_cast<const QInputEvent*>(event)->modifiers() & Qt::ControlModifier);
  const bool ticking = pressed_box_ && event != nullptr && event->isPointerEvent();
  return passing || ticking ? QItemSelectionModel::NoUpdate
                            : QListView::selectionCommand(index, event);
}

void RunList::follow_store() {
  selectionModel()->setCurrentIndex(store_.index(store_.current_row()),
                                    QItemSelectionModel::ClearAndSelect);
}

void RunList::close_current() {
  const int row = store_.current_row();
  if (row < 0 || store_.live(row)) {
    return;
  }
  if (!store_.at(row).recovery) {
    store_.discard(row);
    return;
  }
  auto* question = new QMessageBox(QMessageBox::Question, "Close the run",
                                   "This run has not been saved. Discard its measurements?",
                                   QMessageBox::Discard | QMessageBox::Cancel, this);
  question->setAttribute(Qt::WA_DeleteOnClose);
  question->setDefaultButton(QMessageBox::Cancel);
  connect(question, &QMessageBox::finished, this,
          [this, run = QPersistentModelIndex(store_.index(row))](int answer) {
            if (answer == QMessageBox::Discard && run.isValid()) {
              store_.discard(run.row());
            }
          });
  question->open();
}

}  // namespace wf
