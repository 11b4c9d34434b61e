#include "ui/views/why/why_page.hpp"

#include <QTextBrowser>
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/analysis/remedies.hpp"
#include "engine/plot/why_chart.hpp"
#include "engine/session/lesson.hpp"
#include "engine/text/text.hpp"
#include "ui/charts/chart_view.hpp"
#include "ui/session/preference_action.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/glossary.hpp"

namespace wf {
namespace {

std::string chosen_id(const QComboBox& box) {
  return box.currentData().toString().toStdString();
}

void add_kernel(QComboBox& box, const std::string& id) {
  box.addItem(shown(kernel_name(id)), QString::fromStdString(id));
}

}  // namespace

WhyPage::WhyPage(Session& session)
    : session_(session), text_(new QTextBrowser), chart_(new ChartView(pointing_)) {
  text_->setObjectName("explanation");
  text_->setAccessibleName("Explanation");
  text_->setFrameShape(QFrame::NoFrame);
  text_->document()->setDocumentMargin(10);
  QSplitter* rows = split(Qt::Vertical, {chart_, text_}, {7600, 2400});
  stack({make_bar(), rows}, rows, this);
  setFocusProxy(chart_);
  for (const auto signal : {&Selection::run_changed, &Selection::selected}) {
    connect(&session.selection, signal, this, &WhyPage::refresh);
  }
}

QWidget* WhyPage::make_bar() {
  auto* bar = new QToolBar;
  kernels_ = add_field<QComboBox>(*bar, "why-kernel", "&Kernel", "The kernel to explain", 4);
  baselines_ =
      add_field<QComboBox>(*bar, "why-baseline", "&against", "The kernel to compare it with", 4);
  point_list_ = add_field<QComboBox>(*bar, "why-point", "a&t", "The point to explain", 4);
  for (QComboBox* box : {kernels_, baselines_, point_list_}) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    box->setMaximumWidth(240);
    box->setMaxVisibleItems(24);
  }
  Selection& selection = session_.selection;
  connect(kernels_, &QComboBox::activated, this, [this] { choose_kernel(chosen_id(*kernels_)); });
  connect(baselines_, &QComboBox::activated, this, [this] {
    baseline_ = chosen_id(*baselines_);
    refresh();
  });
  connect(point_list_, &QComboBox::activated, this, [this, &selection](int row) {
    selection.select_point(points_.at(row)->point, run_.get());
  });
  open_lesson_ = new QAction("Go to the &lesson", this);
  connect(open_lesson_, &QAction::triggered, this, [this] {
    session_.preferences.side_pane = true;
    choose_kernel(std::string(lesson_->id));
    emit session_.changed();
  });
  add_button(*bar, "why-lesson", open_lesson_);
  QAction* counters = counters_action(session_, this);
  counters->setIconText("Read counters");
  add_button(*bar, "counters-switch", counters);
  return bar;
}

void WhyPage::choose_kernel(const std::string& id) {
  Selection& selection = session_.selection;
  const int row = point_list_->currentIndex();
  const PointList theirs = points_of_kernel(explainable_points(*run_), id);
  const Measurement* same_input =
      selection.point() && row >= 0 ? with_baselines({points_[row]}, theirs)[0].baseline : nullptr;
  same_input != nullptr ? selection.select_point(same_input->point, run_.get())
                        : selection.select_kernel(id);
}

void WhyPage::showEvent(QShowEvent* /*event*/) {
  refresh();
}

