#include "ui/tables/point_table.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>
#include <algorithm>
#include <cmath>
#include <tuple>

#include "engine/plot/axis_values.hpp"
#include "engine/plot/overlay.hpp"
#include "engine/plot/wording.hpp"
#include "ui/charts/canvas.hpp"
#include "ui/widgets/strings.hpp"
#include "ui/widgets/tables.hpp"

namespace wf {
namespace {

std::string cell_text(const PointRows& table, const Source& row, const PointColumn& column) {
  if (column.text) {
    return column.text(*row.measurement);
  }
  const auto run = std::ranges::find(table.runs, row.run, &RunPtr::get);
  return table.labels.empty() ? "" : table.labels[run - table.runs.begin()];
}

void sort_rows(PointRows& table, const PointColumn& column, bool descending) {
  // Blank cells come last in either direction.
  std::vector<std::tuple<bool, double, std::string, size_t>> keys;
  keys.reserve(table.rows.size());
  for (const Source& row : table.rows) {
    const double number = column.order ? column.order(*row.measurement).value_or(NAN) : NAN;
    std::string text = column.order ? "" : cell_text(table, row, column);
    const bool blank = text.empty() && std::isnan(number);
    keys.emplace_back(blank != descending, std::isnan(number) ? 0 : number, std::move(text),
                      keys.size());
  }
  std::ranges::sort(keys);
  if (descending) {
    std::ranges::reverse(keys);
  }
  const std::vector<Source> rows = table.rows;
  std::ranges::transform(keys, table.rows.begin(),
                         [&](const auto& key) { return rows[std::get<3>(key)]; });
}

/// Brings each case's points together, with the cases in the order in which they first appear.
void interleave(std::vector<Source>& rows) {
  std::map<Case, size_t> places;
  std::vector<std::vector<Source>> groups;
  for (const Source& row : rows) {
    const size_t place = places.try_emplace(row.measurement->point, groups.size()).first->second;
    (place < groups.size() ? groups[place] : groups.emplace_back()).push_back(row);
  }
  rows.clear();
  for (const std::vector<Source>& group : groups) {
    rows.insert(rows.end(), group.begin(), group.end());
  }
}

PointRows arrange(const Overlay& overlay, const std::string& sort_key, bool descending) {
  PointRows result{
      overlay.runs, label_runs(overlay.runs, overlay.names), {}, points_of(overlay.runs)};
  result.columns = columns_for(result.rows, !result.labels.empty());
  if (!result.labels.empty()) {
    interleave(result.rows);
  }
  if (const auto sorted = std::ranges::find(result.columns, sort_key, &PointColumn::key);
      sorted != result.columns.end()) {
    sort_rows(result, *sorted, descending);
  }
  return result;
}

}  // namespace

void PointModel::set_rows(PointRows rows) {
  beginResetModel();
  rows_ = std::move(rows);
  endResetModel();
}

int PointModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.rows.size());
}

int PointModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.columns.size());
}

QVariant PointModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const Source& row = rows_.rows[index.row()];
  const Measurement& m = *row.measurement;
  const PointColumn& column = rows_.columns[index.column()];
  switch (role) {
    case Qt::DisplayRole:
      return shown(cell_text(rows_, row, column));
    case Qt::DecorationRole:
      return index.column() == 0 && !m.imported ? kernel_icon(m.point.kernel) : QVariant();
    case Qt::TextAlignmentRole:
      return (Qt::AlignVCenter | column.side).toInt();
    case Qt::ForegroundRole:
      if (m.status == Status::ok) {
        return {};
      }
      return m.status == Status::skipped ? current_theme().muted : current_theme().danger;
    case Qt::ToolTipRole: {
      QStringList lines;
      for (const std::string& line : point_details(*row.run, m, true)) {
        lines << shown(line);
      }
      return plain_tip(lines.join('\n'));
    }
    default:
      return {};
  }
}

