#pragma once

#include <QString>

#include "ui/picture/picture_settings.hpp"

namespace wf {

/// What the export dialog remembers. docs/exporting.md describes the file.
struct ExportChoices {
  PictureSettings settings;
  PictureFormat format = PictureFormat::png;

  bool operator==(const ExportChoices&) const = default;
};

QString export_choices_path();

/// What is absent, damaged or of a later version gives the defaults.
ExportChoices load_export_choices(const QString& path);
/// Leaves out the title, which suits one figure only, and leaves a later version's file as it is.
void save_export_choices(ExportChoices choices, const QString& path);

}  // namespace wf
