#include "ui/shell/workspace.hpp"

#include <QLabel>
#include <QScreen>
#include <QTabBar>
#include <algorithm>

#include "engine/formats/built_in.hpp"
#include "ui/tables/point_table.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/notice_bar.hpp"

namespace wf {

Workspace::Workspace(Session& session, QWidget* setup)
    : session_(session),
      setup_(setup),
      table_(new PointTable(session.selection)),
      notices_(new NoticeBar),
      experiment_text_(plain_label()) {
  // Above all columns, so that a tab stays put as those come and go.
  auto* tabs = new QTabBar;
  tabs->setObjectName("pages");
  tabs->setExpanding(false);
  tabs->setDrawBase(false);
  auto* rule = new QFrame;
  rule->setProperty("role", "rule");
  experiment_text_->setObjectName("experiment-text");
  experiment_text_->setProperty("role", "banner");
  for (const ViewEntry& view : views_) {
    pages_->addWidget(make_page(view));
    tabs->addTab(view.title);
  }
  side_ = make_page(side_view());
  QSplitter* middle = split(Qt::Vertical, {pages_, table_}, {3700, 1500});
  middle->setCollapsible(1, true);
  columns_ = split(Qt::Horizontal, {setup, middle, side_}, {268, 700, 330});
  columns_->setCollapsible(0, true);
  columns_->setStretchFactor(1, 1);
  stack({tabs, rule, notices_, experiment_text_, columns_}, columns_, this);
  show_surroundings();

  connect(tabs, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
  connect(pages_, &QStackedWidget::currentChanged, this, [this, tabs](int tab) {
    tabs->setCurrentIndex(tab);
    table_->setVisible(views_.at(tab).wants_table);
    emit session_.changed();
  });
  connect(&session, &Session::raise_asked, pages_, &QStackedWidget::setCurrentWidget);
  connect(&session, &Session::experiment_shown, this, [this](const ChartRequest& defaults) {
    if (views_.at(pages_->currentIndex()).is_chart) {
      show_view(shown(id_of(defaults.view)));
    }
  });
  connect(&session, &Session::changed, this, &Workspace::show_surroundings);
  connect(&session, &Session::notice, notices_, &NoticeBar::inform);
  connect(&session, &Session::problem, notices_, &NoticeBar::alarm);
  connect(&session.measurer, &Measurer::started, notices_, &NoticeBar::dismiss);
  connect(&session.measurer, &Measurer::moving, this, [this] {
    if (session_.measurer.remote()) {
      notices_->dismiss();
    }
  });
}

Page* Workspace::make_page(const ViewEntry& view) {
  Page* made = view.make(session_);
  made->setObjectName(view.id);
  return made;
}

bool Workspace::idle() const {
  bool all = table_->idle() && side_->idle();
  for (int tab = 0; tab < pages_->count(); ++tab) {
    all = all && page(tab).idle();
  }
  return all;
}

void Workspace::show_view(const QString& id) {
  pages_->setCurrentIndex(
      static_cast<int>(std::ranges::find(views_, id, &ViewEntry::id) - views_.begin()));
}

void Workspace::go_to_table() {
  table_->show();
  table_->setFocus();
}

void Workspace::show_surroundings() {
  const Preferences& preferences = session_.preferences;
  const Preset* preset = find_preset(session_.selection.run()->preset);
  const bool with_setup = !presenting() && views_.at(pages_->currentIndex()).wants_setup;
  setup_->setVisible(with_setup);
  side_->setVisible(preferences.side_pane && !current_page().shows_user_kernel());
  experiment_text_->setText(preset != nullptr ? shown(preset->text) : "");
  experiment_text_->setVisible(with_setup && preferences.experiment_text && preset != nullptr);
}

void Workspace::present(bool on) {
  // As large as leaves room for a tree of 64 threads beside its lesson.
  const QSize full = screen()->size();
  const double scale = on ? std::max(1.25, full.height() / 620.0) : 1;
  for (int tab = 0; tab < pages_->count(); ++tab) {
    page(tab).set_scale(scale);
  }
  side_->set_scale(scale);
  const auto usual =
      std::exchange(usual_columns_, on ? std::optional(columns_->saveState()) : std::nullopt);
  window()->setWindowState(window()->windowState().setFlag(Qt::WindowFullScreen, on));
  show_surroundings();
  if (usual) {
    columns_->restoreState(*usual);
  } else {
    columns_->setSizes({0, columns_->width() - full.width() * 3 / 10, full.width() * 3 / 10});
  }
  current_page().setFocus();
}

}  // namespace wf
