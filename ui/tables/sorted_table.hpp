#pragma once

#include <QTableView>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/axis_values.hpp"
#include "engine/plot/chart.hpp"
#include "ui/session/background.hpp"
#include "ui/session/selection.hpp"

namespace wf {

struct TableColumn {
  std::string title;
  std::function<std::string(const Source&)> text;
  /// Sorted by text where there is none.
  std::function<std::optional<double>(const Source&)> order;
  Qt::Alignment side = Qt::AlignLeft;
  /// A sample that sets the width. Without one, the cells do.
  std::optional<std::string> widest;
  std::string tip;
  bool imported = false;  // an axis of another tool's, whose title may be that of any column

  /// The same column in the next table too.
  std::string key() const { return imported ? "=" + title : title; }
};

TableColumn axis_column(const AxisValues::Entry& entry);

struct TableRows {
  std::vector<RunPtr> runs;  // with `comparison`, they keep every Source alive
  std::shared_ptr<const Comparison> comparison;
  std::vector<TableColumn> columns;
  std::vector<Source> rows;
  std::function<std::vector<std::string>(const Source&)> tip;
  std::function<QVariant(const Source&, const TableColumn&)> colour;
};

/// A sortable table whose current row is the selected point.
class SortedTable : public QTableView {
 public:
  /// An empty `sort_column` leaves the rows in their order.
  SortedTable(Selection& selection, std::string sort_column);
  bool idle() const { return !background_.busy(); }

 protected:
  /// `arrange` is called on another thread, and again for each sorting.
  void show_rows(std::function<TableRows()> arrange);
  void keyPressEvent(QKeyEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  class Model;

  void sort_by(int section);
  void present(TableRows rows);
  void follow_selection();

  Selection& selection_;
  Model* model_;
  std::function<TableRows()> arrange_;
  std::string sort_column_;  // its key
  bool descending_ = false;
  bool stale_ = false;  // rows wait until they can be seen
  Background background_;
};

}  // namespace wf
