#include "ui/shell/workspace.hpp"

#include <QScreen>
#include <algorithm>

#include "engine/formats/built_in.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/notice_bar.hpp"

namespace wf {

Workspace::Workspace(Session& session, QWidget* setup)
    : session_(session), setup_(setup), notices_(new NoticeBar) {
  // Above all columns, so that a tab stays put as those come and go.
  tabs_->setObjectName("pages");
  tabs_->setExpanding(false);
  tabs_->setDrawBase(false);
  auto* rule = new QFrame;
  rule->setProperty("role", "rule");
  for (const ViewEntry& view : views_) {
    pages_->addWidget(make_page(view));
    tabs_->addTab(view.title);
  }
  side_ = make_page(side_view());
  columns_ = split(Qt::Horizontal, {setup, pages_, side_}, {250, 700, 330});
  columns_->setCollapsible(0, true);
  columns_->setStretchFactor(1, 1);
  stack({tabs_, rule, notices_, columns_}, columns_, this);
  show_surroundings();

  connect(tabs_, &QTabBar::currentChanged, this, &Workspace::show_tab);
  connect(&session, &Session::raise_asked, this,
          [this](QWidget* asking) { show_tab(pages_->indexOf(asking)); });
  connect(&session, &Session::navigated, notices_, &NoticeBar::dismiss);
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
  bool all = side_->idle();
  for (int tab = 0; tab < pages_->count(); ++tab) {
    all = all && page(tab).idle();
  }
  return all;
}

void Workspace::show_tab(int tab) {
  if (tab == pages_->currentIndex()) {
    return;
  }
  emit session_.navigated();
  // Only the editor ever sees the attempts come and go, so the chart keeps its filter and zoom.
  session_.runs.set_editing(false);
  pages_->setCurrentIndex(tab);
  session_.runs.set_editing(current_view().edits);
  tabs_->setCurrentIndex(tab);
  emit session_.changed();
  if (!tabs_->hasFocus()) {
    current_page().setFocus();
  }
}

void Workspace::show_view(const QString& id) {
  const auto found = std::ranges::find(views_, id, &ViewEntry::id);
  if (found == views_.end()) {
    throw InputError("there is no tab " + quote(id.toStdString()));
  }
  show_tab(static_cast<int>(found - views_.begin()));
}

void Workspace::show_runs() {
  if (!current_view().shows_runs) {
    show_tab(0);
  }
}

void Workspace::show_surroundings() {
  setup_->setVisible(!presenting() && current_view().wants_setup);
  side_->setVisible(session_.preferences.side_pane && current_view().wants_lesson &&
                    !current_page().shows_user_kernel());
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
