#pragma once

#include <QAbstractTableModel>
#include <QTableView>
#include <memory>
#include <vector>

#include "engine/analysis/comparison.hpp"
#include "ui/session/background.hpp"
#include "ui/session/selection.hpp"

namespace wf {

/// A comparison, with the runs that it points into. All are null, or none is.
struct Compared {
  RunPtr before;
  RunPtr after;
  std::shared_ptr<const Comparison> comparison;
};

/// Some of a comparison's pairs in some order, under the columns that suit them.
struct PairRows {
  Compared compared;
  std::vector<int> columns;  // places in the list of all columns
  std::vector<const PointPair*> rows;
};

class PairModel : public QAbstractTableModel {
 public:
  void set_rows(PairRows rows);
  const PairRows& rows() const { return rows_; }

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  PairRows rows_;
};

/// A comparison's matched points, or its unmatched ones, as a sortable table whose current row is
/// the selected point.
class PairTable : public QTableView {
 public:
  PairTable(Selection& selection, bool matched);

  void set_compared(Compared compared);
  bool idle() const { return !background_.busy(); }

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void sort_by(int section);
  void refresh();
  void present(PairRows rows);
  void follow_selection();

  Selection& selection_;
  bool matched_;
  Compared compared_;
  PairModel model_;
  int sort_column_;  // among all columns
  bool descending_ = false;
  Background background_;
};

}  // namespace wf
