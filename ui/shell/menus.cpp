#include "ui/shell/menus.hpp"

#include <QActionGroup>
#include <QMenuBar>
#include <QMessageBox>
#include <QShortcut>
#include <QStatusBar>
#include <QTreeWidget>

#include "engine/system/resources.hpp"
#include "engine/text/text.hpp"
#include "ui/session/preference_action.hpp"
#include "ui/setup/gpu_menu.hpp"
#include "ui/setup/setup_panel.hpp"
#include "ui/shell/experiment_chooser.hpp"
#include "ui/shell/file_commands.hpp"
#include "ui/shell/help_pane.hpp"
#include "ui/shell/opening.hpp"
#include "ui/shell/presenter.hpp"
#include "ui/shell/profile_command.hpp"
#include "ui/shell/run_command.hpp"
#include "ui/shell/run_list.hpp"
#include "ui/shell/sequence_dialog.hpp"
#include "ui/shell/workspace.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/notice_bar.hpp"

namespace wf {
namespace {

/// A class sees only the lists of experiments and the place in the sequence.
struct ToolBars {
  QToolBar& run;
  QToolBar& experiments;
  QToolBar& rest;
  QToolBar& presenting;
};

QToolBar& add_bar(QMainWindow& window) {
  QToolBar& bar = *window.addToolBar("Commands");
  bar.setMovable(false);
  bar.setIconSize({16, 16});
  bar.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  bar.toggleViewAction()->setVisible(false);
  return bar;
}

void add_gap(QToolBar& bar) {
  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar.addWidget(gap);
}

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

void add_measure_commands(QMenu& menu, const ToolBars& bars, const WindowParts& parts,
                          const std::optional<Remote>& remote) {
  auto* command = new RunCommand(*bars.run.window(), parts.session, parts.setup);
  QAction* run = add_command(menu, "run", "&Run", Qt::Key_F5, [parts, command] {
    Page& page = parts.workspace.current_page();
    page.run_tip().isEmpty() ? command->run() : page.run();
  });
  QAction* stop = add_command(menu, "stop", "&Stop", Qt::Key_Escape,
                              [parts] { parts.session.measurer.stop(); });
  menu.addAction(counters_action(parts.session, &menu));
  needing_a_run(parts.session, add_command(menu, "repeat", "&Load this run's settings", {},
                                           [parts] { parts.experiments.load_run_settings(); }));
  needing_a_run(parts.session, add_command(menu, "copy-ncu", "Copy the &ncu command for this point",
                                           {}, [parts] { copy_ncu_command(parts.session); }));
  add_to_bar(bars.run, run, themed_icon("run", Qt::white));
  add_to_bar(bars.run, stop, themed_icon("stop"));
  auto* dismiss = new QShortcut(Qt::Key_Escape, &parts.workspace, [parts, &menu] {
    if (parts.workspace.notices().isVisible()) {
      parts.workspace.notices().dismiss();
    } else if (parts.help.isVisible()) {
      parts.help.hide();
    } else if (parts.workspace.presenting()) {
      menu.parent()->findChild<QAction*>("present")->trigger();
    }
  });
  QObject::connect(&parts.session, &Session::changed, dismiss, [=] {
    const bool busy = parts.session.measurer.running() || parts.session.measurer.connecting();
    const QString& obstacle = parts.setup.obstacle();
    const QString usual =
        obstacle.isEmpty() ? "Measure the ticked kernels (F5)" : plain_tip(obstacle);
    const QString tip = parts.workspace.current_page().run_tip();
    // Many clickers have a button that sends F5.
    run->setEnabled(!tip.isEmpty() ||
                    (!busy && obstacle.isEmpty() && !parts.workspace.presenting()));
    run->setToolTip(tip.isEmpty() ? usual : tip + " (F5)");
    stop->setEnabled(busy);
    dismiss->setEnabled(!busy);  // Esc means Stop while there is something to stop
  });

  parts.experiments.add_to(bars.experiments);
  auto* gpus = new GpuMenu(parts.session);
  add_field(bars.rest, "gpu", "Measure o&n", "The GPU that Run measures on", 7, gpus);
  for (QComboBox* box : bars.experiments.findChildren<QComboBox*>() + QList<QComboBox*>{gpus}) {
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
    add_command(exports, "export-" + ending, "Picture as " + ending.toUpper() + "…", {},
                [&files, figure, ending] { files.export_figure(figure(), ending); });
  }
  exports.addSeparator();
  for (const auto& [ending, text] : {std::pair{"gif", "Whole trace as an animated &GIF…"},
                                     {"pdf", "Whole trace as a PDF, a page for each frame…"},
                                     {"png", "Whole trace as numbered PNG frames…"}}) {
    add_command(exports, QString("animate-") + ending, text, {}, [parts, format = ending] {
      parts.files.export_animation(parts.workspace.current_page().animation(), format);
    });
  }
  exports.addSeparator();
  QAction* report = add_command(exports, "export-report", "&Report as HTML…",
                                Qt::CTRL | Qt::SHIFT | Qt::Key_R, [&] { files.export_report(); });
  QAction* table = add_command(exports, "export-csv", "Table as CSV…",
                               Qt::CTRL | Qt::SHIFT | Qt::Key_E, [&] { files.export_table(); });
  QAction* copy = add_command(menu, "copy", "&Copy the picture", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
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

void add_view_commands(QMenu& menu, const WindowParts& parts) {
  Workspace& workspace = parts.workspace;
  for (const ViewEntry& view : workspace.views()) {
    add_command(menu, "to-" + view.id, view.title, view.shortcut, [&workspace, id = view.id] {
      workspace.show_view(id);
      workspace.current_page().setFocus();
    });
  }
  for (int tab = 0; tab < std::ssize(workspace.views()); ++tab) {
    menu.addSeparator();
    menu.addActions(workspace.page(tab).actions());
  }
  menu.addSeparator();
  QAction* lesson = lesson_action(parts.session, &menu);
  lesson->setObjectName("side-pane");
  lesson->setShortcut(side_view().shortcut);
  QObject::connect(&parts.session, &Session::changed, lesson, [&workspace, lesson] {
    lesson->setEnabled(workspace.current_view().wants_lesson);
  });
  menu.addAction(lesson);
  menu.addActions(workspace.side_page().actions());
  menu.addSeparator();
  add_command(menu, "to-kernels", "Go to the &kernels", Qt::CTRL | Qt::Key_K, [parts] {
    parts.workspace.show_view(parts.workspace.views().front().id);
    parts.setup.findChild<QTreeWidget*>()->setFocus();
  });
  add_theme_commands(*menu.addMenu("T&heme"), parts.session.preferences);
}

QAction* add_present_commands(QMenu& menu, const ToolBars& bars, QMainWindow& window,
                              const WindowParts& parts) {
  QAction* present = checkable(add_command(menu, "present", "&Present", Qt::Key_F11, [] {}), false);
  present->setToolTip("Full screen with large text, for a class (F11)");
  add_to_bar(bars.rest, present, themed_icon("present"));
  QAction* back = add_command(menu, "click-back", "&Back", Qt::Key_PageUp,
                              [parts] { parts.presenter.click(-1); });
  QAction* next = add_command(menu, "click-on", "&Next", Qt::Key_PageDown,
                              [parts] { parts.presenter.click(1); });
  const auto arrange = [=, &window](bool on) {
    for (QWidget* widget :
         QWidgetList{&bars.run, &bars.rest, window.menuBar(), window.statusBar()}) {
      widget->setVisible(!on);
    }
    bars.presenting.setVisible(on);
    back->setEnabled(on);
    next->setEnabled(on);
  };
  arrange(false);
  QObject::connect(present, &QAction::triggered, &window, [parts, arrange](bool on) {
    arrange(on);
    parts.help.hide();
    parts.workspace.present(on);
    emit parts.session.changed();
  });

  add_gap(bars.presenting);
  QLabel* place = plain_label();
  place->setObjectName("sequence-place");
  place->setWordWrap(false);
  bars.presenting.addWidget(place);
  QObject::connect(
      &parts.presenter, &Presenter::changed, place, [place, &presenter = parts.presenter] {
        const size_t count = presenter.views().size();
        place->setText(count == 0 ? ""
                                  : QString("%1 of %2").arg(presenter.position() + 1).arg(count));
      });
  add_to_bar(bars.presenting, back, themed_icon("line-back"));
  add_to_bar(bars.presenting, next, themed_icon("line-on"));
  bars.presenting.addAction(themed_icon("close"), "Leave (Esc)", present, &QAction::trigger);
  return present;
}

void add_sequence_commands(QMenu& menu, QAction& present, QWidget& window,
                           const WindowParts& parts) {
  Presenter& presenter = parts.presenter;
  menu.addSeparator();
  add_command(menu, "add-view", "&Add this view to the sequence", Qt::CTRL | Qt::Key_D, [parts] {
    if (parts.presenter.path().isEmpty()) {
      parts.files.choose_sequence(true,
                                  [parts](const QString& path) { parts.presenter.add(path); });
    } else {
      parts.presenter.add();
    }
  });
  add_command(menu, "open-sequence", "&Open a sequence…", Qt::CTRL | Qt::SHIFT | Qt::Key_O,
              [parts] {
                parts.files.choose_sequence(
                    false, [parts](const QString& path) { parts.presenter.open(path); });
              });
  const std::array needing_one = {
      add_command(menu, "play-sequence", "Play the sequence from its &start",
                  Qt::SHIFT | Qt::Key_F5,
                  [&] {
                    presenter.show(0);
                    if (!present.isChecked()) {
                      present.trigger();
                    }
                  }),
      add_command(menu, "arrange-sequence", "A&rrange the sequence…", {},
                  [&] { open_sequence_dialog(window, presenter); }),
      add_command(menu, "close-sequence", "&Close the sequence", {}, [&] { presenter.close(); })};
  QObject::connect(&presenter, &Presenter::changed, &menu, [&presenter, needing_one] {
    for (QAction* action : needing_one) {
      action->setEnabled(!presenter.path().isEmpty());
    }
  });
  emit presenter.changed();
}

/// A hidden menu bar would take its keys with it.
void keep_keys(QWidget& window, const QList<QAction*>& actions) {
  for (QAction* action : actions) {
    if (action->menu() != nullptr) {
      keep_keys(window, action->menu()->actions());
    } else if (!action->shortcut().isEmpty()) {
      window.addAction(action);
    }
  }
}

void add_help_commands(QMenu& menu, QWidget& window, HelpPane& help) {
  add_command(menu, "manual", "&Manual", Qt::Key_F1,
              [&help] { help.isVisible() ? help.hide() : help.show_page("window.md"); });
  add_command(menu, "glossary", "&Glossary", Qt::SHIFT | Qt::Key_F1,
              [&help] { help.show_page("glossary.md"); });
  add_command(menu, "keys", "&Keys", {}, [&help] { help.show_page("window.md#keys"); });
  add_command(menu, "lab", "The &lab", {}, [&help] { help.show_page("lab.md"); });
  add_command(menu, "about", "&About Warpfold", {}, [&window] {
    auto* box = new QMessageBox(QMessageBox::NoIcon, "About Warpfold",
                                "<b>Warpfold " + shown(program_version()) +
                                    "</b><p>Measures and explains reductions on GPUs.<p>Uses Qt " +
                                    qVersion() + ", Qt Charts and giflib.",
                                QMessageBox::Close, &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
  });
}

}  // namespace

void add_commands(QMainWindow& window, const WindowParts& parts,
                  const std::optional<Remote>& remote) {
  const ToolBars bars{add_bar(window), add_bar(window), add_bar(window), add_bar(window)};
  QMenuBar& menus = *window.menuBar();
  QMenu& file = *menus.addMenu("&File");
  add_measure_commands(*menus.addMenu("&Measure"), bars, parts, remote);
  add_gap(bars.rest);
  add_file_commands(file, bars.rest, parts);
  add_view_commands(*menus.addMenu("&View"), parts);
  QMenu& present = *menus.addMenu("&Present");
  add_sequence_commands(present, *add_present_commands(present, bars, window, parts), window,
                        parts);
  add_help_commands(*menus.addMenu("&Help"), window, parts.help);
  keep_keys(window, menus.actions());
  emit parts.session.changed();
}

}  // namespace wf
