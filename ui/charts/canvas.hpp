// Text and marks for figures, the same on screen and in every export.
#pragma once

#include <QFont>
#include <QPainter>
#include <QPen>

#include "engine/plot/style.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {

/// Sized in pixels and unhinted, so that text is as wide on every device and at every scale.
QFont figure_font(int pixels, bool bold = false);
double text_width(const QFont& font, const QString& text);
double line_height(const QFont& font);

/// Broken between words; the last line that is allowed is cut short if need be.
QStringList wrapped(const QFont& font, const QString& text, double width, int most_lines);

class Canvas {
 public:
  Canvas(QPainter& target, const Theme& colours) : painter(target), theme(colours) {}

  /// One line of plain text, centred vertically in the box and cut short if it is wider.
  void text(const QRectF& box, const QString& text, const QFont& font, const QColor& colour,
            Qt::Alignment side = Qt::AlignLeft) const;
  void line(QPointF from, QPointF to, const QPen& pen) const;
  void rounded(const QRectF& box, double radius, const QBrush& fill, const QPen& pen) const;
  /// One part of a stacked bar, or its swatch. In grey, its place in the stack picks a texture.
  void patch(const QRectF& box, Colour colour, size_t place) const;

  QPen pen(const CurveStyle& style, double width) const;
  void marker(QPointF at, const CurveStyle& style, double radius, bool hollow = false) const;
  /// A piece of the line with its marker, as in a legend.
  void sample(const QRectF& box, const CurveStyle& style, bool with_line = true) const;

  QPainter& painter;
  const Theme& theme;
};

/// The kernel's sample, for lists and tables.
QIcon kernel_icon(std::string_view kernel);
inline constexpr QSize kernel_icon_size{24, 14};

}  // namespace wf
