#include "ui/shell/menus.hpp"

#include <QActionGroup>
#include <QMenuBar>
#include <QMessageBox>
#include <QShortcut>
#include <QStatusBar>
#include <QTreeWidget>

#include "engine/system/resources.hpp"
#include "engine/text/text.hpp"
#include "ui/setup/gpu_menu.hpp"
#include "ui/setup/setup_panel.hpp"
#include "ui/shell/experiment_chooser.hpp"
#include "ui/shell/file_commands.hpp"
#include "ui/shell/opening.hpp"
#include "ui/shell/run_list.hpp"
#include "ui/shell/workspace.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/notice_bar.hpp"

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

QAction* checkable(QAction* action, bool checked) {
  action->setCheckable(true);
  action->setChecked(checked);
  return action;
}

QAction* needing_a_run(Session& session, QAction* action) {
  QObject::connect(&session, &Session::changed, action, [&session, action] {
    action->setEnabled(!session.selection.run()->points.empty());
  });
  return action;
}

QToolButton* add_to_bar(QToolBar& bar, QAction* action, const QIcon& icon) {
  action->setIcon(icon);
  action->setIconVisibleInMenu(false);
  return add_button(bar, action->objectName(), action);
}

void add_measure_commands(QMenu& menu, QToolBar& bar, const WindowParts& parts,
                          const std::optional<Remote>& remote) {
  QAction* run = add_command(menu, "run", "&Run", Qt::Key_F5, [parts] {
    Page& page = parts.workspace.current_page();
    page.run_tip().isEmpty() ? parts.session.measure(parts.setup.plan()) : page.run();
  });
  QAction* stop = add_command(menu, "stop", "&Stop", Qt::Key_Escape,
                              [parts] { parts.session.measurer.stop(); });
  needing_a_run(parts.session, add_command(menu, "repeat", "&Load this run's settings", {},
                                           [parts] { parts.experiments.load_run_settings(); }));
  add_to_bar(bar, run, themed_icon("run", Qt::white));
  add_to_bar(bar, stop, themed_icon("stop"));
  auto* dismiss = new QShortcut(Qt::Key_Escape, &parts.workspace,
                                [parts] { parts.workspace.notices().dismiss(); });
  QObject::connect(&parts.session, &Session::changed, dismiss, [=] {
    const bool busy = parts.session.measurer.running() || parts.session.measurer.connecting();
    const QString& obstacle = parts.setup.obstacle();
    const QString usual =
        obstacle.isEmpty() ? "Measure the ticked kernels (F5)" : plain_tip(obstacle);
    const QString tip = parts.workspace.current_page().run_tip();
    run->setEnabled(!tip.isEmpty() || (!busy && obstacle.isEmpty()));
    run->setToolTip(tip.isEmpty() ? usual : tip + " (F5)");
    stop->setEnabled(busy);
    dismiss->setEnabled(!busy);  // Esc means Stop while there is something to stop
  });

  parts.experiments.add_to(bar);
  auto* gpus = new GpuMenu(parts.session);
  add_field(bar, "gpu", "Measure o&n", "The GPU that Run measures on", 7, gpus);
  for (QComboBox* box : bar.findChildren<QComboBox*>()) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaxVisibleItems(30);
  }
  add_command(menu, "another-machine", "On &another machine…", {},
              [gpus] { gpus->ask_for_machine(); });
  if (remote) {
    gpus->connect_to(*remote);
  }
}

void add_file_commands(QMenu& menu, QToolBar& bar, const WindowParts& parts) {
  FileCommands& files = parts.files;
  const auto figure = [parts] { return parts.workspace.current_page().figure(); };
  QAction* open =
      add_command(menu, "open", "&Open…", QKeySequence::Open, [&] { files.open_runs(); });
  parts.opening.add_recent_menu(menu);
  QAction* save =
      add_command(menu, "save", "&Save…", QKeySequence::Save, [&] { files.save_run(); });
  QAction* close = add_command(menu, "close-run", "Close &run", Qt::CTRL | Qt::Key_W,
                               [parts] { parts.run_list.close_current(); });
  menu.addSeparator();

  QMenu& exports = *menu.addMenu("&Export");
  add_command(exports, "export-figure", "&Figure for a slide or a paper…", Qt::CTRL | Qt::Key_E,
              [&files, figure] { files.design_figure(figure()); });
  for (const PictureFormat format : every<PictureFormat>()) {
    const QString ending = shown(id_of(format));
    add_command(exports, "export-" + ending, "Chart as it is, as " + ending.toUpper() + "…", {},
                [&files, figure, ending] { files.export_figure(figure(), ending); });
  }
  exports.addSeparator();
  QAction* report = add_command(exports, "export-report", "&Report as HTML…",
                                Qt::CTRL | Qt::SHIFT | Qt::Key_R, [&] { files.export_report(); });
  QAction* table = add_command(exports, "export-csv", "Table as CSV…",
                               Qt::CTRL | Qt::SHIFT | Qt::Key_E, [&] { files.export_table(); });
  QAction* copy = add_command(menu, "copy", "&Copy the chart", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                              [&files, figure] { files.copy_figure(figure()); });
  menu.addSeparator();
  add_command(menu, "quit", "&Quit", Qt::CTRL | Qt::Key_Q, [&] { bar.window()->close(); });
  for (QAction* action : {save, close, report, table}) {
    needing_a_run(parts.session, action);
  }

  open->setIconText("Open");
  save->setIconText("Save");
  add_to_bar(bar, open, themed_icon("open"));
  add_to_bar(bar, save, themed_icon("save"));
  add_to_bar(bar, exports.menuAction(), themed_icon("export"))
      ->setPopupMode(QToolButton::InstantPopup);
  add_to_bar(bar, copy, themed_icon("copy"))->setToolButtonStyle(Qt::ToolButtonIconOnly);
}

