#include "ui/views/compare/compare_page.hpp"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QListWidget>
#include <QTabWidget>
#include <algorithm>
#include <map>

#include "engine/formats/built_in.hpp"
#include "engine/session/measuring_again.hpp"
#include "engine/text/text.hpp"
#include "ui/charts/chart_page.hpp"
#include "ui/session/session.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {
namespace {

QToolButton* new_button(const char* name, const QString& text) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setText(text);
  return button;
}

/// The name of another recording of the run's experiment; empty if there is none.
std::string other_recording(const Run& run, const std::string& name) {
  for (const RecordedRun& recording : recordings()) {
    if (recording.preset == run.preset && recording.name() != name) {
      return recording.name();
    }
  }
  return {};
}

}  // namespace

ComparePage::ComparePage(Session& session)
    : session_(session),
      store_(session.runs),
      chart_(new ChartPage(session.selection, [this](const Chart& chart) { present(chart); })),
      matched_(new PairTable(session.selection, true)),
      unmatched_(new PairTable(session.selection, false)) {
  QSplitter* rows = split(Qt::Vertical, {chart_, make_tables()}, {3700, 1750});
  rows->setCollapsible(1, true);
  stack({make_bar(), rows}, rows, this);
  setFocusProxy(chart_);

  connect(&store_, &RunStore::current_changed, this, [this] { follows_screen_ = true; });
  connect(&store_, &RunStore::changed, this, &ComparePage::follow_store);
  connect(&session.selection, &Selection::selected, this, &ComparePage::update_buttons);
  connect(&session, &Session::changed, this, &ComparePage::update_buttons);
  present({});
}

QComboBox* ComparePage::add_list(QToolBar& bar, const char* name, const QString& caption,
                                 QPersistentModelIndex& side) {
  auto* box = add_field<QComboBox>(bar, name, caption, {}, 4);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  box->setMaximumWidth(340);
  box->setMaxVisibleItems(30);
  connect(box, &QComboBox::activated, this, [this, &side](int row) {
    QPersistentModelIndex& other = &side == &old_ ? new_ : old_;
    if (other.row() == row) {
      other = side;
    }
    side = store_.index(row);
    keeps_old_ = true;
    refresh();
  });
  return box;
}

QWidget* ComparePage::make_bar() {
  auto* bar = new QToolBar;
  old_list_ = add_list(*bar, "old-run", "&Old", old_);
  new_list_ = add_list(*bar, "new-run", "Ne&w", new_);
  QToolButton* swap = new_button("swap", "&Swap");
  swap->setToolTip("Swap the old and the new run");
  connect(swap, &QToolButton::clicked, this, [this] {
    std::swap(old_, new_);
    keeps_old_ = true;
    refresh();
  });
  bar->addWidget(swap);
  return bar;
}

QWidget* ComparePage::make_tables() {
  warnings_ = new QListWidget;
  warnings_->setObjectName("warnings");
  warnings_->setAccessibleName("Warnings");
  warnings_->setFrameShape(QFrame::NoFrame);
  warnings_->setWordWrap(true);
  tabs_ = new QTabWidget;
  tabs_->setObjectName("compared");
  for (QWidget* tab : std::initializer_list<QWidget*>{matched_, unmatched_, warnings_}) {
    tabs_->addTab(tab, {});
  }
  again_ = new_button("again", "Measure &again");
  all_again_ = new_button("all-again", {});
  connect(again_, &QToolButton::clicked, this, [this] {
    if (const PointPair* pair = selected_pair()) {
      measure({pair->after->point});
    }
  });
  connect(all_again_, &QToolButton::clicked, this, [this] { measure(std::vector(doubtful_)); });
  auto* buttons = new QWidget;
  auto* layout = new QHBoxLayout(buttons);
  layout->setContentsMargins(0, 1, 6, 1);
  layout->addWidget(again_);
  layout->addWidget(all_again_);
  tabs_->setCornerWidget(buttons);
  return tabs_;
}

std::optional<Figure> ComparePage::figure() const {
  return chart_->figure();
}

void ComparePage::set_scale(double scale) {
  chart_->set_scale(scale);
}

bool ComparePage::idle() const {
  return !isVisible() || (chart_->idle() && matched_->idle() && unmatched_->idle());
}

void ComparePage::showEvent(QShowEvent* /*event*/) {
  follow_store();
}

void ComparePage::follow_store() {
  if (!isVisible()) {
    return;
  }
  if (follows_screen_ || !old_.isValid() || !new_.isValid()) {
    choose_runs();
  }
  refresh();
}

