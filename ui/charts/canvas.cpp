#include "ui/charts/canvas.hpp"

#include <QFontMetricsF>
#include <QRawFont>
#include <QTextLayout>
#include <array>
#include <cmath>
#include <numbers>

#include "ui/picture/fonts.hpp"
#include "ui/widgets/painted_icon.hpp"

namespace wf {
namespace {

/// Corners on a circle, the first at the top; every second one drawn in by `notch`.
QPolygonF regular(int corners, double radius, double turn = 0, double notch = 1) {
  QPolygonF shape;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * (turn + static_cast<double>(i) / corners);
    shape << QPointF(std::sin(angle), -std::cos(angle)) * radius * (i % 2 == 1 ? notch : 1);
  }
  return shape;
}

/// Each has about the area of a circle of that radius.
QPolygonF outline(Marker marker, double radius) {
  switch (marker) {
    case Marker::square:
      return regular(4, radius * 1.25, 0.125);
    case Marker::triangle:
      return regular(3, radius * 1.4);
    case Marker::wedge:
      return regular(3, radius * 1.4, 0.5);
    case Marker::star:
      return regular(10, radius * 1.5, 0, 0.48);
    case Marker::plus:
      return regular(8, radius * 1.6, 0, 0.38);
    default:
      return regular(4, radius * 1.3);
  }
}

QList<qreal> dash_pattern(Dash dash) {
  switch (dash) {
    case Dash::dashed:
      return {3, 1.6};
    case Dash::dotted:
      return {1, 1.2};
    case Dash::dash_dot:
      return {4, 1.2, 1, 1.2};
    case Dash::long_dash:
      return {6.5, 1.6};
    default:
      return {3, 1, 1, 1, 1, 1};
  }
}

/// Qt draws text of more than 64 pixels from outlines, and shifts them by the subpixel offset of
/// the last glyph that it loaded from that typeface. Loading one with no offset makes an export the
/// same whatever the screen has shown.
void clear_subpixel_offset(const QFont& font) {
  QRawFont uncached = QRawFont::fromFont(font);
  uncached.setPixelSize(font.pixelSize() + 1);
  uncached.advancesForGlyphIndexes({1});
}

class KernelIcon : public PaintedIcon {
 public:
  explicit KernelIcon(CurveStyle style) : style_(style) {}

  QIconEngine* clone() const override { return new KernelIcon(style_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
             QIcon::State /*state*/) override {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setOpacity(mode == QIcon::Disabled ? 0.45 : 1);
    const Canvas canvas(*painter, current_theme());
    if (mode == QIcon::Selected) {
      canvas.rounded(rect, 3, canvas.theme.paper, Qt::NoPen);
    }
    canvas.sample(QRectF(rect).adjusted(1, 0, -1, 0), style_);
    painter->restore();
  }

 private:
  CurveStyle style_;
};

}  // namespace

QFont figure_font(int pixels, bool bold) {
  QFont font(figure_family());
  font.setPixelSize(pixels);
  font.setBold(bold);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

double text_width(const QFont& font, const QString& text) {
  return QFontMetricsF(font).horizontalAdvance(text);
}

double line_height(const QFont& font) {
  return std::ceil(font.pixelSize() * 1.25);
}

QStringList wrapped(const QFont& font, const QString& text, double width, int most_lines) {
  constexpr int longest = 2000;  // far more than fits; a file may hold any amount
  QTextLayout layout(text.left(longest), font);
  QTextOption option;
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  option.setUseDesignMetrics(true);
  layout.setTextOption(option);
  layout.beginLayout();
  QStringList lines;
  while (!text.isEmpty() && lines.size() < most_lines) {
    QTextLine line = layout.createLine();
    if (!line.isValid()) {
      break;
    }
    line.setLineWidth(width);
    const bool last = lines.size() + 1 == most_lines;
    lines << layout.text().mid(line.textStart(), last ? -1 : line.textLength()).trimmed();
  }
  layout.endLayout();
  return lines;
}

void Canvas::text(const QRectF& box, const QString& text, const QFont& font, const QColor& colour,
                  Qt::Alignment side) const {
  if (text.isEmpty()) {
    return;
  }
  const QFontMetricsF metrics(font);
  QString fitting = text.left(1000);
  double width = metrics.horizontalAdvance(fitting);
  if (width > box.width() + 1) {
    fitting = metrics.elidedText(fitting, Qt::ElideRight, box.width());
    width = metrics.horizontalAdvance(fitting);
  }
  double x = box.left();
  if (side != Qt::AlignLeft) {
    x += (box.width() - width) * (side == Qt::AlignRight ? 1 : 0.5);
  }
  if (font.pixelSize() * std::sqrt(std::abs(painter.deviceTransform().determinant())) > 64) {
    clear_subpixel_offset(font);
  }
  painter.setFont(font);
  painter.setPen(colour);
  painter.drawText(QPointF(x, box.center().y() + metrics.capHeight() / 2), fitting);
}

void Canvas::line(QPointF from, QPointF to, const QPen& pen) const {
  painter.setPen(pen);
  painter.drawLine(from, to);
}

void Canvas::rounded(const QRectF& box, double radius, const QBrush& fill, const QPen& pen) const {
  painter.setPen(pen);
  painter.setBrush(fill);
  painter.drawRoundedRect(box, radius, radius);
}

void Canvas::patch(const QRectF& box, Colour colour, size_t place) const {
  if (!theme.grey || box.width() <= 0) {
    painter.fillRect(box, theme(colour));
    return;
  }
  constexpr std::array shades = {0x60, 0xdc, 0xff, 0x00, 0xff, 0xa0};
  constexpr size_t hatched = 2;
  const int shade = shades[place % shades.size()];
  const QPen edge(theme.ink, 0.5, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin);
  painter.setPen(edge);
  painter.setBrush(QColor(shade, shade, shade));
  painter.drawRect(box);
  // Lines, as Qt's own hatching is a bitmap.
  constexpr double pitch = 3.5;
  const auto count = static_cast<int>((box.width() + box.height()) / pitch);
  for (int i = 1; place % shades.size() == hatched && i <= count; ++i) {
    const double reach = i * pitch;
    const double down = std::min(reach, box.height());
    const double across = std::min(reach, box.width());
    painter.drawLine(box.topLeft() + QPointF(reach - down, down),
                     box.topLeft() + QPointF(across, reach - across));
  }
}

QPen Canvas::pen(const CurveStyle& style, double width) const {
  QPen pen(theme(style.colour), width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
  if (style.dash != Dash::solid) {
    pen.setCapStyle(Qt::FlatCap);
    pen.setDashPattern(dash_pattern(style.dash));
  }
  return pen;
}

void Canvas::marker(QPointF at, const CurveStyle& style, double radius, bool hollow) const {
  const QColor colour = theme(style.colour);
  painter.setPen(hollow ? QPen(colour, 1.3) : QPen(Qt::NoPen));
  painter.setBrush(hollow ? theme.paper : colour);
  if (style.marker == Marker::circle) {
    painter.drawEllipse(at, radius, radius);
  } else {
    painter.drawPolygon(outline(style.marker, radius).translated(at));
  }
}

void Canvas::sample(const QRectF& box, const CurveStyle& style, bool with_line) const {
  if (with_line) {
    line({box.left(), box.center().y()}, {box.right(), box.center().y()}, pen(style, 1.7));
  }
  marker(box.center(), style, 3.5);
}

QIcon kernel_icon(std::string_view kernel) {
  return QIcon(new KernelIcon(kernel_style(kernel)));
}

}  // namespace wf
