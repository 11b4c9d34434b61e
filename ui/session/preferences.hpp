#pragma once

#include <QByteArray>
#include <QStringList>
#include <vector>

#include "engine/client/remote.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {

/// What the window remembers from one start to the next. docs/window.md describes the file.
struct Preferences {
  ThemeChoice theme = ThemeChoice::system;
  QString recorded_gpu;  // "h100"; empty for the first there is
  QString folder;        // of the last file opened or saved
  bool side_pane = false;
  bool experiment_text = true;
  QByteArray geometry;
  QStringList recent_files;      // the latest first
  std::vector<Remote> machines;  // that have answered, the latest first

  bool table = false;
  bool counters = false;  // Run also reads them

  bool operator==(const Preferences&) const = default;
};

QString preferences_path();
/// Where unsaved measurements wait for the next start.
QString recovery_folder();
/// Where the Edit view's unsaved text does.
QString draft_folder();

/// What is absent, damaged or of a later version gives the defaults.
Preferences load_preferences(const QString& path);
/// Leaves a file of a later version as it is.
void save_preferences(const Preferences& preferences, const QString& path);

}  // namespace wf