void ComparePage::choose_runs() {
  follows_screen_ = false;
  const int current = store_.current_row();
  new_ = store_.index(current);
  if (const std::vector<int> rows = store_.overlaid_rows(); rows.size() > 1) {
    old_ = store_.index(rows.front());
    new_ = store_.index(current == rows.front() ? rows.back() : current);
    return;
  }
  if (current < 0 || (keeps_old_ && old_.isValid() && old_ != new_)) {
    return;
  }
  // The latest other run of the same experiment, or else of any.
  const Run& run = *store_.run(current);
  int best = -1;
  const auto alike = [&](int row) { return row >= 0 && store_.run(row)->preset == run.preset; };
  for (int row = store_.size() - 1; row >= 0; --row) {
    best = row != current && (alike(row) || !alike(best)) ? row : best;
  }
  const std::string other = other_recording(run, store_.at(current).path);
  if (!alike(best) && run.origin == Origin::recorded && !other.empty()) {
    if (!store_.loading()) {
      store_.open({other}, Arrival::beside);
    }
    best = -1;  // until it has arrived
  }
  old_ = store_.index(best);
  keeps_old_ = false;
  // A recording that was opened only to be compared comes second.
  if (alike(best) && run.origin == Origin::recorded && best < current &&
      store_.run(best)->origin == Origin::recorded) {
    std::swap(old_, new_);
  }
}

void ComparePage::refresh() {
  for (const auto& [box, side] : {std::pair{old_list_, &old_}, {new_list_, &new_}}) {
    if (box->view()->isVisible() && box->count() == store_.size()) {
      continue;  // the user is choosing
    }
    box->clear();
    for (int row = 0; row < store_.size(); ++row) {
      box->addItem(store_.index(row).data().toString());
      box->setItemData(row, store_.index(row).data(Qt::ToolTipRole), Qt::ToolTipRole);
    }
    box->setCurrentIndex(side->row());
  }
  const bool both = old_.isValid() && new_.isValid();
  chart_->compare(both ? store_.overlay_of({old_.row(), new_.row()}) : Overlay());
}

void ComparePage::present(const Chart& chart) {
  compared_ = chart.comparisons.size() == 2
                  ? Compared{chart.runs[0], chart.runs[1], chart.comparisons[1]}
                  : Compared();
  matched_->set_compared(compared_);
  unmatched_->set_compared(compared_);
  static const Comparison none;
  const Comparison& comparison = compared_.comparison ? *compared_.comparison : none;
  const auto matched = std::ranges::count_if(comparison.pairs, &PointPair::matched);
  tabs_->setTabText(0, QString("Matched (%1)").arg(matched));
  tabs_->setTabText(1, QString("Unmatched (%1)").arg(std::ssize(comparison.pairs) - matched));
  tabs_->setTabText(2, QString("Warnings (%1)").arg(comparison.warnings.size()));
  warnings_->clear();
  for (const std::string& warning : comparison.warnings) {
    warnings_->addItem(shown(capitalised(warning) + "."));
  }
  update_buttons();
}

const PointPair* ComparePage::selected_pair() const {
  if (!compared_.comparison || !session_.selection.point()) {
    return nullptr;
  }
  const auto& pairs = compared_.comparison->pairs;
  const auto found = std::ranges::find_if(pairs, [&](const PointPair& pair) {
    return pair.matched() && pair.after->point == session_.selection.point();
  });
  return found == pairs.end() ? nullptr : &*found;
}

QString ComparePage::why_not_again(const PointPair& pair) const {
  const Measurer& measurer = session_.measurer;
  if (measurer.running()) {
    return "A measurement is running";
  }
  if (!measurer.engine()) {
    return measurer.connecting() ? "The engine is starting" : "The engine has not started";
  }
  if (pair.after->status == Status::wrong) {
    return "A wrong result is not measured again";
  }
  const std::string reason =
      wf::why_not_again(*compared_.after, pair.after->point, session_.empty_run());
  return reason.empty() ? "" : "The new run cannot be measured again here: " + shown(reason);
}

void ComparePage::update_buttons() {
  const auto offer = [](QToolButton& button, const QString& reason, const QString& what) {
    button.setEnabled(reason.isEmpty());
    button.setToolTip(plain_tip(reason.isEmpty() ? "Measures " + what +
                                                       " again, into an unsaved copy of the new run"
                                                 : reason));
  };
  const PointPair* selected = selected_pair();
  offer(*again_, selected != nullptr ? why_not_again(*selected) : "Select a matched point first",
        "the selected point");

  doubtful_.clear();
  QString reason = "No point is doubtful";
  std::map<std::string, QString> reasons;  // by kernel, on which alone they depend here
  size_t count = 0;
  for (const PointPair& pair : compared_.comparison ? std::span(compared_.comparison->pairs)
                                                    : std::span<const PointPair>()) {
    if (doubt_about(pair).empty()) {
      continue;
    }
    ++count;
    const auto [known, is_new] = reasons.try_emplace(pair.after->point.kernel);
    if (is_new) {
      reason = known->second = why_not_again(pair);
    }
    if (known->second.isEmpty()) {
      doubtful_.push_back(pair.after->point);
    }
  }
  all_again_->setText(
      QString("A&ll doubtful (%1)").arg(doubtful_.empty() ? count : doubtful_.size()));
  offer(*all_again_, doubtful_.empty() ? reason : "",
        shown(counted(doubtful_.size(), "doubtful point")));
}

void ComparePage::measure(const std::vector<Case>& points) {
  // The tables may be a moment behind the lists.
  if (new_.isValid() && store_.run(new_.row()) == compared_.after) {
    keeps_old_ = true;
    store_.amend_next(new_.row());
    session_.measure(plan_again(*compared_.after, points));
  }
}

}  // namespace wf
