#include "ui/charts/zoom_options.hpp"

#include <cmath>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

constexpr std::string_view unzoomed = "all";

/// Empty if an end is beyond what a double holds.
std::string range_text(const PlotAxis& axis, Range range) {
  const auto end = [&](double position) {
    const double value = axis.scale == Scale::log ? std::pow(10.0, position) : position;
    for (int digits = 3; digits <= 17; ++digits) {
      std::string text = fmt::format("{:.{}g}", value, digits);
      const double read = whole_text_as<double>(text).value_or(NAN);
      if (axis.can_show(read) && std::abs(axis.position(read) - position) < range.span() / 2000) {
        return text;
      }
    }
    return std::string();
  };
  const std::string low = end(range.low);
  const std::string high = end(range.high);
  return low.empty() || high.empty() ? std::string(unzoomed) : low + ".." + high;
}

Range parse_range(const PlotAxis& axis, std::string_view text) {
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos) {
    throw InputError(quote(text) + " is not a range; write as in 1Ki..16Mi or 0..3000");
  }
  const auto end = [&](std::string_view piece) {
    const auto number = whole_text_as<double>(piece);
    const double value = number ? *number : static_cast<double>(parse_count(piece));
    if (!axis.can_show(value)) {
      throw InputError(fmt::format("{} is not on this {} axis", quote(piece),
                                   axis.scale == Scale::log ? "log" : "linear"));
    }
    return axis.position(value);
  };
  const Range range{end(text.substr(0, dots)), end(text.substr(dots + 2))};
  if (range.span() <= 0) {
    throw InputError(quote(text) + " must go from low to high");
  }
  return range;
}

void read_axis(const Chart& chart, std::string_view text, PlotAxis Plot::* axis,
               Range Viewport::* side, Zoom& zoom) {
  const auto pieces = split(text, ',');
  if (pieces.size() > chart.plots.size()) {
    throw InputError(
        fmt::format("there are {} ranges for {} plots", pieces.size(), chart.plots.size()));
  }
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i] == unzoomed) {
      continue;
    }
    const Viewport whole = whole_view(chart.plots, i);
    const Range range = parse_range(chart.plots[i].*axis, pieces[i]);
    // Beyond this, rounding would decide where the ticks and the points fall.
    const double reach = std::max(std::abs(range.low), std::abs(range.high));
    if (range.span() < 1e-9 * std::max(reach, (whole.*side).span())) {
      throw InputError(quote(pieces[i]) + " is too narrow to draw");
    }
    zoom[i] = zoom[i].value_or(whole);
    (*zoom[i]).*side = range;
  }
}

}  // namespace

ZoomText zoom_text(const Chart& chart, const Zoom& zoom) {
  ZoomText text;
  size_t plots = std::min(zoom.size(), chart.plots.size());
  while (plots > 0 && !zoom[plots - 1]) {
    --plots;
  }
  for (size_t i = 0; i < plots; ++i) {
    append(text.x, ",", zoom[i] ? range_text(chart.plots[i].x, zoom[i]->x) : unzoomed);
    append(text.y, ",", zoom[i] ? range_text(chart.plots[i].y, zoom[i]->y) : unzoomed);
  }
  return text;
}

Zoom parse_zoom(const Chart& chart, const ZoomText& text) {
  Zoom zoom(chart.plots.size());
  const char* option = "x-range";
  try {
    read_axis(chart, text.x, &Plot::x, &Viewport::x, zoom);
    option = "y-range";
    read_axis(chart, text.y, &Plot::y, &Viewport::y, zoom);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--{}: {}", option, error.what()));
  }
  return zoom;
}

}  // namespace wf
