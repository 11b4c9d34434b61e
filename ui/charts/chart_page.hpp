#pragma once

#include <functional>
#include <vector>

#include "engine/plot/describe.hpp"
#include "ui/charts/page.hpp"
#include "ui/charts/zoom_options.hpp"
#include "ui/session/background.hpp"
#include "ui/session/selection.hpp"

class QAction;
class QComboBox;
class QToolBar;

namespace wf {

class ChartView;
class FilterControls;

/// A chart of the selected run, under the controls that suit its kind.
class ChartPage : public Page {
 public:
  /// Told of every chart that comes on screen.
  using Presented = std::function<void(const Chart&)>;

  ChartPage(Selection& selection, View view);
  /// Shows the ratios of the runs that are given to compare(), not of the selection's.
  ChartPage(Selection& selection, Presented presented);

  /// The old run and the new, or none.
  void compare(Overlay runs);

  std::optional<Figure> figure() const override;
  void set_scale(double scale) override;

  View view() const { return request_.view; }
  /// Forgets the user's choices, and takes those of an experiment.
  void start_from(const ChartRequest& defaults);
  /// Adds the list of the kinds of chart, and leaves out the kernels that the selection hides.
  void offer_views();
  void show_view(View view);
  QJsonObject state() const override;
  void restore(const QJsonObject& state) override;
  bool idle() const override { return !isVisible() || (!stale_ && !background_.busy()); }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  /// A list whose choice changes the request.
  struct Control {
    QComboBox* box = nullptr;
    QAction* slot = nullptr;  // its place in the bar
  };

  void add_controls();
  Control add_list(const QString& name, const QString& tip,
                   const std::function<void(const QVariant&)>& chosen);
  QAction* add_toggle(const QString& text, const QString& tip, std::optional<bool>& setting);
  void follow_axis(const Run& run);
  Metric usual_metric() const;
  void refresh();
  void present(const std::shared_ptr<const Described>& described);
  void update_controls(const ChartRequest& made, const AxisValues& axes);
  static void offer(const Control& control, bool wanted,
                    const std::vector<std::pair<QString, QVariant>>& items,
                    const QVariant& current);
  void offer_metrics(const Described& described);
  void offer_x(const ChartRequest& made, const AxisValues& axes);

  Selection& selection_;
  ChartRequest request_;
  std::optional<Axis> default_x_;  // of the run on screen
  bool stale_ = true;
  bool run_replaced_ = false;     // since the chart was last made
  ChartRequest defaults_;         // of the experiment
  std::optional<ZoomText> zoom_;  // for the next chart
  Control views_;
  Presented presented_;  // set while it compares
  Overlay compared_;

  QToolBar* bar_;
  FilterControls* filter_;
  ChartView* chart_;
  Control metric_;
  Control baseline_;
  Control reference_;
  Control x_;
  Control size_;
  Control clock_;
  Control phases_;
  QAction* log_x_ = nullptr;
  QAction* log_y_ = nullptr;
  Background background_;
};

}  // namespace wf
