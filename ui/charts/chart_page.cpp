#include "ui/charts/chart_page.hpp"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QToolBar>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "engine/session/freeing.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/units.hpp"
#include "ui/charts/chart_view.hpp"
#include "ui/charts/filter_controls.hpp"
#include "ui/charts/request_json.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

using Items = std::vector<std::pair<QString, QVariant>>;

/// Leaves an open or unchanged list alone, since this happens for every point that is measured.
void fill(QComboBox& box, const Items& items, const QVariant& current) {
  if (box.view()->isVisible()) {
    return;
  }
  bool same = box.count() == static_cast<int>(items.size());
  for (int i = 0; same && i < box.count(); ++i) {
    same = box.itemData(i) == items[i].second && box.itemText(i) == items[i].first;
  }
  if (!same) {
    box.clear();
    for (const auto& [text, data] : items) {
      box.addItem(text, data);
    }
    box.view()->setMinimumWidth(std::min(box.view()->sizeHintForColumn(0) + 40, 400));
  }
  box.setCurrentIndex(box.findData(current));
}

/// All sizes, or an even choice of very many.
Items size_items(const std::vector<uint64_t>& sizes, uint64_t current) {
  const size_t stride = sizes.size() / 100 + 1;
  Items items;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (i % stride == 0 || sizes[i] == current || i + 1 == sizes.size()) {
      items.emplace_back("at " + shown(format_count(sizes[i])), qulonglong{sizes[i]});
    }
  }
  return items;
}

template <class Enum>
QVariant data_of(Enum value) {
  return shown(id_of(value));
}

}  // namespace

ChartPage::ChartPage(Selection& selection, View view)
    : selection_(selection),
      request_{.view = view},
      bar_(new QToolBar),
      filter_(new FilterControls(request_.only, [this] { refresh(); })),
      chart_(new ChartView(selection)),
      background_([this](const QString& problem) {
        chart_->set_chart(std::make_shared<const Chart>(Chart{.blank = problem.toStdString()}));
      }) {
  bar_->setIconSize({14, 14});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(bar_);
  layout->addWidget(filter_);
  layout->addWidget(chart_, 1);
  add_controls();
  setFocusProxy(chart_);
  connect(&selection, &Selection::run_changed, this, [this] { refresh(); });
  connect(&selection, &Selection::overlay_changed, this, [this] { refresh(); });
  connect(&selection, &Selection::run_replaced, this, [this] { run_replaced_ = true; });
}

ChartPage::ChartPage(Selection& selection, Presented presented)
    : ChartPage(selection, View::curves) {
  setObjectName("ratios");
  selection.disconnect(this);
  presented_ = std::move(presented);
  request_.metric = Metric::ratio;
}

void ChartPage::follow_axis(const Run& run) {
  // The user's choice of axis holds for the next run, unless that has another of its own.
  const std::optional<Axis> x = default_request(run).x;
  if (x != std::exchange(default_x_, x) || (x && x->imported)) {
    request_.x = x;
    request_.log_x.reset();
  }
  std::erase_if(request_.only, [](const auto& entry) { return entry.first.imported; });
}

void ChartPage::compare(Overlay runs) {
  if (runs.runs.empty() || compared_.runs.empty() ||
      runs.runs.front()->sweeps != compared_.runs.front()->sweeps) {
    request_.only.clear();
    chart_->reset_zoom();
  }
  if (!runs.runs.empty()) {
    follow_axis(*runs.runs.front());
  }
  if (std::exchange(compared_, runs) != runs || runs.runs.empty()) {
    refresh();
  }
}

std::optional<Figure> ChartPage::figure() const {
  const Chart& chart = chart_->chart();
  return chart.plots.empty() && chart.groups.empty() && !chart.heat_map
             ? std::nullopt
             : std::optional(chart_->figure());
}

void ChartPage::set_scale(double scale) {
  chart_->set_scale(scale);
}

Metric ChartPage::usual_metric() const {
  // An experiment's metric was chosen for its own view, and for the curves.
  return view() == defaults_.view || view() == View::curves ? defaults_.metric : Metric::bandwidth;
}

void ChartPage::start_from(const ChartRequest& defaults) {
  request_ = defaults_ = defaults;
  refresh();
}

void ChartPage::offer_views() {
  views_ = add_list(
      "chart-kind", "The kind of chart (Alt+1, Alt+2, …)",
      [this](const QVariant& id) { show_view(parse_id<View>(id.toString().toStdString())); });
  for (const View view : every<View>()) {
    views_.box->addItem(shown(info_of(view).title), data_of(view));
  }
  bar_->insertAction(metric_.slot, views_.slot);
  views_.slot->setVisible(true);
  setTabOrder(views_.box, metric_.box);
  connect(&selection_, &Selection::hidden_changed, this, [this] { refresh(); });
}

