// The font family of figures. UI thread only.
#pragma once

#include <QStringList>

namespace wf {

struct PictureSettings;

/// The desktop's on screen, and the export's while an ExportFont lives. It is a real family, as an
/// SVG file needs, and no alias such as "Sans Serif".
const QString& figure_family();

/// The installed families that can write a figure's text.
QStringList font_families();

/// The family that the settings name, or their style's. It does not depend on the desktop, so that
/// the window and `warpfold plot` agree. Throws an InputError for one that is not installed.
QString family_of(const PictureSettings& settings);

/// Text is measured all through a figure's layout, so its family is set for a span of time rather
/// than handed to every function.
class ExportFont {
 public:
  explicit ExportFont(const PictureSettings& settings);
  ExportFont(const ExportFont&) = delete;
  ExportFont& operator=(const ExportFont&) = delete;
  ~ExportFont();

 private:
  QString before_;
};

}  // namespace wf
