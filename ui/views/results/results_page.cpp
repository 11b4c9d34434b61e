#include "ui/views/results/results_page.hpp"

#include <QLabel>
#include <QResizeEvent>
#include <QSplitter>
#include <QToolBar>

#include "engine/formats/built_in.hpp"
#include "engine/session/lesson.hpp"
#include "engine/text/text.hpp"
#include "ui/charts/chart_page.hpp"
#include "ui/session/preference_action.hpp"
#include "ui/tables/point_table.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {

/// One line, which drops its details when they do not fit.
class FactsLine : public QLabel {
 public:
  FactsLine() {
    setObjectName("kernel-facts");
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  }

  void show_facts(const QString& headline, const QString& details) {
    headline_ = headline;
    whole_ = details.isEmpty() ? headline : headline + " · " + details;
    fit();
  }

  void fit() { setText(fontMetrics().horizontalAdvance(whole_) < width() ? whole_ : headline_); }

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { fit(); }

 private:
  QString headline_;
  QString whole_;
};

ResultsPage::ResultsPage(Session& session)
    : session_(session),
      chart_(new ChartPage(session.selection, View::curves)),
      table_(new PointTable(session.selection)),
      experiment_text_(plain_label()),
      facts_(new FactsLine),
      fact_finder_([this](const QString& problem) { facts_->show_facts(problem, {}); }) {
  chart_->offer_views();
  experiment_text_->setObjectName("experiment-text");
  experiment_text_->setProperty("role", "banner");
  QSplitter* rows = split(Qt::Vertical, {chart_, table_}, {3700, 1700});
  stack({experiment_text_, rows, make_footing()}, rows, this);
  setFocusProxy(chart_);
  add_commands();
  connect(&session, &Session::experiment_shown, chart_, &ChartPage::start_from);
  connect(&session, &Session::changed, this, &ResultsPage::arrange);
  connect(&session.selection, &Selection::run_changed, this, &ResultsPage::find_facts);
  connect(&session.selection, &Selection::selected, this, &ResultsPage::find_facts);
  arrange();
}

QWidget* ResultsPage::make_footing() {
  auto* bar = new QToolBar;
  bar->setProperty("role", "footing");
  auto* room = new QWidget;
  room->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar->addWidget(stack({facts_}, facts_, room));
  add_button(*bar, "lesson-switch", lesson_action(session_, this));
  QAction* table = preference_action(session_, &Preferences::table, "Table", this);
  table->setShortcut(Qt::CTRL | Qt::Key_T);
  table->setToolTip("Show every point in a table (Ctrl+T)");
  connect(table, &QAction::triggered, this, [this](bool on) {
    emit session_.raise_asked(this);
    (on ? static_cast<QWidget*>(table_) : chart_)->setFocus();
  });
  add_button(*bar, "table-switch", table);
  addAction(table);
  return bar;
}

void ResultsPage::add_commands() {
  QAction* text =
      preference_action(session_, &Preferences::experiment_text, "&What to look for", this);
  text->setShortcut(Qt::Key_F8);
  addAction(text);
  for (int number = 1; const View view : every<View>()) {
    const QKeySequence keys = number <= 9 ? QString("Alt+%1").arg(number++) : QString();
    addAction("Chart: " + shown(info_of(view).title), keys, this, [this, view] {
      chart_->show_view(view);
      emit session_.raise_asked(this);
      chart_->setFocus();
    })->setObjectName("chart-" + shown(id_of(view)));
  }
}

void ResultsPage::arrange() {
  const Preset* preset = find_preset(session_.selection.run()->preset);
  experiment_text_->setText(preset != nullptr ? shown(preset->text) : "");
  experiment_text_->setVisible(!enlarged_ && session_.preferences.experiment_text &&
                               preset != nullptr);
  table_->setVisible(session_.preferences.table);
}

void ResultsPage::find_facts() {
  const Selection& selection = session_.selection;
  const std::string id =
      selection.kernel().empty() ? first_lesson(*selection.run()) : selection.kernel();
  fact_finder_.run_latest([this, kernel = find_kernel(id), chosen = !selection.kernel().empty(),
                           run = selection.run(), picked = selection.measurement()] {
    std::string line;
    std::string details;
    const auto is_its = [&](const Measurement& m) { return m.point.kernel == kernel->id; };
    if (kernel != nullptr && (chosen || std::ranges::any_of(run->points, is_its))) {
      const RunFacts facts = run_facts(*run, *kernel, picked);
      line = kernel_name(kernel->id) + ": " + facts.headline;
      details = facts.basis.substr(0, facts.basis.find(". "));
    }
    return [this, line, details] { facts_->show_facts(shown(line), shown(details)); };
  });
}

std::optional<Figure> ResultsPage::figure() const {
  return chart_->figure();
}

QJsonObject ResultsPage::state() const {
  return chart_->state();
}

void ResultsPage::restore(const QJsonObject& state) {
  chart_->restore(state);
}

void ResultsPage::set_scale(double scale) {
  enlarged_ = scale > 1;
  chart_->set_scale(scale);
  scale_type(*facts_, scale);
  facts_->fit();
  arrange();
}

bool ResultsPage::idle() const {
  return chart_->idle() && table_->idle() && !fact_finder_.busy();
}

}  // namespace wf
