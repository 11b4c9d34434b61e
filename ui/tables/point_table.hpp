#pragma once

#include <QAbstractTableModel>
#include <QTableView>
#include <string>
#include <vector>

#include "ui/session/background.hpp"
#include "ui/session/selection.hpp"
#include "ui/tables/point_columns.hpp"

namespace wf {

/// The points of the runs on screen in some order, under the columns that suit them.
struct PointRows {
  std::vector<RunPtr> runs;
  std::vector<std::string> labels;  // of the runs, if there are several
  std::vector<PointColumn> columns;
  std::vector<Source> rows;
};

class PointModel : public QAbstractTableModel {
 public:
  void set_rows(PointRows rows);
  const PointRows& rows() const { return rows_; }

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  PointRows rows_;
};

/// The runs on screen as a sortable table, whose current row is the selected point.
class PointTable : public QTableView {
 public:
  explicit PointTable(Selection& selection);

  bool idle() const { return !background_.busy(); }

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void sort_by(int section);
  void refresh();
  void present(PointRows rows);
  void follow_selection();

  Selection& selection_;
  PointModel model_;
  std::string sort_column_;  // its key; empty for the order of measuring
  bool descending_ = false;
  Background background_;
};

}  // namespace wf
