// A lecturer's sequence of views. docs/presenting.md describes the file.
#pragma once

#include <QJsonObject>
#include <QStringList>
#include <vector>

namespace wf {

/// Its paths are absolute. In the file they are relative, so that a folder can be moved whole.
struct SavedView {
  QString title;
  QString tab;
  QStringList runs;  // files or recorded names
  QString kernel;
  QStringList hidden;
  bool lesson = false;
  bool table = false;
  QJsonObject state;  // the tab's own
};

// Both throw an InputError that names the file.
std::vector<SavedView> read_sequence(const QString& path);
void write_sequence(const std::vector<SavedView>& views, const QString& path);

}  // namespace wf
