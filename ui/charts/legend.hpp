#pragma once

#include "ui/charts/canvas.hpp"
#include "ui/charts/geometry.hpp"

namespace wf {

/// The names of a plot's curves, in the largest type that lets each be whole: in a column to the
/// right of the plots, or below them where that would leave too little for either.
class Legend {
 public:
  /// `box` is for the plots and the legend together; the plots need `least_height` of it.
  Legend(const Plot& plot, const QSizeF& box, double least_height);

  bool below() const { return below_; }
  /// What it takes from the right and from the bottom of the box.
  QMarginsF room() const;

  /// Records each name's place in its curve.
  void paint(const Canvas& canvas, const QRectF& box, PlacedPlot& plot) const;

 private:
  /// Returns whether the names are whole.
  bool lay_out_beside(const Plot& plot, const QSizeF& box);
  void lay_out_below(const Plot& plot, double width);

  QFont font_;
  bool below_ = false;
  size_t rows_ = 1;
  double row_height_ = 0;
  std::vector<double> columns_;  // their widths
};

}  // namespace wf