QVariant PointModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation == Qt::Vertical || section < 0 || section >= columnCount({})) {
    return {};
  }
  const PointColumn& column = rows_.columns[section];
  if (role == Qt::TextAlignmentRole) {
    return (Qt::AlignVCenter | column.side).toInt();
  }
  if (role == Qt::ToolTipRole) {
    return "Click, or press Enter in this column, to sort.\n"
           "Rates go by the device time where a point has one.";
  }
  return role == Qt::DisplayRole ? shown(column.title) : QVariant();
}

PointTable::PointTable(Selection& selection)
    : selection_(selection), background_([this](const QString&) { present({}); }) {
  setAccessibleName("Points");
  setModel(&model_);
  set_up_rows(*this);
  setIconSize(kernel_icon_size);
  connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &PointTable::sort_by);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& chosen) {
            if (!chosen.empty()) {
              const Source& row = model_.rows().rows[chosen.front().top()];
              selection_.select_point(row.measurement->point, row.run);
            }
          });
  connect(&selection, &Selection::run_changed, this, &PointTable::refresh);
  connect(&selection, &Selection::overlay_changed, this, &PointTable::refresh);
  connect(&selection, &Selection::selected, this, &PointTable::follow_selection);
}

void PointTable::keyPressEvent(QKeyEvent* event) {
  if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) &&
      currentIndex().isValid()) {
    sort_by(currentIndex().column());
  } else {
    QTableView::keyPressEvent(event);
  }
}

void PointTable::sort_by(int section) {
  const std::string column = model_.rows().columns.at(section).key();
  descending_ = column == sort_column_ && !descending_;
  sort_column_ = column;
  refresh();
}

void PointTable::refresh() {
  background_.run_latest(
      [this, runs = selection_.overlay(), column = sort_column_, down = descending_] {
        auto rows = std::make_shared<PointRows>(arrange(runs, column, down));
        return [this, rows] { present(std::move(*rows)); };
      });
}

void PointTable::present(PointRows rows) {
  const bool new_columns = !std::ranges::equal(
      rows.columns, model_.rows().columns,
      [](const auto& a, const auto& b) { return a.key() == b.key() && a.widest == b.widest; });
  const int current_column = currentIndex().column();
  const QPoint scroll(horizontalScrollBar()->value(), verticalScrollBar()->value());
  model_.set_rows(std::move(rows));
  const std::vector<PointColumn>& columns = model_.rows().columns;
  int sorted = -1;
  for (int i = 0; i < std::ssize(columns); ++i) {
    const PointColumn& column = columns[i];
    sorted = column.key() == sort_column_ ? i : sorted;
    if (new_columns) {
      setColumnWidth(i, std::max(fontMetrics().horizontalAdvance(shown(column.widest)) + 12,
                                 fontMetrics().horizontalAdvance(shown(column.title)) + 28));
    }
  }
  horizontalHeader()->setSortIndicator(sorted,
                                       descending_ ? Qt::DescendingOrder : Qt::AscendingOrder);
  follow_selection();
  if (currentIndex().isValid() && current_column > 0 && !new_columns) {
    setCurrentIndex(currentIndex().siblingAtColumn(current_column));
  }
  horizontalScrollBar()->setValue(scroll.x());
  verticalScrollBar()->setValue(scroll.y());
}

void PointTable::follow_selection() {
  const auto& rows = model_.rows().rows;
  const bool any_run =
      std::ranges::count(model_.rows().runs, selection_.picked_in(), &RunPtr::get) == 0;
  const auto is_selected = [&](const Source& row) {
    return (any_run || row.run == selection_.picked_in()) &&
           row.measurement->point == selection_.point();
  };
  if (selectionModel()->hasSelection() && currentIndex().isValid() &&
      is_selected(rows[currentIndex().row()])) {
    return;
  }
  const auto found = selection_.point() ? std::ranges::find_if(rows, is_selected) : rows.end();
  if (found == rows.end()) {
    clearSelection();
  } else {
    const int row = static_cast<int>(found - rows.begin());
    selectionModel()->setCurrentIndex(
        model_.index(row, std::max(currentIndex().column(), 0)),
        QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  }
}

}  // namespace wf
