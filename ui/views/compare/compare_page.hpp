#pragma once

#include <QPersistentModelIndex>
#include <functional>
#include <optional>
#include <vector>

#include "ui/charts/page.hpp"
#include "ui/views/compare/pair_table.hpp"

class QComboBox;
class QListWidget;
class QTabWidget;
class QToolButton;

namespace wf {

class ChartPage;
class RunStore;

/// Two open runs, point by point: a chart of the ratios over their tables and warnings.
class ComparePage : public Page {
 public:
  /// Measures those points of the run in that row of the store.
  using MeasureAgain = std::function<void(int row, const std::vector<Case>& points)>;

  ComparePage(Selection& selection, RunStore& store, MeasureAgain measure_again);

  std::optional<Figure> figure() const override;
  bool wants_table() const override { return false; }
  bool wants_setup() const override { return false; }
  void set_scale(double scale) override;

  /// `here` is an empty run of the engine that would measure. Without one, `obstacle` says why.
  void set_engine(std::optional<Run> here, const QString& obstacle);
  bool idle() const;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QWidget* make_bar();
  QWidget* make_tables();
  QComboBox* make_list(const char* name, QPersistentModelIndex& side);
  void follow_store();
  void choose_runs();
  void refresh();
  void present(const Chart& chart);

  const PointPair* selected_pair() const;
  QString why_not_again(const PointPair& pair) const;
  void update_buttons();
  void measure(const std::vector<Case>& points);

  Selection& selection_;
  RunStore& store_;
  MeasureAgain measure_again_;
  QPersistentModelIndex old_;
  QPersistentModelIndex new_;
  bool follows_screen_ = true;  // the runs are yet to be chosen to suit those on screen
  bool keeps_old_ = false;      // the user chose it, so a new run is compared with it too
  Compared compared_;
  std::vector<Case> doubtful_;  // those that can be measured here
  std::optional<Run> here_;
  QString obstacle_;

  QComboBox* old_list_ = nullptr;
  QComboBox* new_list_ = nullptr;
  ChartPage* chart_;
  QTabWidget* tabs_ = nullptr;
  PairTable* matched_;
  PairTable* unmatched_;
  QListWidget* warnings_ = nullptr;
  QToolButton* again_ = nullptr;
  QToolButton* all_again_ = nullptr;
};

}  // namespace wf
