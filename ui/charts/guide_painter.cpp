// A plot's guides, and the search for a free place for each one's label.
#include <algorithm>

#include "ui/charts/painters.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

namespace {

constexpr double label_height = 12;
constexpr double label_gap = 4;
constexpr double search_stride = 10;

class GuideLabels {
 public:
  GuideLabels(const Canvas& canvas, const PlacedPlot& plot) : canvas_(canvas), plot_(plot) {}

  void add_line(const QLineF& line, const std::string& label) {
    QPen pen(canvas_.theme.muted, 1);
    pen.setDashPattern({4, 4});
    canvas_.line(line.p1(), line.p2(), pen);
    guides_.emplace_back(line, shown(label));
  }

  void paint() {
    // The highest line chooses first, as the room above it is usually the only free room.
    std::ranges::stable_sort(guides_, {}, [](const auto& guide) { return guide.first.y1(); });
    for (const auto& [line, label] : guides_) {
      if (label.isEmpty()) {
        continue;
      }
      const auto [box, text] = best_place(line, label);
      taken_.push_back(box);
      canvas_.painter.fillRect(box, canvas_.theme.paper);  // over the grid
      canvas_.text(box, text, font_, canvas_.theme.muted);
    }
  }

 private:
  /// Beside its line if there is room. If curves crowd all along it, the label moves away and says
  /// which line it means.
  std::pair<QRectF, QString> best_place(const QLineF& line, const QString& label) const {
    const std::vector<QRectF> places = places_for(line, text_width(font_, label));
    const auto cost_at = [&](const QRectF& box) { return cost(box, line); };
    if (const auto free = std::ranges::find(places, 0, cost_at); free != places.end()) {
      return {*free, label};
    }
    const bool lower = std::ranges::any_of(guides_, [&](const auto& other) {
      return line.dy() == 0 && other.first.dy() == 0 && other.first.y1() < line.y1();
    });
    const QString text = label + (lower ? " (lower)" : " (dashed line)");
    const QRectF& area = plot_.area;
    for (QRectF box(0, area.top() - label_height / 2, text_width(font_, text), label_height);
         box.bottom() < area.bottom(); box.translate(0, label_height / 2)) {
      for (box.moveLeft(area.left() + label_gap); box.right() < area.right();
           box.translate(2 * search_stride, 0)) {
        if (cost(box, {}) == 0) {
          return {box, text};
        }
      }
    }
    return {std::ranges::min(places, {}, cost_at), label};
  }

  /// On both sides of the line, the best first: from the left, or from the bottom.
  std::vector<QRectF> places_for(const QLineF& line, double width) const {
    std::vector<QRectF> places;
    const bool level = line.dy() == 0;
    const double room = line.length() - (level ? width : label_height) - 2 * label_gap;
    for (const bool other_side : {false, true}) {
      for (int step = 0; step == 0 || step * search_stride <= room; ++step) {
        const double along = label_gap + step * search_stride;
        const QPointF corner =
            level ? line.p1() + QPointF(along, other_side ? 2 : -2 - label_height)
                  : line.p1() + QPointF(other_side ? -label_gap - width : label_gap,
                                        -along - label_height - label_gap);
        places.emplace_back(corner, QSizeF(width, label_height));
      }
    }
    return places;
  }

  /// How much a label there would cover. Next to another guide, it would seem to name that one.
  int cost(const QRectF& box, const QLineF& guide) const {
    constexpr int never = 10'000;
    int total = plot_.area.adjusted(0, -label_height / 2, 0, 0).contains(box) ? 0 : never;
    for (const QRectF& other : taken_) {
      total += other.adjusted(-8, 0, 8, 0).intersects(box) ? never : 0;
    }
    const QRectF around = box.adjusted(-3, -1.5, 3, 1.5);
    for (const auto& [line, label] : guides_) {
      total += line != guide && clipped(line, around) ? never / 10 : 0;
    }
    for (const PlacedCurve& curve : plot_.curves) {
      for (const QPolygonF& line : curve.lines) {
        for (qsizetype i = 1; i < line.size(); ++i) {
          total += clipped({line[i - 1], line[i]}, around) ? 1 : 0;
        }
      }
      total += static_cast<int>(std::ranges::count_if(curve.dots, [&](const PlacedDot& dot) {
        return box.adjusted(-4, -4, 4, 4).contains(dot.at);
      }));
    }
    return total;
  }

  const Canvas& canvas_;
  const PlacedPlot& plot_;
  QFont font_ = figure_font(10);
  std::vector<std::pair<QLineF, QString>> guides_;
  std::vector<QRectF> taken_;
};

}  // namespace

void paint_guides(const Canvas& canvas, const Plot& plot, const PlacedPlot& placed) {
  const QRectF& area = placed.area;
  GuideLabels labels(canvas, placed);
  for (const Guide& guide : plot.y_guides) {
    if (plot.y.can_show(guide.value) && placed.view.y.contains(plot.y.position(guide.value))) {
      const double y = placed.y_at(plot.y.position(guide.value));
      labels.add_line({area.left(), y, area.right(), y}, guide.label);
    }
  }
  for (const Guide& guide : plot.x_guides) {
    if (plot.x.can_show(guide.value) && placed.view.x.contains(plot.x.position(guide.value))) {
      const double x = placed.x_at(plot.x.position(guide.value));
      labels.add_line({x, area.bottom(), x, area.top()}, guide.label);
    }
  }
  labels.paint();
}

}  // namespace wf
