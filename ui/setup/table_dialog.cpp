#include "ui/setup/table_dialog.hpp"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>
#include <QVBoxLayout>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "ui/session/run_store.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {
namespace {

class TableDialog : public QDialog {
 public:
  TableDialog(QWidget& window, const std::string& path, std::shared_ptr<const TablePreview> table)
      : QDialog(&window), table_(std::move(table)), unit_(new QComboBox), missing_(plain_label()) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Open " + shown(path.substr(path.rfind('/') + 1)));
    unit_->setObjectName("unit");
    unit_->setPlaceholderText("Choose");
    for (const std::string_view id : table_unit_ids()) {
      unit_->addItem(shown(id == "us" ? "µs" : id), shown(id));
    }
    missing_->setObjectName("missing");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    open_ = buttons->button(QDialogButtonBox::Open);
    auto* form = new QFormLayout;
    form->setFieldGrowthPolicy(QFormLayout::FieldsStayAtSizeHint);
    form->addRow("&Unit", unit_);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(
        plain_label("Check what each column holds. If each kernel has a column of its "
                    "own, mark them all as times."));
    layout->addWidget(make_preview());
    layout->addLayout(form);
    layout->addWidget(missing_);
    layout->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(unit_, &QComboBox::currentIndexChanged, this, &TableDialog::follow_choices);
    follow_choices();
    unit_->setFocus();
    resize(680, 420);
  }

  /// Columns go by number, since a title may have a comma.
  TableOptions options() const {
    TableOptions told{.unit =
                          unit_->isEnabled() ? unit_->currentData().toString().toStdString() : ""};
    for (size_t i = 0; i < roles_.size(); ++i) {
      const auto role = choice_of<Role>(*roles_[i]);
      append(told.columns, ",", role ? fmt::format("{}={}", id_of(*role), i + 1) : "");
    }
    return told;
  }

 private:
  QComboBox* make_role_list(const PlainColumn& column) {
    auto* list = new QComboBox;
    list->setAccessibleName("What " + shown(column.title) + " holds");
    list->addItem("Automatic");
    for (const Role role : chosen_roles) {
      list->addItem(role == Role::time ? "Time or rate" : shown(capitalised(id_of(role))),
                    shown(id_of(role)));
    }
    set_choice(*list, column.role);
    connect(list, &QComboBox::currentIndexChanged, this, &TableDialog::follow_choices);
    return roles_.emplace_back(list);
  }

  QWidget* make_preview() {
    const auto columns = static_cast<int>(table_->columns.size());
    auto* grid = new QTableWidget(static_cast<int>(table_->rows.size()) + 1, columns);
    grid->setEditTriggers(QAbstractItemView::NoEditTriggers);
    grid->setSelectionMode(QAbstractItemView::NoSelection);
    grid->setFocusPolicy(Qt::NoFocus);
    grid->setTabKeyNavigation(false);
    grid->verticalHeader()->hide();
    grid->horizontalHeader()->setDefaultSectionSize(130);
    grid->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    for (int column = 0; column < columns; ++column) {
      grid->setHorizontalHeaderItem(column,
                                    new QTableWidgetItem(shown(table_->columns[column].title)));
      grid->setCellWidget(0, column, make_role_list(table_->columns[column]));
      for (int row = 0; const std::vector<std::string>& cells : table_->rows) {
        grid->setItem(++row, column, new QTableWidgetItem(shown(cells.at(column))));
      }
    }
    grid->setRowHeight(0, roles_.at(0)->sizeHint().height() + 2);
    return grid;
  }

  void follow_choices() {
    size_t times = 0;
    size_t sizes = 0;
    bool needs_unit = false;
    for (size_t i = 0; i < roles_.size(); ++i) {
      const auto role = choice_of<Role>(*roles_[i]);
      times += role == Role::time ? 1 : 0;
      sizes += role == Role::size ? 1 : 0;
      needs_unit = needs_unit || (role == Role::time && table_->columns[i].unit == nullptr);
    }
    unit_->setEnabled(needs_unit);
    missing_->setText(times == 0  ? "Mark a column as a time or rate."
                      : sizes > 1 ? "Only one column can be the size. Make the others axes."
                      : needs_unit && unit_->currentIndex() < 0
                          ? "The header gives no unit, so choose one."
                          : "");
    open_->setEnabled(missing_->text().isEmpty());
  }

  std::shared_ptr<const TablePreview> table_;
  std::vector<QComboBox*> roles_;
  QComboBox* unit_;
  QLabel* missing_;
  QPushButton* open_ = nullptr;
};

}  // namespace

void ask_about_unclear_tables(QWidget& window, RunStore& runs) {
  QObject::connect(&runs, &RunStore::table_unclear, &window,
                   [&](const std::string& path, const std::shared_ptr<const TablePreview>& table) {
                     auto* dialog = new TableDialog(window, path, table);
                     QObject::connect(dialog, &QDialog::accepted, &runs, [&runs, dialog, path] {
                       runs.open_table(path, dialog->options());
                     });
                     dialog->open();
                   });
}

}  // namespace wf
