// The main window's menus and tool bar.
#include <QActionGroup>
#include <QComboBox>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QShortcut>
#include <QToolBar>
#include <QToolButton>
#include <algorithm>
#include <set>

#include "engine/formats/built_in.hpp"
#include "engine/plot/wording.hpp"
#include "engine/system/resources.hpp"
#include "ui/charts/page.hpp"
#include "ui/setup/gpu_menu.hpp"
#include "ui/setup/kernel_tree.hpp"
#include "ui/setup/setup_panel.hpp"
#include "ui/shell/main_window.hpp"
#include "ui/shell/run_list.hpp"
#include "ui/tables/point_table.hpp"
#include "ui/views/edit/edit_page.hpp"
#include "ui/widgets/notice_bar.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr auto keys_text = R"(<table cellspacing="5">
<tr><td><b>F5</b>, <b>Esc</b></td><td>run; stop</td></tr>
<tr><td><b>Alt+X</b></td><td>choose an experiment</td></tr>
<tr><td><b>Ctrl+1</b>, <b>Ctrl+2</b>, …</td><td>go to a tab and its chart</td></tr>
<tr><td><b>Ctrl+K</b>, <b>Ctrl+T</b></td><td>go to the kernels; to the table</td></tr>
<tr><td><b>Space</b></td><td>tick a kernel, or a further item of an open list</td></tr>
<tr><td><b>Ctrl+arrows</b>, <b>Space</b></td><td>in Runs, go to another run; overlay it</td></tr>
<tr><td><b>Enter</b></td><td>in the table, sort; in Runs, load the run's settings</td></tr>
<tr><td colspan="2"><br><i>In a chart</i></td></tr>
<tr><td><b>arrows</b>, pointing</td><td>exact values, point by point and curve by curve</td></tr>
<tr><td><b>+</b>, <b>-</b>, wheel, dragging</td><td>zoom</td></tr>
<tr><td><b>Shift+arrows</b>, Shift+dragging</td><td>move</td></tr>
<tr><td><b>0</b>, double click</td><td>show all</td></tr>
<tr><td colspan="2"><br><i>Lessons, and in the Step view</i></td></tr>
<tr><td><b>Alt+Left</b>, <b>Alt+Right</b></td><td>previous lesson; next lesson</td></tr>
<tr><td><b>F9</b>, <b>F11</b></td><td>show the lesson; present to a class</td></tr>
<tr><td><b>Space</b>, <b>Left</b>, <b>Right</b></td><td>play; step by line, with Shift by barrier</td></tr>
<tr><td><b>Up</b>, <b>Down</b></td><td>step by read or write</td></tr>
<tr><td><b>Ctrl+arrows</b>, clicking</td><td>see where a value came from</td></tr>
<tr><td colspan="2"><br><i>In the Edit view</i></td></tr>
<tr><td><b>F5</b>, <b>F7</b></td><td>compile, check and measure; step through</td></tr>
<tr><td><b>Ctrl+S</b>, <b>F6</b></td><td>save the kernel; between it and its messages</td></tr>
</table>)";

template <class Work>
QAction* add_command(QMenu& menu, const QString& name, const QString& text,
                     const QKeySequence& keys, const Work& work) {
  QAction* action = menu.addAction(text, keys, &menu, work);
  action->setObjectName(name);
  if (!keys.isEmpty()) {
    action->setToolTip(action->iconText() + " (" + keys.toString(QKeySequence::NativeText) + ")");
  }
  return action;
}

QToolButton* add_button(QToolBar& bar, QAction* action, const QIcon& icon) {
  action->setIcon(icon);
  action->setIconVisibleInMenu(false);
  bar.addAction(action);
  auto* button = qobject_cast<QToolButton*>(bar.widgetForAction(action));
  button->setObjectName(action->objectName());
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

QComboBox* add_list(QToolBar& bar, const char* name, const QString& label, const QString& tip,
                    QComboBox* box = new QComboBox) {
  box->setObjectName(name);
  box->setToolTip(tip);
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  box->setMaxVisibleItems(30);
  auto* caption = new QLabel(label);
  caption->setProperty("role", "hint");
  caption->setContentsMargins(10, 0, 0, 0);
  caption->setBuddy(box);
  bar.addWidget(caption);
  bar.addWidget(box);
  return box;
}

}  // namespace

