#pragma once

#include <QPersistentModelIndex>
#include <optional>
#include <vector>

#include "ui/charts/page.hpp"
#include "ui/views/compare/pair_table.hpp"

class QComboBox;
class QListWidget;
class QTabWidget;
class QToolBar;
class QToolButton;

namespace wf {

class ChartPage;
class RunStore;
class Session;

/// Two open runs, point by point: a chart of the ratios over their tables and warnings.
class ComparePage : public Page {
 public:
  explicit ComparePage(Session& session);

  std::optional<Figure> figure() const override;
  void set_scale(double scale) override;
  bool idle() const override;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QWidget* make_bar();
  QWidget* make_tables();
  QComboBox* add_list(QToolBar& bar, const char* name, const QString& caption,
                      QPersistentModelIndex& side);
  void follow_store();
  void choose_runs();
  void refresh();
  void present(const Chart& chart);

  const PointPair* selected_pair() const;
  QString why_not_again(const PointPair& pair) const;
  void update_buttons();
  void measure(const std::vector<Case>& points);

  Session& session_;
  RunStore& store_;
  QPersistentModelIndex old_;
  QPersistentModelIndex new_;
  bool follows_screen_ = true;  // the runs are yet to be chosen to suit those on screen
  bool keeps_old_ = false;      // the user chose it, so a new run is compared with it too
  Compared compared_;
  std::vector<Case> doubtful_;  // those that can be measured here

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
