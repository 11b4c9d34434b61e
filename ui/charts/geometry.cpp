#include "ui/charts/geometry.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace wf {
namespace {

/// The vertices of one plot, beyond which painting would take too long and show no more.
constexpr double vertex_budget = 1600;

/// A long curve is thinned so many dots at a time, so that painting it needs little memory.
constexpr size_t thinning_batch = 2048;

void add_clipped(const QPolygonF& line, const QRectF& box, std::vector<QPolygonF>& pieces) {
  bool open = false;
  for (qsizetype i = 1; i < line.size(); ++i) {
    const auto part = clipped({line[i - 1], line[i]}, box);
    if (part && !(open && pieces.back().back() == part->p1())) {
      pieces.emplace_back() << part->p1();
    }
    if (part) {
      pieces.back() << part->p2();
    }
    open = part.has_value();
  }
}

/// A line of rising x, cut at the box's sides and pressed flat against its top and bottom.
QPolygonF pressed_into(const QPolygonF& line, const QRectF& box) {
  QPolygonF result;
  const auto add = [&](QPointF p) {
    result << QPointF(p.x(), std::clamp(p.y(), box.top(), box.bottom()));
  };
  constexpr double far = 1e12;
  for (qsizetype i = 1; i < line.size(); ++i) {
    if (const auto part = clipped({line[i - 1], line[i]}, box.adjusted(0, -far, 0, far))) {
      if (result.empty()) {
        add(part->p1());
      }
      if (const auto inner = clipped(*part, box); inner && *inner != *part) {
        add(inner->p1());
        add(inner->p2());
      }
      add(part->p2());
    }
  }
  return result;
}

/// Of the dots in each column, keeps the highest, the lowest and one of each kind of absence.
void thin(const std::vector<PlacedDot>& dots, double column_width, std::vector<PlacedDot>& kept) {
  for (size_t first = 0, end = 0; first < dots.size(); first = end) {
    std::array<const PlacedDot*, 5> picks{};  // two for heights, then one for each absence
    for (; end < dots.size() && dots[end].at.x() - dots[first].at.x() < column_width; ++end) {
      const PlacedDot& dot = dots[end];
      if (!dot.dot->drawn()) {
        *std::find_if(picks.begin() + 2, picks.end(), [&](const PlacedDot* pick) {
          return pick == nullptr || pick->dot->kind == dot.dot->kind;
        }) = &dot;
        continue;
      }
      picks[0] = picks[0] == nullptr || dot.at.y() < picks[0]->at.y() ? &dot : picks[0];
      picks[1] = picks[1] == nullptr || dot.at.y() > picks[1]->at.y() ? &dot : picks[1];
    }
    for (const PlacedDot& dot : std::span(dots).subspan(first, end - first)) {
      if (std::ranges::find(picks, &dot) != picks.end()) {
        kept.push_back(dot);
      }
    }
  }
}

class CurvePlacer {
 public:
  CurvePlacer(const Plot& plot, const PlacedPlot& frame) : plot_(plot), frame_(frame) {}

  PlacedCurve place(const Curve& curve, size_t index) const {
    PlacedCurve placed{.curve = &curve};
    const double share = vertex_budget / static_cast<double>(plot_.curves.size());
    const double column_width = 2 * frame_.area.width() / share;
    std::vector<PlacedDot> dots;
    std::vector<PlacedDot> rest = near_dots(curve, index, column_width, dots);
    const bool dense = !dots.empty() || static_cast<double>(rest.size()) > share;
    if (dense) {
      thin(rest, column_width, dots);
    } else {
      dots = std::move(rest);
    }
    for (auto first = dots.begin(); curve.kind != CurveKind::dots && first != dots.end();) {
      const auto end = std::find_if(first, dots.end(), [](auto& d) { return !d.dot->drawn(); });
      add_stretch({first, end}, !dense && !plot_.whiskers, placed);
      first = end == dots.end() ? end : end + 1;
    }
    const QRectF inside = frame_.area.adjusted(-0.5, -0.5, 0.5, 0.5);
    std::erase_if(dots, [&](const PlacedDot& dot) { return !inside.contains(dot.at); });
    for (const auto& [at, dot] : dots) {
      const QLineF span(at.x(), y_of(dot->low), at.x(), y_of(dot->high));
      if (const auto part = plot_.whiskers && dot->drawn() ? clipped(span, inside) : std::nullopt) {
        placed.whiskers.push_back(*part);
      }
    }
    placed.dots = std::move(dots);
    return placed;
  }

 private:
  double y_of(double value) const {
    return plot_.y.can_show(value) ? frame_.y_at(plot_.y.position(value)) : frame_.area.bottom();
  }

  /// Those in view, and the next on either side, to which the line runs on. Full batches are
  /// thinned into `kept`, and the rest is returned.
  std::vector<PlacedDot> near_dots(const Curve& curve, size_t index, double column_width,
                                   std::vector<PlacedDot>& kept) const {
    double shift = 0;  // within a category, curves stand side by side
    if (const bool category = plot_.x.scale == Scale::category; category || plot_.whiskers) {
      shift = (category ? 0.6 : 0.025 * frame_.view.x.span()) *
              ((static_cast<double>(index) + 0.5) / static_cast<double>(plot_.curves.size()) - 0.5);
    }
    std::vector<PlacedDot> dots;
    for (const Dot& dot : curve.dots) {
      const double y = dot.drawn() ? y_of(dot.y) : frame_.area.bottom();
      if (curve.kind == CurveKind::level) {
        return {{{frame_.area.left(), y}, &dot}, {{frame_.area.right(), y}, &dot}};
      }
      if (!plot_.x.can_show(dot.x)) {
        continue;
      }
      const double x = frame_.x_at(plot_.x.position(dot.x) + shift);
      if (x < frame_.area.left()) {
        dots.clear();
      } else if (dots.size() == thinning_batch) {
        thin(dots, column_width, kept);
        dots.clear();
      }
      dots.push_back({{x, y}, &dot});
      if (x > frame_.area.right()) {
        break;
      }
    }
    return dots;
  }