void ChartPage::show_view(View view) {
  const bool chosen = request_.metric != usual_metric();
  if (std::exchange(request_.view, view) != view) {
    request_.metric = chosen ? request_.metric : usual_metric();
    request_.log_x.reset();
    request_.log_y.reset();
    refresh();
  }
}

QJsonObject ChartPage::state() const {
  QJsonObject state = to_json(request_);
  const ZoomText zoom = zoom_text(chart_->chart(), chart_->zoom());
  if (!zoom.x.empty()) {
    state["x-range"] = QString::fromStdString(zoom.x);
    state["y-range"] = QString::fromStdString(zoom.y);
  }
  return state;
}

void ChartPage::restore(const QJsonObject& state) {
  request_ = request_from(state);
  zoom_ = {state["x-range"].toString().toStdString(), state["y-range"].toString().toStdString()};
  run_replaced_ = false;
  refresh();
}

void ChartPage::showEvent(QShowEvent* /*event*/) {
  if (stale_) {
    refresh();
  }
}

ChartPage::Control ChartPage::add_list(const QString& name, const QString& tip,
                                       const std::function<void(const QVariant&)>& chosen) {
  auto* box = new QComboBox;
  box->setObjectName(name);
  box->setToolTip(plain_tip(tip));
  box->setAccessibleName(tip);
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  box->setMaxVisibleItems(24);
  connect(box, &QComboBox::activated, this, [this, box, chosen] {
    chosen(box->currentData());
    refresh();
  });
  QAction* slot = bar_->addWidget(box);
  slot->setVisible(false);
  return {box, slot};
}

QAction* ChartPage::add_toggle(const QString& text, const QString& tip,
                               std::optional<bool>& setting) {
  QAction* action = bar_->addAction(text);
  action->setToolTip(tip);
  action->setCheckable(true);
  action->setVisible(false);
  connect(action, &QAction::triggered, this, [this, &setting](bool on) {
    setting = on;
    refresh();
  });
  return action;
}

void ChartPage::add_controls() {
  metric_ = add_list("metric", "What the chart shows", [this](const QVariant& choice) {
    request_.metric = parse_id<Metric>(choice.toString().toStdString());
    request_.log_y.reset();
  });
  baseline_ =
      add_list("baseline", "The kernel that speed-ups are relative to",
               [this](const QVariant& id) { request_.baseline = id.toString().toStdString(); });
  baseline_.box->setMaximumWidth(205);
  reference_ = add_list("reference", "The run that the other runs are compared with",
                        [this](const QVariant& place) { request_.reference = place.toUInt(); });
  reference_.box->setMaximumWidth(170);
  x_ = add_list("x", "The x axis", [this](const QVariant& choice) {
    request_.x = axis_with_key(choice.toString());
    request_.log_x.reset();
    request_.log_y.reset();
  });
  x_.box->setMaximumWidth(205);
  size_ = add_list("size", "The number of elements",
                   [this](const QVariant& choice) { request_.size = choice.toULongLong(); });
  clock_ = add_list("clock",
                    "Device time is measured on the GPU, between two CUDA events. Call time is the "
                    "wall-clock time until the result is on the host. CPU kernels, Thrust and "
                    "pageable copies have only a call time.",
                    [this](const QVariant& choice) {
                      request_.clock = parse_id<Clock>(choice.toString().toStdString());
                    });
  phases_ = add_list("phases", "The phases that are stacked", [this](const QVariant& choice) {
    request_.call_phases_only = choice.toBool();
  });
  log_x_ = add_toggle("Log x", "Logarithmic x axis", request_.log_x);
  log_y_ = add_toggle("Log y", "Logarithmic y axis", request_.log_y);

  QAction* filter = filter_->add_button_to(*bar_);
  QAction* fit = bar_->addAction(themed_icon("fit"), "Show all", chart_, &ChartView::reset_zoom);
  fit->setToolTip("Undo the zoom (0, or a double click)");
  fit->setVisible(false);
  connect(chart_, &ChartView::zoom_changed, fit,
          [this, fit] { fit->setVisible(chart_->zoomed()); });
  for (QAction* action : {log_x_, log_y_, filter, fit}) {
    bar_->widgetForAction(action)->setFocusPolicy(Qt::TabFocus);
    bar_->widgetForAction(action)->setObjectName(action->text());
  }
}

