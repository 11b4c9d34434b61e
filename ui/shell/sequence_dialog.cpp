#include "ui/shell/sequence_dialog.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>

#include "ui/shell/presenter.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

void open_sequence_dialog(QWidget& window, Presenter& presenter) {
  auto* dialog = new QDialog(&window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(shown(presenter.path().section('/', -1).toStdString()));
  auto* list = new QListWidget;
  list->setAccessibleName("Views");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  buttons->button(QDialogButtonBox::Close)->setIcon({});
  const auto add_move = [&](const char* name, const QString& text, int by) {
    QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
    button->setObjectName(name);
    QObject::connect(button, &QPushButton::clicked, dialog, [&presenter, list, by] {
      const int row = list->currentRow();
      if (row >= 0 && row + by >= 0 && row + by < list->count()) {
        by == 0 ? presenter.remove(row) : presenter.move(row, row + by);
      }
    });
  };
  add_move("earlier", "Move &up", -1);
  add_move("later", "Move &down", 1);
  add_move("remove", "&Remove", 0);
  const auto fill = [&presenter, list] {
    const QSignalBlocker quiet(list);
    list->clear();
    for (const SavedView& view : presenter.views()) {
      list->addItem(QString("%1. %2").arg(list->count() + 1).arg(shown(view.title.toStdString())));
    }
    list->setCurrentRow(presenter.position());
  };
  fill();
  // Queued, as the list may be in the middle of the click that caused the change.
  QObject::connect(&presenter, &Presenter::changed, dialog, fill, Qt::QueuedConnection);
  QObject::connect(list, &QListWidget::currentRowChanged, &presenter, &Presenter::show);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  auto* layout = new QVBoxLayout(dialog);
  layout->addWidget(list);
  layout->addWidget(buttons);
  dialog->resize(560, 320);
  dialog->open();
}

}  // namespace wf