void MainWindow::make_commands() {
  tool_bar_ = addToolBar("Commands");
  QToolBar& bar = *tool_bar_;
  bar.setMovable(false);
  bar.setIconSize({16, 16});
  bar.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  bar.toggleViewAction()->setVisible(false);

  auto* measure = new QMenu("&Measure", this);
  run_ = add_command(*measure, "run", "&Run", Qt::Key_F5, [this] { start_measuring(); });
  stop_ = add_command(*measure, "stop", "&Stop", Qt::Key_Escape, [this] { measurer_.stop(); });
  needing_a_run_.push_back(
      add_command(*measure, "repeat", "&Load this run's settings", {}, [this] { repeat_run(); }));
  add_button(bar, run_, themed_icon("run", Qt::white));
  add_button(bar, stop_, themed_icon("stop"));
  // Esc means Stop while there is something to stop.
  auto* dismiss = new QShortcut(Qt::Key_Escape, this, [this] { notices_->dismiss(); });
  dismiss->setEnabled(!stop_->isEnabled());
  connect(stop_, &QAction::enabledChanged, dismiss,
          [dismiss](bool on) { dismiss->setEnabled(!on); });

  experiments_ = add_list(bar, "experiment", "E&xperiment",
                          "Shows the experiment's recorded run, and loads its settings for Run");
  for (const Preset& preset : presets()) {
    experiments_->addItem(shown(preset.title), shown(preset.id));
    experiments_->setItemData(experiments_->count() - 1, plain_tip(shown(preset.text)),
                              Qt::ToolTipRole);
  }
  connect(experiments_, &QComboBox::activated, this, &MainWindow::choose_experiment);

  recorded_gpus_ = add_list(bar, "recorded-gpu", "Recor&ded on",
                            "Whose recorded runs are shown. All overlays them.");
  std::set<std::string> gpus;
  for (const RecordedRun& recording : recordings()) {
    if (gpus.insert(recording.gpu).second) {
      recorded_gpus_->addItem(shown(recording.gpu).toUpper(), shown(recording.gpu));
    }
  }
  recorded_gpus_->addItem("All", "all");
  recorded_gpus_->setCurrentIndex(std::max(recorded_gpus_->findData(preferences_.recorded_gpu), 0));
  connect(recorded_gpus_, &QComboBox::activated, this, [this] {
    preferences_.recorded_gpu = recorded_gpus_->currentData().toString();
    show_recording();
  });
  gpus_ = new GpuMenu(measurer_, preferences_.machines);
  add_list(bar, "gpu", "Measure o&n", "The GPU that Run measures on", gpus_);
  add_command(*measure, "another-machine", "On &another machine…", {},
              [this] { gpus_->ask_for_machine(); });

  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar.addWidget(gap);
  make_file_commands(bar);
  menuBar()->addMenu(measure);
  make_view_commands();
  make_help_commands();
}