void add_theme_commands(QMenu& menu, Preferences& preferences) {
  auto* group = new QActionGroup(&menu);
  for (const ThemeChoice theme : every<ThemeChoice>()) {
    QAction* action = add_command(menu, shown(id_of(theme)), "&" + shown(capitalised(id_of(theme))),
                                  {}, [&preferences, theme] {
                                    preferences.theme = theme;
                                    apply_theme(theme);
                                  });
    group->addAction(checkable(action, theme == preferences.theme));
  }
}

void add_view_commands(QMenu& menu, QToolBar& bar, QMainWindow& window, const WindowParts& parts) {
  Workspace& workspace = parts.workspace;
  Preferences& preferences = parts.session.preferences;
  const auto add_switch = [&](const char* name, const QString& text, const QKeySequence& keys,
                              bool& setting) {
    return checkable(add_command(menu, name, text, keys,
                                 [parts, &setting](bool on) {
                                   setting = on;
                                   emit parts.session.changed();
                                 }),
                     setting);
  };
  for (const ViewEntry& view : workspace.views()) {
    add_command(menu, "to-" + view.id, view.title, view.shortcut, [&workspace, id = view.id] {
      workspace.show_view(id);
      workspace.current_page().setFocus();
    });
  }
  menu.addSeparator();
  add_command(menu, "to-kernels", "Go to the &kernels", Qt::CTRL | Qt::Key_K,
              [parts] { parts.setup.findChild<QTreeWidget*>()->setFocus(); });
  add_command(menu, "to-table", "Go to the &table", Qt::CTRL | Qt::Key_T,
              [&] { workspace.go_to_table(); });
  menu.addSeparator();
  add_theme_commands(*menu.addMenu("T&heme"), preferences);
  add_switch("experiment-text", "&What to look for", Qt::Key_F8, preferences.experiment_text);
  menu.addSeparator();

  const ViewEntry side = side_view();
  QAction* pane = add_switch("side-pane", side.title, side.shortcut, preferences.side_pane);
  pane->setToolTip("Show or hide this pane (" + side.shortcut.toString() + ")");
  add_to_bar(bar, pane, themed_icon("pane"));
  menu.addActions(workspace.side_page().actions());
  QAction* present = add_command(menu, "present", "Pre&sent", Qt::Key_F11, [&](bool on) {
    bar.setVisible(!on);
    window.statusBar()->setVisible(!on);
    workspace.present(on);
  });
  present->setToolTip("Full screen and large type, for a class (F11)");
  add_to_bar(bar, checkable(present, false), themed_icon("present"))
      ->setToolButtonStyle(Qt::ToolButtonIconOnly);
}

void add_help_commands(QMenu& menu, QWidget& window) {
  const auto tell = [&window](const QString& title, const QString& html) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, html, QMessageBox::Close, &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::RichText);
    box->open();
  };
  add_command(menu, "keys", "&Keys", Qt::Key_F1, [tell] { tell("Keys", keys_text); });
  add_command(menu, "about", "&About Warpfold", {}, [tell] {
    tell("About Warpfold", "<b>Warpfold " + shown(program_version()) +
                               "</b><p>Measures and explains reductions on GPUs.<p>Uses Qt " +
                               qVersion() + " and Qt Charts.");
  });
}

}  // namespace

void add_commands(QMainWindow& window, const WindowParts& parts,
                  const std::optional<Remote>& remote) {
  QToolBar& bar = *window.addToolBar("Commands");
  bar.setMovable(false);
  bar.setIconSize({16, 16});
  bar.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  bar.toggleViewAction()->setVisible(false);

  QMenuBar& menus = *window.menuBar();
  QMenu& file = *menus.addMenu("&File");
  add_measure_commands(*menus.addMenu("&Measure"), bar, parts, remote);
  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar.addWidget(gap);
  add_file_commands(file, bar, parts);
  add_view_commands(*menus.addMenu("&View"), bar, window, parts);
  add_help_commands(*menus.addMenu("&Help"), window);
  emit parts.session.changed();
}

}  // namespace wf
