#include "ui/tables/sorted_table.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>
#include <algorithm>
#include <cmath>

#include "engine/plot/style.hpp"
#include "engine/text/text.hpp"
#include "ui/charts/canvas.hpp"
#include "ui/widgets/glossary.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

void sort_rows(std::vector<Source>& rows, const TableColumn& column, bool descending) {
  struct Key {
    bool blank;
    std::pair<double, std::string> value;
    Source row;
  };
  std::vector<Key> keys;
  keys.reserve(rows.size());
  for (const Source& row : rows) {
    const double number = column.order ? column.order(row).value_or(NAN) : NAN;
    std::string text = column.order ? "" : column.text(row);
    const bool blank = text.empty() && std::isnan(number);
    keys.push_back({blank, {std::isnan(number) ? 0 : number, std::move(text)}, row});
  }
  std::ranges::stable_sort(keys, [descending](const Key& a, const Key& b) {
    if (a.blank != b.blank) {
      return b.blank;  // last in either direction
    }
    return descending ? b.value < a.value : a.value < b.value;
  });
  std::ranges::transform(keys, rows.begin(), &Key::row);
}

}  // namespace

TableColumn axis_column(const AxisValues::Entry& entry) {
  const Axis& axis = entry.axis;
  const bool is_kernel = axis == kernel_axis();
  TableColumn column{.title = axis.label,
                     .text =
                         [axis, is_kernel](const Source& row) {
                           const std::string text = axis.text(row.measurement->point);
                           return is_kernel ? kernel_name(text) : axis.shortened(text);
                         },
                     .side = entry.numeric ? Qt::AlignRight : Qt::AlignLeft,
                     .imported = axis.imported};
  if (entry.numeric || !axis.imported) {
    column.order = [axis](const Source& row) {
      const Case& point = row.measurement->point;
      return axis.imported ? axis.number(point) : static_cast<double>(axis.rank(point));
    };
  }
  return column;
}

class SortedTable::Model : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void reset(TableRows rows) {
    beginResetModel();
    table_ = std::move(rows);
    endResetModel();
  }

  const TableRows& table() const { return table_; }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
  }

  int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (!index.isValid()) {
      return {};
    }
    const Source& row = table_.rows[index.row()];
    const TableColumn& column = table_.columns[index.column()];
    switch (role) {
      case Qt::DisplayRole:
        return shown(column.text(row));
      case Qt::DecorationRole:
        return index.column() == 0 && !row.measurement->imported
                   ? kernel_icon(row.measurement->point.kernel)
                   : QVariant();
      case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
      case Qt::ForegroundRole:
        return table_.colour(row, column);
      case Qt::ToolTipRole: {
        QStringList lines;
        std::ranges::transform(table_.tip(row), std::back_inserter(lines), shown);
        return plain_tip(lines.join('\n'));
      }
      default:
        return {};
    }
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation == Qt::Vertical || section < 0 || section >= columnCount({})) {
      return {};
    }
    const TableColumn& column = table_.columns[section];
    if (role == Qt::TextAlignmentRole) {
      return (Qt::AlignVCenter | column.side).toInt();
    }
    if (role == Qt::ToolTipRole) {
      return explained_tip(
          (shown(column.tip) + "\nClick, or press Enter in this column, to sort.").trimmed(),
          shown(column.title));
    }
    return role == Qt::DisplayRole ? shown(column.title) : QVariant();
  }

 private:
  TableRows table_;
};

SortedTable::SortedTable(Selection& selection, std::string sort_column)
    : selection_(selection),
      model_(new Model(this)),
      sort_column_(std::move(sort_column)),
      background_([this](const QString&) { present({}); }) {
  setModel(model_);
  setFrameShape(QFrame::NoFrame);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setHorizontalScrollMode(ScrollPerPixel);
  setTabKeyNavigation(false);
  setAlternatingRowColors(true);
  setShowGrid(false);
  setWordWrap(false);
  setIconSize(kernel_icon_size);
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(0);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
  QHeaderView& header = *horizontalHeader();
  header.setHighlightSections(false);
  header.setStretchLastSection(true);
  header.setSortIndicator(-1, Qt::AscendingOrder);
  header.setSortIndicatorShown(true);
  header.setResizeContentsPrecision(200);
  connect(&header, &QHeaderView::sectionClicked, this, &SortedTable::sort_by);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& chosen) {
            if (!chosen.empty()) {
              const Source& row = model_->table().rows[chosen.front().top()];
              selection_.select_point(row.measurement->point, row.run);
            }
          });
  connect(&selection, &Selection::selected, this, &SortedTable::follow_selection);
}

