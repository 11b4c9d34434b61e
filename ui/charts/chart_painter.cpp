// What stands around every chart: title, origin, key, notes and footer.
#include <algorithm>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/charts/painters.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

constexpr double key_row = 18;

struct Line {
  QString text;
  QFont font;
  QColor Theme::* colour;
  double width;
};

/// Laid out for one width, before the height is known.
class Surround {
 public:
  Surround(const Chart& chart, double width, Medium medium)
      : chart_(chart), margins_(14, 8, 14, 6) {
    if (is_narrow(width - 8)) {
      margins_ = {4, 3, 4, 3};
    }
    width_ = width - margins_.left() - margins_.right();
    lay_out_heading();
    lay_out_key();
    lay_out_footing(medium);
  }

  /// Between the picture's edges and the plots or bars.
  QMarginsF around_body() const {
    const double key = key_.empty() ? 0 : key_.back().y() + key_row;
    return margins_ + QMarginsF(0, height_of(heading_, 1) + key + 5, 0,
                                height_of(footing_, 0) + (is_narrow(width_) ? 6 : 3));
  }

  void paint(const Canvas& canvas, const QSizeF& size) const {
    paint_badge(canvas);
    const double key_top = paint_lines(canvas, heading_, margins_.top(), 1);
    for (size_t i = 0; i < key_.size(); ++i) {
      const QRectF row(key_[i] + QPointF(margins_.left(), key_top), QSizeF(width_, key_row));
      canvas.patch({row.left(), row.center().y() - 5, 10, 10}, chart_.key[i].colour, i);
      canvas.text(row.adjusted(14, 0, 0, 0), shown(chart_.key[i].name), figure_font(11),
                  canvas.theme.ink);
    }
    paint_lines(canvas, footing_, size.height() - margins_.bottom() - height_of(footing_, 0), 0);
  }

 private:
  static double height_of(const std::vector<Line>& lines, double leading) {
    double height = 0;
    for (const Line& line : lines) {
      height += line_height(line.font) + leading;
    }
    return height;
  }

  static void add(std::vector<Line>& lines, const Line& paragraph, int most_lines) {
    for (const QString& text :
         wrapped(paragraph.font, paragraph.text, paragraph.width, most_lines)) {
      lines.emplace_back(paragraph).text = text;
    }
  }

  void lay_out_heading() {
    const bool narrow = is_narrow(width_);
    // The footer tells the origin too, and a narrow title needs the room.
    if (!chart_.origin.empty() && (!narrow || chart_.footer.empty())) {
      badge_width_ = text_width(figure_font(10, true), shown(chart_.origin).toUpper()) + 16;
    }
    const double room = width_ - (badge_width_ > 0 ? badge_width_ + 10 : 0);
    const QString title = shown(chart_.title);
    QFont font = figure_font(narrow ? 12 : 16, true);
    while (font.pixelSize() > 13 && text_width(font, title) > room) {
      font.setPixelSize(font.pixelSize() - 1);
    }
    add(heading_, {title, font, &Theme::ink, room}, narrow ? 5 : 3);
    add(heading_, {shown(chart_.subtitle), figure_font(narrow ? 10 : 11), &Theme::muted, width_},
        narrow ? 5 : 3);
  }

  void lay_out_key() {
    QPointF at;
    for (const Swatch& swatch : chart_.key) {
      const double width = 14 + text_width(figure_font(11), shown(swatch.name));
      at = at.x() > 0 && at.x() + width > width_ ? QPointF(0, at.y() + key_row) : at;
      key_.push_back(at);
      at.rx() += width + 14;
    }
  }

  void lay_out_footing(Medium medium) {
    const QFont font = figure_font(10);
    const int most_lines = medium == Medium::screen ? 2 : static_cast<int>(2 + 2000 / width_);
    for (const Note& note : chart_.notes) {
      add(footing_, {shown(note.text), font, note.alarming ? &Theme::danger : &Theme::ink, width_},
          most_lines);
    }
    std::string footer = chart_.footer;
    append(footer, " · ", medium == Medium::exported ? chart_.method : "");
    add(footing_, {shown(footer), font, &Theme::muted, width_},
        medium == Medium::screen ? 2 : 2 * most_lines);
  }

  void paint_badge(const Canvas& canvas) const {
    if (badge_width_ == 0) {
      return;
    }
    const QRectF badge(margins_.left() + width_ - badge_width_, margins_.top() + 1, badge_width_,
                       is_narrow(width_) ? 14 : 18);
    const bool measured = std::ranges::all_of(
        chart_.runs, [](const RunPtr& run) { return run->origin == Origin::measured; });
    const QColor colour =
        canvas.theme(measured ? Colour{0x00704f, 0x3ddba8} : Colour{0x8a5a00, 0xf5b83d});
    canvas.rounded(badge, badge.height() / 2, blend(canvas.theme.paper, colour, 0.13), Qt::NoPen);
    canvas.text(badge, shown(chart_.origin).toUpper(), figure_font(10, true), colour,
                Qt::AlignHCenter);
  }

  /// Returns where they end.
  double paint_lines(const Canvas& canvas, const std::vector<Line>& lines, double top,
                     double leading) const {
    for (const auto& [text, font, colour, width] : lines) {
      const QRectF row(margins_.left(), top, width, line_height(font) + leading);
      canvas.text(row, text, font, canvas.theme.*colour);
      top = row.bottom();
    }
    return top;
  }

  const Chart& chart_;
  QMarginsF margins_;
  double width_ = 0;
  double badge_width_ = 0;
  std::vector<Line> heading_;
  std::vector<QPointF> key_;
  std::vector<Line> footing_;
};

}  // namespace

double chart_height(const Chart& chart, double width) {
  const QMarginsF around = Surround(chart, width, Medium::exported).around_body();
  const double inner = width - around.left() - around.right();
  return around.top() + around.bottom() +
         std::max({plots_height(chart.plots, inner), bars_height(chart.groups, inner),
                   heat_map_height(chart.heat_map), 75.0});
}

double growth_to_fit(const Chart& chart, const QSizeF& size, Medium medium) {
  constexpr double most_growth = 3;
  double growth = 1;
  while (growth < most_growth && !chart.groups.empty()) {
    const QMarginsF around = Surround(chart, size.width() * growth, medium).around_body();
    if (bars_fit(chart.groups, (size * growth).shrunkBy(around))) {
      break;
    }
    growth *= 1.04;
  }
  return growth;
}

ChartGeometry paint_chart(const Canvas& canvas, const QSizeF& size, const Chart& chart,
                          const Zoom& zoom, Medium medium) {
  canvas.painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
  const Surround surround(chart, size.width(), medium);
  surround.paint(canvas, size);
  const QRectF box = QRectF({}, size) - surround.around_body();
  const bool cramped = box.width() < 150 || box.height() < 70;
  if (cramped && medium == Medium::exported) {
    throw InputError(
        "the heading and footer leave no room for the chart; choose a larger size or a smaller "
        "font");
  }
  if (!chart.blank.empty() || cramped) {
    canvas.text(box, chart.blank.empty() ? "Too small for the chart." : shown(chart.blank),
                figure_font(13), canvas.theme.muted, Qt::AlignHCenter);
    return {};
  }
  if (chart.heat_map) {
    return {{}, paint_heat_map(canvas, box, *chart.heat_map)};
  }
  return {paint_plots(canvas, box, chart.plots, zoom), paint_bars(canvas, box, chart.groups)};
}

}  // namespace wf
