#pragma once

#include "engine/plot/estimate_chart.hpp"
#include "ui/picture/export.hpp"
#include "ui/session/selection.hpp"
#include "ui/views/edit/attempt_pane.hpp"

class QComboBox;

namespace wf {

class ChartView;

/// The answers of `warpfold estimate` for the last few attempts, beside recorded curves. They stay
/// in this pane: no run ever holds one.
class EstimatePane : public AttemptPane {
 public:
  EstimatePane();

  std::optional<Figure> figure() const;
  void set_scale(double scale);

 private:
  Tracer::Job job_for(const Attempt& attempt) override;
  void show_text(const QString& text) override;

  Selection selection_;  // its own, since its points are not those of the session's run
  QComboBox* gpu_ = nullptr;
  ChartView* chart_;
  std::vector<EstimatedKernel> shown_;  // the newest last
};

}  // namespace wf
