#include <QApplication>
#include <array>

#include "app/command/console.hpp"
#include "app/gui/commands.hpp"

namespace wf {

void with_no_display(const std::function<void()>& work) {
  // Whatever the desktop is set to, so that a script gives the same picture everywhere.
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");
  qunsetenv("QT_STYLE_OVERRIDE");
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
    if (type == QtCriticalMsg || type == QtFatalMsg) {
      say(message.toStdString());
    }
  });
  std::string name = "warpfold";
  std::array<char*, 2> words = {name.data(), nullptr};
  int count = 1;
  const QApplication application(count, words.data());
  work();
}

}  // namespace wf