void WhyPage::refresh() {
  if (!isVisible()) {
    return;
  }
  const Selection& selection = session_.selection;
  run_ = selection.picked_run();
  const PointList all = explainable_points(*run_);
  const std::vector<std::string> kernels = AxisValues(all).values(kernel_axis());
  std::string kernel = selection.kernel().empty() ? first_lesson(*run_) : selection.kernel();
  if (selection.kernel().empty() && !kernels.empty() && std::ranges::count(kernels, kernel) == 0) {
    kernel = kernels.front();
  }
  if (std::exchange(kernel_, kernel) != kernel) {
    baseline_.reset();
  }
  points_ = points_of_kernel(all, kernel);
  const std::string baseline = baseline_.value_or(baseline_in(*run_, kernel_or_user(kernel)));
  offer(kernels, baseline);

  const auto picked = std::ranges::find_if(
      points_, [&](const Measurement* m) { return m->point == selection.point(); });
  if (all.empty()) {
    show_nothing(fmt::format("This run has {}. Turn on “Read counters”, and run it on a GPU.",
                             why_unexplained(*run_)));
  } else if (points_.empty() || (selection.point() && picked == points_.end())) {
    show_nothing(fmt::format("This run has no counters of {}{}.", printable(kernel),
                             points_.empty() ? "" : " at the selected point"));
  } else {
    const auto pairs = with_baselines(points_, points_of_kernel(all, baseline));
    // With no point picked, the largest at which both kernels have counters.
    const auto compared = std::ranges::max_element(
        pairs, {}, [](const Explained& pair) { return pair.baseline != nullptr; });
    const auto row = selection.point() ? picked - points_.begin() : compared - pairs.begin();
    point_list_->setCurrentIndex(static_cast<int>(row));
    show_explained(pairs[row]);
  }
}

void WhyPage::offer(const std::vector<std::string>& kernels, const std::string& baseline) {
  for (QComboBox* box : {kernels_, baselines_, point_list_}) {
    box->clear();
    box->setEnabled(box == kernels_ ? !kernels.empty() : !points_.empty());
  }
  baselines_->addItem("no other", QString());
  for (const std::string& id : kernels) {
    add_kernel(*kernels_, id);
    if (id != kernel_) {
      add_kernel(*baselines_, id);
    }
  }
  kernels_->setCurrentIndex(kernels_->findData(QString::fromStdString(kernel_)));
  baselines_->setCurrentIndex(std::max(baselines_->findData(QString::fromStdString(baseline)), 0));
  for (const std::string& label : point_labels(points_)) {
    point_list_->addItem(shown(label));
  }
  point_list_->setCurrentIndex(-1);
}

void WhyPage::show_explained(const Explained& explained) {
  chart_->set_chart(std::make_shared<const Chart>(describe_why(run_, explained)));
  std::vector<std::string> sentences = explain(explained);
  if (explained.baseline == nullptr && baselines_->currentIndex() > 0) {
    sentences.push_back(printable(chosen_id(*baselines_)) + " has no counters on this input.");
  }
  QStringList lines;
  std::ranges::transform(sentences, std::back_inserter(lines), shown);
  text_->setPlainText(lines.join('\n'));
  mark_terms(*text_->document());
  lesson_ = lesson_for(*explained.point);
  open_lesson_->setEnabled(lesson_ != nullptr);
}

void WhyPage::show_nothing(const std::string& reason) {
  chart_->set_chart(
      std::make_shared<const Chart>(Chart{.blank = "There are no counters to show."}));
  text_->setPlainText(shown(reason));
  open_lesson_->setEnabled(false);
}

std::optional<Figure> WhyPage::figure() const {
  return chart_->chart().groups.empty() ? std::nullopt : std::optional(chart_->figure());
}

QJsonObject WhyPage::state() const {
  return {{"kernel", QString::fromStdString(kernel_)},
          {"baseline", baselines_->currentData().toString()},
          {"point", point_list_->currentText()}};
}

void WhyPage::restore(const QJsonObject& state) {
  session_.selection.select_kernel(state["kernel"].toString().toStdString());
  refresh();
  baseline_ = state["baseline"].toString().toStdString();
  if (const int row = point_list_->findText(state["point"].toString()); row >= 0) {
    session_.selection.select_point(points_[row]->point, run_.get());
  }
  refresh();
}

bool WhyPage::next_kernel(int direction) {
  const int row = kernels_->currentIndex() + direction;
  if (row < 0 || row >= kernels_->count()) {
    return false;
  }
  choose_kernel(kernels_->itemData(row).toString().toStdString());
  return true;
}

void WhyPage::set_scale(double scale) {
  chart_->set_scale(scale);
  scale_type(*text_, scale);
}

}  // namespace wf
