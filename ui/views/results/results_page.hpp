#pragma once

#include "ui/charts/page.hpp"
#include "ui/session/session.hpp"

class QLabel;

namespace wf {

class ChartPage;
class FactsLine;
class PointTable;

/// The Results tab: the runs on screen as a chart of any kind, with their table on request.
/// Its actions choose the kind of chart and what stands around it.
class ResultsPage : public Page {
 public:
  explicit ResultsPage(Session& session);

  std::optional<Figure> figure() const override;
  QJsonObject state() const override;
  void restore(const QJsonObject& state) override;
  void set_scale(double scale) override;
  bool idle() const override;

 private:
  QWidget* make_footing();
  void add_commands();
  void arrange();
  void find_facts();

  Session& session_;
  ChartPage* chart_;
  PointTable* table_;
  QLabel* experiment_text_;
  FactsLine* facts_;
  bool enlarged_ = false;
  Background fact_finder_;
};

}  // namespace wf
