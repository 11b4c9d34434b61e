#include "ui/exporting/export_choices.hpp"

#include <QFileInfo>
#include <QSettings>

#include "engine/text/errors.hpp"
#include "ui/picture/fonts.hpp"
#include "ui/session/preferences.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr int version = 1;

bool is_later(const QSettings& file) {
  return file.value("version").toInt() > version;
}

bool usable(const PlotOption& option) {
  try {
    family_of(settings_from({option}));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

QString export_choices_path() {
  return QFileInfo(preferences_path()).path() + "/export.ini";
}

ExportChoices load_export_choices(const QString& path) {
  QSettings file(path, QSettings::IniFormat);
  ExportChoices choices;
  if (is_later(file)) {
    return choices;
  }
  for (const PictureFormat format : every<PictureFormat>()) {
    choices.format = file.value("format") == shown(id_of(format)) ? format : choices.format;
  }
  file.beginGroup("picture");
  PlotOptions options;
  for (const QString& key : file.childKeys()) {
    if (PlotOption option{key.toStdString(), file.value(key).toString().toStdString()};
        usable(option)) {
      options.push_back(std::move(option));
    }
  }
  choices.settings = settings_from(options);
  return choices;
}

void save_export_choices(ExportChoices choices, const QString& path) {
  QSettings file(path, QSettings::IniFormat);
  if (is_later(file)) {
    return;
  }
  file.setValue("version", version);
  file.setValue("format", shown(id_of(choices.format)));
  file.remove("picture");
  file.beginGroup("picture");
  choices.settings.trim.title.clear();
  for (const auto& [name, value] : options_of(choices.settings)) {
    file.setValue(QString::fromStdString(name), QString::fromStdString(value));
  }
}

}  // namespace wf
