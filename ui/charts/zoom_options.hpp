// A zoom as `warpfold plot` spells it: for each axis, LOW..HIGH or "all" for each plot.
#pragma once

#include "ui/charts/geometry.hpp"

namespace wf {

struct ZoomText {
  std::string x;  // empty: all
  std::string y;
};

/// With as few digits as keep the picture where it is.
ZoomText zoom_text(const Chart& chart, const Zoom& zoom);

/// Throws an InputError that names the option.
Zoom parse_zoom(const Chart& chart, const ZoomText& text);

}  // namespace wf