void ChartPage::refresh() {
  stale_ = !isVisible();
  if (stale_) {
    return;
  }
  const Overlay overlay = presented_ ? compared_ : selection_.overlay();
  // The filter and the zoom hold for another run of the same overlay, and for a run that comes
  // back.
  if (std::exchange(run_replaced_, false) && overlay.runs != chart_->chart().runs) {
    request_.only.clear();
    follow_axis(*selection_.run());
    chart_->reset_zoom();
    // The tuning chart is the one for a run of `tune`, and is blank for any other.
    const View usual = default_request(*selection_.run()).view;
    if (views_.box != nullptr && (usual == View::tuning || request_.view == View::tuning)) {
      request_.view = usual;
    }
  }
  if (views_.box != nullptr) {
    set_choice(*views_.box, view());
    request_.hidden = selection_.hidden();
  }
  request_.run_names = overlay.names;
  background_.run_latest([this, runs = overlay.runs, request = request_] {
    Described described = describe_chart(runs, request);
    if (runs.empty()) {
      described.chart.blank = "Open, drop or measure a second run to compare.";
    }
    return [this, shared = share_large(std::move(described))] { present(shared); };
  });
}

void ChartPage::present(const std::shared_ptr<const Described>& described) {
  chart_->set_chart({described, &described->chart});
  if (presented_) {
    presented_(described->chart);
  }
  // Controls that the user has changed since must not jump back.
  if (!background_.busy()) {
    if (const auto zoom = std::exchange(zoom_, std::nullopt)) {
      try {
        zoom->x.empty() ? chart_->reset_zoom()
                        : chart_->set_zoom(parse_zoom(chart_->chart(), *zoom));
      } catch (const InputError&) {
        chart_->reset_zoom();  // the run's file has changed since
      }
    }
    offer_metrics(*described);
    update_controls(described->request, described->axes);
    filter_->present({described, &described->axes}, described->request.only);
  }
}

void ChartPage::offer(const Control& control, bool wanted, const Items& items,
                      const QVariant& current) {
  if (wanted) {
    fill(*control.box, items, current);
  }
  control.slot->setVisible(wanted && !items.empty());
}

void ChartPage::offer_metrics(const Described& described) {
  const ChartRequest& made = described.request;
  Items runs;
  for (const std::string& label : chart_->chart().run_labels) {
    runs.emplace_back("to " + shown(label), qulonglong{runs.size()});
  }
  Items metrics;
  for (const Metric metric : described.metrics) {
    if (metric != Metric::ratio || !runs.empty()) {
      metrics.emplace_back(shown(info_of(metric).label), data_of(metric));
    }
  }
  const bool free = !presented_ && info_of(view()).any_metric;
  offer(metric_, free, metrics, data_of(made.metric));
  offer(reference_, free && made.metric == Metric::ratio, runs, qulonglong{made.reference});
}

void ChartPage::offer_x(const ChartRequest& made, const AxisValues& axes) {
  Items items;
  for (const auto& [axis, values, numeric, varies] : axes.entries()) {
    // Another tool's size is one of its axes already.
    const bool wanted = values.size() > 1 && !axis.derived && items.size() < 100 &&
                        (axes.has_native() || axis != size_axis());
    if (wanted || axis == made.x) {
      items.emplace_back("by " + shown(axis.imported ? axis.label : lower_case(axis.label)),
                         key_of(axis));
    }
  }
  offer(x_, info_of(view()).any_x, items, key_of(*made.x));
}

void ChartPage::update_controls(const ChartRequest& made, const AxisValues& axes) {
  const bool curves = view() == View::curves;
  const bool ladder = view() == View::ladder;

  Items kernels;
  for (const std::string& id : axes.values(kernel_axis())) {
    if (kernels.size() < 100 || id == made.baseline) {
      kernels.emplace_back("over " + shown(id), QString::fromStdString(id));
    }
  }
  offer(baseline_,
        (ladder && axes.has_native() && made.metric != Metric::ratio) ||
            (info_of(view()).any_metric && made.metric == Metric::speedup),
        kernels, QString::fromStdString(made.baseline));

  offer_x(made, axes);

  const uint64_t size = made.size.value_or(0);
  offer(
      size_,
      (!curves && !info_of(view()).all_sizes) || (shows_one_size(made) && axes.varies(size_axis())),
      size_items(axes.sizes(), size), qulonglong{size});
  offer(clock_, view() != View::memory && (axes.has_two_clocks() || !axes.has_imported()),
        {{"Device time", data_of(Clock::device)}, {"Call time", data_of(Clock::call)}},
        data_of(made.clock));
  offer(phases_, view() == View::memory,
        {{"All phases", false}, {"Transfer, compute, copy back", true}}, made.call_phases_only);

  const auto& plots = chart_->chart().plots;
  log_x_->setVisible(!plots.empty() && plots[0].x.scale != Scale::category);
  log_x_->setChecked(made.log_x.value_or(false));
  log_y_->setVisible(!plots.empty());
  log_y_->setChecked(made.log_y.value_or(false));
}

}  // namespace wf
