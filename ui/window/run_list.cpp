#include "ui/window/run_list.hpp"

#include <QAction>
#include <QMessageBox>
#include <QPersistentModelIndex>

#include "ui/measuring/run_store.hpp"

namespace wf {

RunList::RunList(RunStore& store, const std::function<void()>& repeat) : store_(store) {
  setAccessibleName("Runs");
  setModel(&store);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setTextElideMode(Qt::ElideMiddle);  // the card or the time, at the end, tells runs apart
  setFixedHeight(3 * (fontMetrics().height() + 2) + 8);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  addAction("Load its settings", this, repeat);
  addAction("Close", QKeySequence::Delete, this, &RunList::close_current)
      ->setShortcutContext(Qt::WidgetShortcut);
  connect(this, &QListView::activated, this, repeat);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& chosen) {
            if (!chosen.empty()) {
              store_.show(chosen.front().top());
            }
          });
  connect(&store, &RunStore::current_changed, this, &RunList::follow_store);
}

void RunList::follow_store() {
  setCurrentIndex(store_.index(store_.current_row()));
}

void RunList::close_current() {
  const int row = store_.current_row();
  if (row < 0 || store_.live(row)) {
    return;
  }
  if (!store_.unsaved(row)) {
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
