#include "ui/shell/main_window.hpp"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QProgressBar>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QToolBar>
#include <algorithm>
#include <utility>

#include "engine/formats/built_in.hpp"
#include "engine/plot/wording.hpp"
#include "engine/text/units.hpp"
#include "ui/charts/chart_page.hpp"
#include "ui/setup/gpu_menu.hpp"
#include "ui/setup/setup_panel.hpp"
#include "ui/shell/run_list.hpp"
#include "ui/tables/point_table.hpp"
#include "ui/views/compare/compare_page.hpp"
#include "ui/views/edit/edit_page.hpp"
#include "ui/views/lesson/lesson_pane.hpp"
#include "ui/views/step/step_page.hpp"
#include "ui/widgets/notice_bar.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr int left_column_width = 268;
constexpr int side_pane_width = 330;

QSplitter* new_splitter(Qt::Orientation orientation) {
  auto* splitter = new QSplitter(orientation);
  splitter->setHandleWidth(1);
  return splitter;
}

}  // namespace

MainWindow::MainWindow(const WindowOptions& options)
    : preferences_(load_preferences(preferences_path())),
      runs_(selection_, recovery_folder()),
      measurer_(options.engine),
      files_(*this, selection_, runs_, preferences_.folder) {
  apply_theme(options.theme.value_or(preferences_.theme));
  setWindowTitle("Warpfold");
  setWindowIcon(themed_icon("warpfold"));
  arrange();
  make_commands();
  for (const View view : every<View>()) {
    add_page(charts_.emplace_back(new ChartPage(selection_, view)),
             shown(capitalised(id_of(view))));
  }
  add_lessons();
  add_editing();
  add_comparing();
  connect_parts();
  add_machines(options.remote);
  if (!restoreGeometry(preferences_.geometry)) {
    const QSize frame(4, 38);  // not known until the window is shown
    resize(QSize(1440, 860).boundedTo(screen()->availableSize() - frame));
  }

  const Preset* asked = find_preset(options.preset);
  choose_experiment(asked != nullptr ? static_cast<int>(asked - presets().data()) : 0);
  runs_.restore_unsaved(options.files.empty() && asked == nullptr);
  runs_.open_together(options.files);
  current_page().setFocus();
}

MainWindow::~MainWindow() {
  measurer_.stop_and_wait();
  runs_.flush();
  // The widgets refer to members, which would otherwise be gone before them.
  pages_->disconnect(this);
  step_->disconnect(lesson_);
  step_->disconnect(this);
  delete centralWidget();
}

