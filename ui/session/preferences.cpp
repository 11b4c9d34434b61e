#include "ui/session/preferences.hpp"

#include <QSettings>
#include <QStandardPaths>

#include "engine/text/errors.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

/// Adding a key needs no new version; changing what one means does.
constexpr int version = 1;

bool is_later(const QSettings& file) {
  return file.value("version").toInt() > version;
}

std::vector<Remote> read_machines(const QSettings& file) {
  const QStringList programs = file.value("remote_programs").toStringList();
  const QStringList launchers = file.value("remote_launchers").toStringList();
  std::vector<Remote> machines;
  for (int place = 0; const QString& host : file.value("remote_hosts").toStringList()) {
    const std::string launcher = launchers.value(place).toStdString();
    const std::string program = programs.value(place++).toStdString();
    try {
      machines.push_back({parse_host(host.toStdString()), parse_remote_program(program),
                          parse_launcher(launcher)});
    } catch (const InputError&) {
      continue;  // like any other damaged setting
    }
  }
  return machines;
}

void write_machines(QSettings& file, const std::vector<Remote>& machines) {
  QStringList hosts;
  QStringList programs;
  QStringList launchers;
  for (const Remote& machine : machines) {
    hosts << QString::fromStdString(machine.host);
    programs << QString::fromStdString(machine.program);
    launchers << QString::fromStdString(machine.launcher);
  }
  // Qt would spell an empty list "@Invalid()".
  file.setValue("remote_hosts", hosts.empty() ? QVariant("") : hosts);
  file.setValue("remote_programs", hosts.empty() ? QVariant("") : programs);
  file.setValue("remote_launchers", hosts.empty() ? QVariant("") : launchers);
}

}  // namespace

QString preferences_path() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
         "/warpfold/window.ini";
}

QString recovery_folder() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
         "/warpfold/unsaved";
}

QString draft_folder() {
  return recovery_folder() + "-kernels";
}

Preferences load_preferences(const QString& path) {
  const QSettings file(path, QSettings::IniFormat);
  Preferences preferences;
  if (is_later(file)) {
    return preferences;
  }
  for (const ThemeChoice theme : every<ThemeChoice>()) {
    preferences.theme = file.value("theme") == shown(id_of(theme)) ? theme : preferences.theme;
  }
  preferences.recorded_gpu = file.value("recorded_card").toString();
  preferences.folder = file.value("folder").toString();
  preferences.recent_files = file.value("recent_files").toStringList();
  preferences.recent_files.removeAll(QString());
  preferences.side_pane = file.value("side_pane", preferences.side_pane).toBool();
  preferences.experiment_text = file.value("experiment_text", preferences.experiment_text).toBool();
  preferences.table = file.value("table", preferences.table).toBool();
  preferences.counters = file.value("counters", preferences.counters).toBool();
  preferences.geometry = QByteArray::fromHex(file.value("geometry").toByteArray());
  preferences.machines = read_machines(file);
  return preferences;
}

void save_preferences(const Preferences& preferences, const QString& path) {
  QSettings file(path, QSettings::IniFormat);
  if (is_later(file)) {
    return;
  }
  file.setValue("version", version);
  file.setValue("theme", shown(id_of(preferences.theme)));
  file.setValue("recorded_card", preferences.recorded_gpu);
  file.setValue("folder", preferences.folder);
  file.setValue("recent_files",
                preferences.recent_files.empty() ? QVariant("") : preferences.recent_files);
  file.setValue("side_pane", preferences.side_pane);
  file.setValue("experiment_text", preferences.experiment_text);
  file.setValue("table", preferences.table);
  file.setValue("counters", preferences.counters);
  file.setValue("geometry", QString::fromLatin1(preferences.geometry.toHex()));
  write_machines(file, preferences.machines);
}

}  // namespace wf
