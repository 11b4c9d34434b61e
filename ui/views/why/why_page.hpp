#pragma once

#include "engine/analysis/explain.hpp"
#include "ui/charts/page.hpp"
#include "ui/session/session.hpp"

class QAction;
class QComboBox;
class QTextBrowser;

namespace wf {

class ChartView;

/// What the hardware counters say of the selected point, and of its change from another kernel's.
class WhyPage : public Page {
 public:
  explicit WhyPage(Session& session);

  std::optional<Figure> figure() const override;
  QJsonObject state() const override;
  void restore(const QJsonObject& state) override;
  bool next_kernel(int direction) override;
  void set_scale(double scale) override;
  bool idle() const override { return true; }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QWidget* make_bar();
  /// Stays on the picked point's input, if that kernel has it.
  void choose_kernel(const std::string& id);
  void refresh();
  void offer(const std::vector<std::string>& kernels, const std::string& baseline);
  void show_explained(const Explained& explained);
  void show_nothing(const std::string& reason);

  Session& session_;
  RunPtr run_;
  std::string kernel_;
  PointList points_;                     // of kernel_, in run_
  std::optional<std::string> baseline_;  // the user's choice for kernel_
  const KernelInfo* lesson_ = nullptr;

  QComboBox* kernels_ = nullptr;
  QComboBox* baselines_ = nullptr;
  QComboBox* point_list_ = nullptr;
  QAction* open_lesson_ = nullptr;
  QTextBrowser* text_;
  Selection pointing_;  // the chart's own: every bar would be of the selected kernel
  ChartView* chart_;
};

}  // namespace wf
