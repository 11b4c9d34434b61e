#include <QApplication>
#include <QTimer>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>
#include <unistd.h>

#include "app/command/table_options.hpp"
#include "app/gui/commands.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/shell/main_window.hpp"

namespace wf {
namespace {

std::atomic<bool> asked_to_end = false;

/// Qt aborts if it cannot reach a display, with a page of advice on plug-ins. Say it in a line.
void report_start(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
  static QString first;
  if (type != QtDebugMsg && first.isEmpty()) {
    first = message.section('\n', 0, 0).trimmed();
  }
  if (type == QtFatalMsg) {
    fmt::print(stderr, "warpfold: cannot open a window ({}); 'warpfold plot' needs no display\n",
               printable(first.toStdString()));
    std::_Exit(2);
  }
}

WindowOptions options_from(const Arguments& arguments) {
  WindowOptions options{.files = arguments.files};
  if (!arguments["preset"].empty()) {
    options.preset = preset_named(arguments["preset"]).id;
  }
  if (!arguments["theme"].empty()) {
    options.theme = parse_id<ThemeChoice>(arguments["theme"]);
  }
  options.table = read_table_options(arguments);
  const Remote remote{arguments.has("remote") ? parse_host(arguments["remote"]) : "",
                      parse_remote_program(arguments["remote-program"]),
                      parse_launcher(arguments["launcher"])};
  if (!remote.name().empty()) {
    options.remote = remote;
  } else if (arguments.has("remote-program")) {
    throw InputError("--remote-program needs --remote HOST or --launcher COMMAND");
  }
  // A mistyped name is best told in the terminal. Reading is left to the window, as it can be slow.
  for (const std::string& path : options.files) {
    if (path.starts_with(recorded_prefix)) {
      open_recorded(path);
    } else if (access(path.c_str(), R_OK) != 0) {
      fail_with_errno("read", path);
    }
  }
  return options;
}

Exit open_window(const Arguments& arguments) {
  const WindowOptions options = options_from(arguments);
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    throw InputError(
        "there is no display to open a window on (DISPLAY and WAYLAND_DISPLAY are not set); "
        "'warpfold run' and 'warpfold plot' need none");
  }
  std::string name = "warpfold";
  std::array<char*, 2> words = {name.data(), nullptr};
  int count = 1;
  const QtMessageHandler usual = qInstallMessageHandler(report_start);
  const QApplication application(count, words.data());
  qInstallMessageHandler(usual);
  // Only now: while Qt waits for a display or a session bus, a signal must still end the program.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, [](int) { asked_to_end = true; });
  }
  QApplication::setDesktopFileName("warpfold");  // Wayland takes the icon from that file

  MainWindow window(options);
  window.show();
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, &window, [&window] {
    if (asked_to_end.exchange(false) && window.close()) {
      QApplication::exit();
    }
  });
  watch.start(100);
  return QApplication::exec() == 0 ? Exit::fine : Exit::fault;
}

}  // namespace

Command gui_command() {
  return {
      .name = "gui",
      .summary = "Open the window",
      .options = with_table_options(
          {{"preset", "NAME", "The experiment to start on"},
           {"theme", "NAME", "system, light or dark"},
           {"remote", "HOST", "Measure on another machine, through ssh"},
           {"remote-program", "PATH", "Where warpfold is on that machine or in that container"},
           {"launcher", "COMMAND", "Start the engine through this, as in 'srun --gres=gpu:1'"}}),
      .files_help =
          "Run files, a .cu or .py file to edit, a sequence of views, or names such as "
          "recorded:h200/ladder",
      .files = FileCount::any,
      .examples =
          "  warpfold gui\n"
          "  warpfold gui --remote me@server\n"
          "  warpfold gui --preset memory --theme dark\n"
          "  warpfold gui before.json after.json",
      .run = open_window};
}

}  // namespace wf