void MainWindow::arrange() {
  notices_ = new NoticeBar;
  experiment_text_ = plain_label();
  experiment_text_->setObjectName("experiment-text");
  experiment_text_->setProperty("role", "banner");
  QWidget* left = make_left_column();
  pages_ = new QStackedWidget;
  tabs_ = new QTabBar;
  tabs_->setObjectName("pages");
  tabs_->setExpanding(false);
  tabs_->setDrawBase(false);
  connect(tabs_, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
  connect(pages_, &QStackedWidget::currentChanged, tabs_, &QTabBar::setCurrentIndex);
  table_ = new PointTable(selection_);

  QSplitter* middle = new_splitter(Qt::Vertical);
  middle->addWidget(pages_);
  middle->addWidget(table_);
  middle->setCollapsible(0, false);
  middle->setSizes({3700, 1500});
  columns_ = new_splitter(Qt::Horizontal);
  columns_->addWidget(left);
  columns_->addWidget(middle);
  columns_->setCollapsible(1, false);
  columns_->setStretchFactor(1, 1);
  columns_->setSizes({left_column_width, 1000});

  auto* central = new QWidget;
  auto* layout = new QVBoxLayout(central);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(tabs_);
  auto* rule = new QFrame;
  rule->setProperty("role", "rule");
  layout->addWidget(rule);
  layout->addWidget(notices_);
  layout->addWidget(experiment_text_);
  layout->addWidget(columns_, 1);
  setCentralWidget(central);
  make_status_bar();
}

QWidget* MainWindow::make_left_column() {
  setup_ = new SetupPanel(selection_);
  run_list_ = new RunList(runs_, [this] { repeat_run(); });
  auto* heading = new QLabel("R&uns");
  heading->setProperty("role", "heading");
  heading->setBuddy(run_list_);
  auto* runs = new QVBoxLayout;
  runs->setContentsMargins(8, 0, 8, 6);
  runs->setSpacing(3);
  runs->addWidget(heading);
  runs->addWidget(run_list_);
  auto* column = new QWidget;
  column->setMinimumWidth(left_column_width - 30);
  auto* layout = new QVBoxLayout(column);
  layout->setContentsMargins({});
  layout->setSpacing(2);
  layout->addWidget(setup_, 1);
  layout->addLayout(runs);
  return column;
}

void MainWindow::make_status_bar() {
  status_ = plain_label("Starting the engine…");
  status_->setObjectName("status");
  origin_ = plain_label();
  origin_->setProperty("role", "hint");
  origin_->setMaximumWidth(520);
  for (QLabel* label : {status_, origin_}) {
    label->setWordWrap(false);
    label->setContentsMargins(6, 0, 6, 0);
    label->setMinimumWidth(1);  // a long text must not widen the window
  }
  progress_ = new QProgressBar;
  progress_->setTextVisible(false);
  progress_->setFixedWidth(left_column_width - 8);
  statusBar()->setSizeGripEnabled(false);
  statusBar()->addWidget(progress_);
  statusBar()->addWidget(status_, 1);
  statusBar()->addPermanentWidget(origin_);
  progress_->hide();
}

void MainWindow::connect_parts() {
  connect(&selection_, &Selection::run_replaced, this, &MainWindow::follow_run);
  connect(setup_, &SetupPanel::changed, this, &MainWindow::update_commands);
  connect(pages_, &QStackedWidget::currentChanged, this,
          [this] { table_->setVisible(current_page().wants_table()); });

  connect(&measurer_, &Measurer::progressed, this, [this](const Progress& progress) {
    progress_->setMaximum(static_cast<int>(progress.total));
    progress_->setValue(static_cast<int>(progress.done));
    status_->setText("Measuring " + shown(describe(progress)) + where());
  });
  connect(&measurer_, &Measurer::measured, this, [this](const RunPtr& run) {
    points_measured_ = run->points.size();
    runs_.update_live(run);
  });
  connect(&measurer_, &Measurer::finished, this, &MainWindow::end_measuring);
  connect(&measurer_, &Measurer::problem, this, [this](const QString& text) {
    notices_->alarm(text);
    if (!measurer_.engine() && !measurer_.connecting()) {
      status_->setText("The engine has not started. Run tries again.");
      update_commands();
    }
  });

  connect(&runs_, &RunStore::problem, notices_, &NoticeBar::alarm);
  connect(&runs_, &RunStore::saved, this,
          [this](const QString& path) { status_->setText("Saved " + path); });
  connect(&runs_, &RunStore::restored, this, [this](int count) {
    notices_->inform(
        "Restored " + shown(counted(count, "unsaved run")) +
        " from an earlier window; see Runs. Ctrl+S saves one, and Ctrl+W discards it.");
  });
  connect(&files_, &FileCommands::problem, notices_, &NoticeBar::alarm);
  connect(&files_, &FileCommands::done, status_, &QLabel::setText);
}

void MainWindow::add_page(Page* page, const QString& title) {
  pages_->addWidget(page);
  const int number = tabs_->addTab(title) + 1;
  auto* action = new QAction(title, this);
  action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(number)));
  connect(action, &QAction::triggered, this, [this, page] {
    show_page(page);
    page->setFocus();
  });
  view_menu_->insertAction(after_pages_, action);
}

void MainWindow::show_page(Page* page) {
  pages_->setCurrentWidget(page);
}

Page& MainWindow::current_page() const {
  return *static_cast<Page*>(pages_->currentWidget());
}

void MainWindow::set_side_pane(QWidget* pane, const QString& title) {
  columns_->addWidget(pane);
  columns_->setCollapsible(2, false);
  columns_->setSizes({left_column_width, 700, side_pane_width});
  pane->setVisible(preferences_.side_pane);
  auto* action = new QAction(themed_icon("pane"), title, this);
  action->setObjectName("side-pane");
  action->setShortcut(Qt::Key_F9);
  action->setToolTip("Show or hide this pane (F9)");
  action->setCheckable(true);
  action->setChecked(preferences_.side_pane);
  connect(action, &QAction::toggled, this, [this, pane](bool on) {
    preferences_.side_pane = on;
    pane->setVisible(on);
  });
  view_menu_->addAction(action);
  tool_bar_->addAction(action);
}

