// Pictures of anything that can paint itself. Every failure is an InputError.
#pragma once

#include <QImage>
#include <QSize>
#include <QString>
#include <functional>
#include <string>

#include "ui/base/theme.hpp"

class QPainter;

namespace wf {

struct Figure {
  QString title;
  /// Fills the rectangle from the origin to the size, which is in screen-like units, about 960 by
  /// 540, whatever the picture's resolution. Give fonts pixel sizes, draw no pixmap, and do not
  /// rely on clipping, which Qt's SVG writer ignores.
  std::function<void(QPainter&, const QSizeF&, const Theme&)> paint;
};

enum class PictureFormat { png, svg, pdf };

inline constexpr QSize default_picture_size{1920, 1080};

/// By the name's ending.
PictureFormat picture_format(const std::string& path);

/// Exactly that many pixels, on any screen.
QImage to_image(const Figure& figure, QSize size, const Theme& theme);

/// Paints at once, which needs the UI thread. What it returns does the slow rest on any thread:
/// it encodes the picture and replaces the file in one step.
std::function<void()> prepare_export(const Figure& figure, const std::string& path, QSize size,
                                     const Theme& theme);

}  // namespace wf