void MainWindow::make_file_commands(QToolBar& bar) {
  QMenu& file = *menuBar()->addMenu("&File");
  QAction* open =
      add_command(file, "open", "&Open…", QKeySequence::Open, [this] { files_.open_runs(); });
  opening_.add_recent_menu(file);
  QAction* save =
      add_command(file, "save", "&Save…", QKeySequence::Save, [this] { files_.save_run(); });
  QAction* close_run = add_command(file, "close-run", "Close &run", Qt::CTRL | Qt::Key_W,
                                   [this] { run_list_->close_current(); });
  file.addSeparator();

  QMenu& exports = *file.addMenu("&Export");
  add_command(exports, "export-figure", "&Figure for a slide or a paper…", Qt::CTRL | Qt::Key_E,
              [this] { files_.design_figure(current_page().figure()); });
  for (const QString ending : {"png", "svg", "pdf"}) {
    add_command(exports, "export-" + ending, "Chart as it is, as " + ending.toUpper() + "…", {},
                [this, ending] { files_.export_figure(current_page().figure(), ending); });
  }
  exports.addSeparator();
  needing_a_run_.push_back(add_command(exports, "export-report", "&Report as HTML…",
                                       Qt::CTRL | Qt::SHIFT | Qt::Key_R,
                                       [this] { files_.export_report(); }));
  QAction* table = add_command(exports, "export-csv", "Table as CSV…",
                               Qt::CTRL | Qt::SHIFT | Qt::Key_E, [this] { files_.export_table(); });
  QAction* copy = add_command(file, "copy", "&Copy the chart", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                              [this] { files_.copy_figure(current_page().figure()); });
  open->setIconText("Open");
  save->setIconText("Save");
  file.addSeparator();
  add_command(file, "quit", "&Quit", Qt::CTRL | Qt::Key_Q, [this] { close(); });
  needing_a_run_.insert(needing_a_run_.end(), {save, close_run, table});

  add_button(bar, open, themed_icon("open"));
  add_button(bar, save, themed_icon("save"));
  add_button(bar, exports.menuAction(), themed_icon("export"))
      ->setPopupMode(QToolButton::InstantPopup);
  add_button(bar, copy, themed_icon("copy"))->setToolButtonStyle(Qt::ToolButtonIconOnly);
}

void MainWindow::make_view_commands() {
  view_menu_ = menuBar()->addMenu("&View");
  after_pages_ = view_menu_->addSeparator();
  add_command(*view_menu_, "to-kernels", "Go to the &kernels", Qt::CTRL | Qt::Key_K,
              [this] { setup_->findChild<QTreeWidget*>()->setFocus(); });
  add_command(*view_menu_, "to-table", "Go to the &table", Qt::CTRL | Qt::Key_T, [this] {
    table_->show();
    table_->setFocus();
  });
  view_menu_->addSeparator();

  QMenu& themes = *view_menu_->addMenu("T&heme");
  auto* group = new QActionGroup(this);
  for (const ThemeChoice theme : every<ThemeChoice>()) {
    QAction* action = add_command(themes, shown(id_of(theme)),
                                  "&" + shown(capitalised(id_of(theme))), {}, [this, theme] {
                                    preferences_.theme = theme;
                                    apply_theme(theme);
                                  });
    action->setCheckable(true);
    action->setChecked(theme == preferences_.theme);
    group->addAction(action);
  }
  QAction* text =
      add_command(*view_menu_, "experiment-text", "&What to look for", Qt::Key_F8, [this](bool on) {
        preferences_.experiment_text = on;
        follow_run();
      });
  text->setCheckable(true);
  text->setChecked(preferences_.experiment_text);
}

void MainWindow::make_help_commands() {
  const auto tell = [this](const QString& title, const QString& html) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, html, QMessageBox::Close, this);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::RichText);
    box->open();
  };
  QMenu& help = *menuBar()->addMenu("&Help");
  add_command(help, "keys", "&Keys", Qt::Key_F1, [tell] { tell("Keys", keys_text); });
  add_command(help, "about", "&About Warpfold", {}, [tell] {
    tell("About Warpfold", "<b>Warpfold " + shown(program_version()) +
                               "</b><p>Measures and explains reductions on GPUs.<p>Uses Qt " +
                               qVersion() + " and Qt Charts.");
  });
}

void MainWindow::update_commands() {
  const bool running = measurer_.running() || measurer_.connecting();
  const QString& obstacle = setup_->obstacle();
  run_->setEnabled(!running && obstacle.isEmpty());
  run_->setToolTip(obstacle.isEmpty() ? "Measure the ticked kernels (F5)" : plain_tip(obstacle));
  if (edit_ != nullptr && &current_page() == edit_) {
    run_->setEnabled(true);
    run_->setToolTip("Compile, check and measure this kernel (F5)");
  }
  stop_->setEnabled(running);
  update_comparing();
  gpus_->setEnabled(!measurer_.running());
  for (QAction* action : needing_a_run_) {
    action->setEnabled(!selection_.run()->points.empty());
  }
}

}  // namespace wf
