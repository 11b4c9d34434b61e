#include "ui/shell/main_window.hpp"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QLabel>
#include <QScreen>
#include <utility>

#include "engine/formats/built_in.hpp"
#include "ui/setup/setup_panel.hpp"
#include "ui/setup/table_dialog.hpp"
#include "ui/shell/help_pane.hpp"
#include "ui/shell/menus.hpp"
#include "ui/shell/run_list.hpp"
#include "ui/widgets/controls.hpp"

namespace wf {

MainWindow::MainWindow(const WindowOptions& options) : session_(options.engine) {
  Measurer& measurer = session_.measurer;
  measurer.start_engine();
  apply_theme(options.theme.value_or(session_.preferences.theme));
  setWindowTitle("Warpfold");
  setWindowIcon(themed_icon("warpfold"));
  status_ = std::make_unique<StatusBar>(session_);
  workspace_ = std::make_unique<Workspace>(session_, make_left_column());
  experiments_ = std::make_unique<ExperimentChooser>(session_, *setup_, [this] {
    emit session_.navigated();
    workspace_->show_runs();
  });
  presenter_ = std::make_unique<Presenter>(session_, *workspace_, *experiments_);
  behaviour_ = std::make_unique<SharedBehaviour>(*workspace_);
  auto* help = new HelpPane;
  addDockWidget(Qt::RightDockWidgetArea, help);
  resizeDocks({help}, {400}, Qt::Horizontal);
  setCentralWidget(workspace_.get());
  setStatusBar(status_.get());
  add_commands(*this,
               {session_, *workspace_, *setup_, *run_list_, *experiments_, files_, opening_,
                *presenter_, *help},
               options.remote);
  connect(&measurer, &Measurer::started, this, [this] { warned_of_loss_ = false; });
  if (!restoreGeometry(session_.preferences.geometry)) {
    const QSize frame(4, 38);  // not known until the window is shown
    resize(QSize(1440, 860).boundedTo(screen()->availableSize() - frame));
  }

  session_.runs.table_options = options.table;
  ask_about_unclear_tables(*this, session_.runs);

  const Preset* asked = find_preset(options.preset);
  experiments_->choose(asked != nullptr ? *asked : presets().front());
  session_.runs.restore_unsaved(options.files.empty() && asked == nullptr);
  session_.runs.open(options.files);
  workspace_->current_page().setFocus();
}

MainWindow::~MainWindow() {
  session_.measurer.stop_and_wait();
  session_.runs.flush();
  session_.blockSignals(true);  // views tell of their hiding, while others are already gone
}

QWidget* MainWindow::make_left_column() {
  setup_ = new SetupPanel(session_.selection);
  connect(setup_, &SetupPanel::changed, &session_, &Session::changed);
  connect(&session_.measurer, &Measurer::engine_known, setup_,
          [this] { setup_->set_engine(*session_.measurer.engine()); });
  run_list_ = new RunList(session_, [this] { experiments_->load_run_settings(); });
  auto* heading = new QLabel("R&uns");
  heading->setProperty("role", "heading");
  heading->setBuddy(run_list_);
  QWidget* runs = stack({heading, run_list_}, nullptr);
  runs->layout()->setContentsMargins(8, 2, 8, 6);
  runs->layout()->setSpacing(3);
  QWidget* column = stack({setup_, runs}, setup_);
  column->setMinimumWidth(238);
  return column;
}

bool MainWindow::idle() const {
  return !session_.runs.busy() && !files_.busy() && setup_->idle() && workspace_->idle();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  session_.measurer.stop_and_wait();
  files_.finish();
  if (!session_.runs.flush() && !std::exchange(warned_of_loss_, true)) {
    emit session_.problem(
        "some measurements could not be kept for the next start. Save them, or close again to "
        "lose them.");
    event->ignore();
    return;
  }
  if (workspace_->presenting()) {
    workspace_->present(false);  // or the next window would start in full screen
  }
  session_.preferences.geometry = saveGeometry();
  save_preferences(session_.preferences, preferences_path());
  event->accept();
}

}  // namespace wf