  void add_stretch(std::span<const PlacedDot> dots, bool with_band, PlacedCurve& placed) const {
    QPolygonF line;
    Band band;
    double widest = 0;
    for (const auto& [at, dot] : dots) {
      line << at;
      band.upper << QPointF(at.x(), y_of(dot->high));
      band.lower << QPointF(at.x(), y_of(dot->low));
      widest = std::max(widest, band.lower.back().y() - band.upper.back().y());
    }
    add_clipped(line, frame_.area, placed.lines);
    band = {pressed_into(band.upper, frame_.area), pressed_into(band.lower, frame_.area)};
    // A band that is thinner than its line would be hidden by it.
    if (with_band && widest > 1 && band.upper.size() > 1) {
      placed.bands.push_back(std::move(band));
    }
  }

  const Plot& plot_;
  const PlacedPlot& frame_;
};

Range positions_of(const PlotAxis& axis, const Range& values) {
  return values.empty() ? values : Range{axis.position(values.low), axis.position(values.high)};
}

Viewport own_view(const Plot& plot) {
  Range xs;
  Range ys;
  bool on_floor = false;
  for (const Curve& curve : plot.curves) {
    for (const Dot& dot : curve.dots) {
      if (curve.kind != CurveKind::level && plot.x.can_show(dot.x)) {
        xs.include(dot.x);
      }
      on_floor = on_floor || !dot.drawn();
      for (const double y : {dot.y, std::max(dot.low, dot.y / 2), std::min(dot.high, 2 * dot.y)}) {
        if (dot.drawn() && plot.y.can_show(y)) {
          ys.include(y);
        }
      }
    }
  }
  Viewport data{positions_of(plot.x, xs), positions_of(plot.y, ys)};
  // On a linear axis, a peak far above the curves would press them flat.
  const double reach = plot.y.scale == Scale::log ? data.y.high + 1.5 : 4 * data.y.high;
  for (const Guide& guide : plot.y_guides) {
    if (plot.y.can_show(guide.value) && plot.y.position(guide.value) <= reach) {
      data.y.include(plot.y.position(guide.value));
    }
  }
  Viewport view{padded(plot.x, data.x, false), padded(plot.y, data.y, true)};
  if (plot.x.scale != Scale::category &&
      std::ranges::all_of(plot.curves, [](const Curve& c) { return c.kind == CurveKind::dots; })) {
    // Lone markers are large, and at the edge they would pass for the legend's.
    view.x = {view.x.low - 0.05 * view.x.span(), view.x.high + 0.08 * view.x.span()};
  }
  if (on_floor && plot.y.scale == Scale::log) {
    view.y.low -= 0.05 * view.y.span();
  }
  return view;
}

}  // namespace

// Liang and Barsky's method. The SVG writer cannot clip.
std::optional<QLineF> clipped(const QLineF& line, const QRectF& box) {
  double enter = 0;
  double leave = 1;
  for (const auto& [speed, room] : {std::pair{-line.dx(), line.x1() - box.left()},
                                    {line.dx(), box.right() - line.x1()},
                                    {-line.dy(), line.y1() - box.top()},
                                    {line.dy(), box.bottom() - line.y1()}}) {
    if (speed < 0) {
      enter = std::max(enter, room / speed);
    } else if (speed > 0) {
      leave = std::min(leave, room / speed);
    } else if (room < 0) {
      return std::nullopt;
    }
  }
  return enter < leave ? std::optional(QLineF(line.pointAt(enter), line.pointAt(leave)))
                       : std::nullopt;
}

Viewport whole_view(const std::vector<Plot>& plots, size_t index) {
  Viewport view = own_view(plots[index]);
  view.y = index > 0 ? own_view(plots[0]).y : view.y;
  return view;
}

PlacedPlot place_plot(const Plot& plot, const QRectF& area, const Viewport& view) {
  PlacedPlot placed{area, view, {}};
  const CurvePlacer placer(plot, placed);
  for (size_t i = 0; i < plot.curves.size(); ++i) {
    placed.curves.push_back(placer.place(plot.curves[i], i));
  }
  return placed;
}

std::vector<double> spread_rows(const std::vector<double>& wanted, double height, Range span) {
  // Rows that collide form a block, centred on what they want. Blocks that collide merge.
  struct Block {
    double sum_of_tops;
    double rows;
  };
  const auto top_of = [&](const Block& block) {
    const double lowest = span.high - block.rows * height;
    return std::max(span.low, std::min(block.sum_of_tops / block.rows, lowest));
  };
  std::vector<Block> blocks;
  for (const double centre : wanted) {
    Block block{centre - height / 2, 1};
    while (!blocks.empty() && top_of(blocks.back()) + blocks.back().rows * height > top_of(block)) {
      const Block& above = blocks.back();
      block = {above.sum_of_tops + block.sum_of_tops - block.rows * above.rows * height,
               above.rows + block.rows};
      blocks.pop_back();
    }
    blocks.push_back(block);
  }
  std::vector<double> centres;
  for (const Block& block : blocks) {
    for (int row = 0; row < block.rows; ++row) {
      centres.push_back(top_of(block) + (row + 0.5) * height);
    }
  }
  return centres;
}

}  // namespace wf
