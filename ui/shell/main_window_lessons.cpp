// The Step tab, the lesson pane, and the mode for showing them to a class.
#include <QLabel>
#include <QMenuBar>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <algorithm>

#include "ui/shell/main_window.hpp"
#include "ui/views/edit/edit_page.hpp"
#include "ui/views/lesson/lesson_pane.hpp"
#include "ui/views/step/step_page.hpp"

namespace wf {

void MainWindow::add_lessons() {
  step_ = new StepPage(selection_);
  lesson_ = new LessonPane(selection_);
  add_page(step_, "Step");
  view_menu_->addSeparator();
  set_side_pane(lesson_, "Lesson");
  view_menu_->addActions({lesson_->previous_action(), lesson_->next_action()});
  connect(step_, &StepPage::line_lit, lesson_, &LessonPane::light);
  connect(step_, &StepPage::left, lesson_, &LessonPane::stop_stepping);
  connect(step_, &StepPage::origin_changed, this, &MainWindow::show_surroundings);
  connect(pages_, &QStackedWidget::currentChanged, this, &MainWindow::show_surroundings);

  presenting_ = view_menu_->addAction(themed_icon("present"), "Pre&sent");
  presenting_->setObjectName("present");
  presenting_->setShortcut(Qt::Key_F11);
  presenting_->setToolTip("Full screen and large type, for a class (F11)");
  presenting_->setCheckable(true);
  connect(presenting_, &QAction::toggled, this, &MainWindow::present);
  tool_bar_->addAction(presenting_);
  tool_bar_->widgetForAction(presenting_)->setProperty("toolButtonStyle", Qt::ToolButtonIconOnly);
}

void MainWindow::show_surroundings() {
  const bool presenting = presenting_ != nullptr && presenting_->isChecked();
  const bool measuring = !presenting && current_page().wants_setup();
  columns_->widget(0)->setVisible(measuring);
  // No lesson speaks of a user's own kernel, whose source needs the room.
  if (lesson_ != nullptr) {
    const bool user = &current_page() == edit_ || (&current_page() == step_ && step_->shows_file());
    lesson_->setVisible(preferences_.side_pane && !user);
  }
  experiment_text_->setVisible(measuring && preferences_.experiment_text &&
                               !experiment_text_->text().isEmpty());
  tool_bar_->setVisible(!presenting);
  statusBar()->setVisible(!presenting);
}

void MainWindow::present(bool on) {
  // As large as leaves room for a tree of 64 threads beside its lesson.
  const QSize full = screen()->size();
  const double scale = on ? std::max(1.25, full.height() / 620.0) : 1;
  for (int page = 0; page < pages_->count(); ++page) {
    static_cast<Page*>(pages_->widget(page))->set_scale(scale);
  }
  lesson_->set_scale(scale);
  if (on) {
    usual_columns_ = columns_->saveState();
  }
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, on));
  show_surroundings();
  if (on) {
    columns_->setSizes({0, columns_->width() - full.width() * 3 / 10, full.width() * 3 / 10});
  } else {
    columns_->restoreState(usual_columns_);
  }
  current_page().setFocus();
}

}  // namespace wf