void SortedTable::keyPressEvent(QKeyEvent* event) {
  if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) &&
      currentIndex().isValid()) {
    sort_by(currentIndex().column());
  } else {
    QTableView::keyPressEvent(event);
  }
}

void SortedTable::showEvent(QShowEvent* /*event*/) {
  if (stale_) {
    show_rows(arrange_);
  }
}

void SortedTable::sort_by(int section) {
  const std::string column = model_->table().columns.at(section).key();
  descending_ = std::exchange(sort_column_, column) == column && !descending_;
  show_rows(arrange_);
}

void SortedTable::show_rows(std::function<TableRows()> arrange) {
  arrange_ = std::move(arrange);
  stale_ = !isVisible();
  if (stale_) {
    model_->reset({});  // which lets go of the runs
    return;
  }
  background_.run_latest([this, make = arrange_, key = sort_column_, descending = descending_] {
    const auto table = std::make_shared<TableRows>(make());
    if (const auto column = std::ranges::find(table->columns, key, &TableColumn::key);
        column != table->columns.end()) {
      sort_rows(table->rows, *column, descending);
    }
    return [this, table] { present(std::move(*table)); };
  });
}

void SortedTable::present(TableRows rows) {
  const TableRows& table = model_->table();
  const bool same_columns =
      rows.comparison == table.comparison &&
      std::ranges::equal(rows.columns, table.columns, [](const auto& a, const auto& b) {
        return a.key() == b.key() && a.widest == b.widest;
      });
  const int current_column = currentIndex().column();
  const QPoint scroll(horizontalScrollBar()->value(), verticalScrollBar()->value());
  model_->reset(std::move(rows));

  int sorted = -1;
  const auto width_of = [&](const std::string& text) {
    return fontMetrics().horizontalAdvance(shown(text));
  };
  for (int i = 0; i < std::ssize(table.columns); ++i) {
    const TableColumn& column = table.columns[i];
    sorted = column.key() == sort_column_ ? i : sorted;
    if (!same_columns) {
      const int cells =
          column.widest ? width_of(*column.widest) + 12 : std::min(sizeHintForColumn(i) + 14, 280);
      setColumnWidth(i, std::max(cells, width_of(column.title) + 28));
    }
  }
  horizontalHeader()->setSortIndicator(sorted,
                                       descending_ ? Qt::DescendingOrder : Qt::AscendingOrder);
  follow_selection();
  if (currentIndex().isValid() && current_column > 0 && same_columns) {
    setCurrentIndex(currentIndex().siblingAtColumn(current_column));
  }
  horizontalScrollBar()->setValue(scroll.x());
  verticalScrollBar()->setValue(scroll.y());
}

void SortedTable::follow_selection() {
  const TableRows& table = model_->table();
  // A pair stands for its point in either run.
  const bool any_run =
      table.comparison || std::ranges::count(table.runs, selection_.picked_in(), &RunPtr::get) == 0;
  const auto is_selected = [&](const Source& row) {
    return (any_run || row.run == selection_.picked_in()) &&
           row.measurement->point == selection_.point();
  };
  if (selectionModel()->hasSelection() && currentIndex().isValid() &&
      is_selected(table.rows[currentIndex().row()])) {
    return;
  }
  const auto found =
      selection_.point() ? std::ranges::find_if(table.rows, is_selected) : table.rows.end();
  if (found == table.rows.end()) {
    clearSelection();
  } else {
    selectionModel()->setCurrentIndex(
        model_->index(static_cast<int>(found - table.rows.begin()),
                      std::max(currentIndex().column(), 0)),
        QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  }
}

}  // namespace wf
