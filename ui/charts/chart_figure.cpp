// A chart made ready for export.
#include <algorithm>
#include <climits>
#include <map>
#include <set>
#include <utility>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/charts/painters.hpp"
#include "ui/charts/zoom_options.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

/// With no colour to help, no two curves may share both marker and dash, and few should share
/// either. A curve keeps its own where it can.
class GreyStyles {
 public:
  explicit GreyStyles(const std::vector<Curve>& curves) {
    for (const Curve& curve : curves) {
      ++still_wanted_[curve.style.marker];
    }
  }

  CurveStyle next(const CurveStyle& usual) {
    --still_wanted_[usual.marker];
    CurveStyle best = usual;
    int least = INT_MAX;
    for (const Marker marker : all_markers) {
      for (const Dash dash : all_dashes) {
        const CurveStyle style{{}, marker, dash};
        const int cost =
            (taken_.contains(style) ? 1000 : 0) + 4 * (markers_[marker] + dashes_[dash]) +
            (style.marker != usual.marker ? 2 + std::min(still_wanted_[marker], 1) : 0) +
            (style.dash != usual.dash ? 1 : 0);
        if (cost < least) {
          least = cost;
          best = style;
        }
      }
    }
    taken_.insert(best);
    ++dashes_[best.dash];
    // Curves that share a marker differ in shade as well.
    constexpr std::array<uint32_t, 3> shades = {0x000000, 0x8c8c8c, 0x505050};
    best.colour.on_light = shades[markers_[best.marker]++ % shades.size()];
    return best;
  }

 private:
  std::set<CurveStyle> taken_;
  std::map<Marker, int> markers_;
  std::map<Marker, int> still_wanted_;  // by curves yet to come
  std::map<Dash, int> dashes_;
};

void restyle_for_grey(Chart& chart) {
  for (Plot& plot : chart.plots) {
    GreyStyles styles(plot.curves);
    for (Curve& curve : plot.curves) {
      curve.style = styles.next(curve.style);
    }
  }
  // A kernel's bar has its name beside it, so a shade of its own would only seem to mean something.
  constexpr Colour plain{0x686868};
  for (BarGroup& group : chart.groups) {
    for (Bar& bar : group.bars) {
      if (bar.marker && bar.segments.size() == 1 && bar.segments[0].colour == bar.marker->colour) {
        bar.segments[0].colour = plain;
      }
      if (bar.marker) {
        bar.marker->colour = {};
      }
    }
  }
}

Chart trimmed(Chart chart, const Trim& trim) {
  if (!trim.title.empty()) {
    // A title that was asked for before has moved the usual one already.
    if (std::ranges::count(chart.options, "title", &PlotOption::name) == 0) {
      append(chart.title, " · ", chart.subtitle);
      chart.subtitle = chart.title;
    }
    chart.title = trim.title;
  }
  if (!trim.heading) {
    chart.title = chart.subtitle = chart.origin = "";
  }
  if (!trim.footer) {
    chart.footer = chart.method = "";
  }
  return chart;
}

}  // namespace

Figure chart_figure(std::shared_ptr<const Chart> chart, const Zoom& zoom) {
  Figure figure{.title = shown(chart->title), .runs = chart->runs, .options = chart->options};
  const ZoomText ranges = zoom_text(*chart, zoom);
  Zoom view = zoom;
  if (!ranges.x.empty() && !figure.options.empty()) {
    try {
      view = parse_zoom(*chart, ranges);  // rounded, just as `plot` will have it
      figure.options.insert(figure.options.end(), {{"x-range", ranges.x}, {"y-range", ranges.y}});
    } catch (const InputError&) {
      figure.options.clear();
    }
  }
  figure.height_for = [chart](double width, const Trim& trim) {
    return chart_height(trimmed(*chart, trim), width);
  };
  figure.paint = [description = std::move(chart), view](QPainter& painter, const QSizeF& size,
                                                        const Theme& theme, const Trim& trim) {
    Chart shaped = trimmed(*description, trim);
    if (theme.grey) {
      restyle_for_grey(shaped);
    }
    const double growth = growth_to_fit(shaped, size, Medium::exported);
    painter.scale(1 / growth, 1 / growth);
    paint_chart({painter, theme}, size * growth, shaped, view, Medium::exported);
  };
  return figure;
}

}  // namespace wf
