// Pictures of anything that can paint itself. Every failure is an InputError.
#pragma once

#include <QImage>
#include <QSize>
#include <QString>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/plot/plot_option.hpp"
#include "ui/widgets/theme.hpp"

class QPainter;

namespace wf {

struct PictureSettings;
struct Run;

/// The words around an exported figure.
struct Trim {
  std::string title;  // in place of the figure's own, which moves below it
  bool heading = true;
  bool footer = true;

  bool operator==(const Trim&) const = default;
};

struct Figure {
  QString title;
  /// Fills the rectangle from the origin to the size, which is in screen-like units, from 300 to
  /// about 1000 wide, whatever the picture's resolution. Give fonts pixel sizes, draw no pixmap,
  /// and do not rely on clipping, which Qt's SVG writer ignores.
  std::function<void(QPainter&, const QSizeF&, const Theme&, const Trim&)> paint;
  /// The height that suits a width, in the same units.
  std::function<double(double, const Trim&)> height_for;

  /// `warpfold plot` draws the same from these runs and options. With no options, it cannot.
  std::vector<std::shared_ptr<const Run>> runs;
  PlotOptions options;
};

enum class PictureFormat { png, svg, pdf };

inline constexpr QSize default_picture_size{1920, 1080};

/// By the name's ending.
PictureFormat picture_format(const std::string& path);

/// Exactly that many pixels, on any screen.
QImage to_image(const Figure& figure, QSize size, const Theme& theme);

/// Paints at once, which needs the UI thread. What it returns does the slow rest on any thread:
/// it encodes the picture and replaces the file in one step.
std::function<void()> prepare_export(const Figure& figure, const std::string& path,
                                     const PictureSettings& settings);
/// The same, with the default settings but for these two.
std::function<void()> prepare_export(const Figure& figure, const std::string& path, QSize size,
                                     const Theme& theme);

}  // namespace wf
