// Which of the open runs are drawn together.
#include <algorithm>

#include "engine/plot/overlay.hpp"
#include "ui/session/run_store.hpp"

namespace wf {

Qt::ItemFlags RunStore::flags(const QModelIndex& index) const {
  return QAbstractListModel::flags(index).setFlag(Qt::ItemIsUserCheckable, index.isValid());
}

bool RunStore::setData(const QModelIndex& index, const QVariant& value, int role) {
  const bool ticked = value.toInt() == Qt::Checked;
  if (!index.isValid() || role != Qt::CheckStateRole || (!ticked && overlaid_rows().size() < 2)) {
    return false;
  }
  entries_.at(index.row()).ticked = ticked;
  // What the user has put together must outlast the next experiment that is looked at.
  for (Entry& entry : entries_) {
    entry.browsed = entry.browsed && !(ticked && entry.ticked);
  }
  show(!ticked && index.row() == current_row() ? overlaid_rows().back() : current_row());
  return true;
}

void RunStore::tick_all(bool ticked) {
  for (Entry& entry : entries_) {
    entry.ticked = ticked;
  }
  show(current_row());
}

std::vector<int> RunStore::overlaid_rows() const {
  std::vector<int> rows;
  for (int row = rowCount({}) - 1; row >= 0; --row) {
    if (entries_[row].ticked) {
      rows.push_back(row);
    }
  }
  return rows;
}

Overlay RunStore::overlay_of(const std::vector<int>& rows) const {
  Overlay overlay;
  for (const int row : rows) {
    const Entry& entry = entries_.at(row);
    overlay.runs.push_back(entry.run);
    overlay.names.push_back(entry.path.empty() ? name_of(entry).toStdString() : entry.path);
  }
  overlay.names = file_labels(overlay.names);
  return overlay;
}

void RunStore::publish() {
  selection_.set_overlay(overlay_of(overlaid_rows()));
  if (!entries_.empty()) {
    emit dataChanged(index(0), index(rowCount({}) - 1));
  }
}

}  // namespace wf