bool MainWindow::idle() const {
  const auto* chart = dynamic_cast<const ChartPage*>(&current_page());
  return !runs_.busy() && !files_.busy() && setup_->idle() && table_->idle() && compare_->idle() &&
         step_->idle() && edit_->idle() && lesson_->idle() && (chart == nullptr || chart->idle());
}

void MainWindow::load_experiment(const Preset& preset) {
  experiments_->setCurrentIndex(static_cast<int>(&preset - presets().data()));
  setup_->load({preset.sweeps, preset.sampling, preset.id});
}

void MainWindow::choose_experiment(int place) {
  load_experiment(presets().at(place));
  shown_preset_.clear();  // so that choosing it again goes back to its own view
  show_recording();
}

void MainWindow::show_recording() {
  const Preset& preset = presets().at(experiments_->currentIndex());
  const std::string gpu = recorded_gpus_->currentData().toString().toStdString();
  std::vector<std::string> names;
  for (const RecordedRun& recording : recordings()) {
    if (recording.preset == preset.id && (names.empty() || gpu == "all")) {
      names.push_back(recording.name());
    } else if (recording.preset == preset.id && recording.gpu == gpu) {
      names = {recording.name()};
    }
  }
  if (!names.empty()) {
    runs_.browse(names);
  } else {
    status_->setText("This experiment has no recorded run. Run measures it here.");
  }
}

void MainWindow::repeat_run() {
  const Run& run = *selection_.run();
  const Preset* preset = find_preset(run.preset);
  if (preset != nullptr) {
    experiments_->setCurrentIndex(static_cast<int>(preset - presets().data()));
  }
  setup_->load({run.sweeps, run.sampling, run.preset});
  status_->setText("Loaded the run's settings. Run measures them here.");
}

void MainWindow::follow_run() {
  const Run& run = *selection_.run();
  const Preset* preset = find_preset(run.preset);
  origin_->setText(run.points.empty() ? "" : shown(describe_origin(run)));
  experiment_text_->setText(preset != nullptr ? shown(preset->text) : "");
  show_surroundings();
  if (const int gpu = recorded_gpus_->findText(shown(hardware_name(run)).section(' ', 0, 0));
      run.origin == Origin::recorded && gpu >= 0 && !runs_.loading() &&
      selection_.overlay().runs.size() == 1) {
    recorded_gpus_->setCurrentIndex(gpu);
  }
  // The settings follow the run on screen, unless the user has changed them.
  if (const std::string loaded = setup_->plan().preset;
      preset != nullptr && !loaded.empty() && loaded != preset->id && !runs_.loading()) {
    load_experiment(*preset);
  }
  // Another run of the same experiment keeps the user's view, so that the two can be compared.
  if (std::exchange(shown_preset_, run.preset) != run.preset && preset != nullptr) {
    for (ChartPage* chart : charts_) {
      chart->start_from(default_request(run));
    }
    if (std::ranges::count(charts_, &current_page()) > 0) {
      show_page(charts_[static_cast<size_t>(preset->view)]);
    }
  }
  update_commands();
}

void MainWindow::start_measuring() {
  if (&current_page() == edit_) {
    edit_->attempt();
    return;
  }
  measure(setup_->plan());
}

void MainWindow::measure(Plan plan) {
  plan.device = gpus_->device();
  notices_->dismiss();
  measuring_time_ = {};
  points_measured_ = 0;
  warned_of_loss_ = false;
  progress_->setRange(0, 1);
  progress_->setValue(0);
  progress_->show();
  status_->setText("Starting" + where() + "…");
  measurer_.start(plan);
  update_commands();
}

void MainWindow::end_measuring(bool complete) {
  runs_.end_live();
  progress_->hide();
  const QString points = shown(counted(points_measured_, "point"));
  status_->setText(complete ? "Measured " + points + where() + " in " +
                                  shown(format_seconds(measuring_time_.seconds()))
                            : "Stopped, with " + points + " kept");
  update_commands();
  edit_->end_measuring();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  measurer_.stop_and_wait();
  files_.finish();
  if (!runs_.flush() && !std::exchange(warned_of_loss_, true)) {
    notices_->alarm(
        "some measurements could not be kept for the next start. Save them, or close again to "
        "lose them.");
    event->ignore();
    return;
  }
  presenting_->setChecked(false);
  preferences_.geometry = saveGeometry();
  save_preferences(preferences_, preferences_path());
  event->accept();
}

}  // namespace wf
