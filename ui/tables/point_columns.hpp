// The columns of the table of points.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <QtCore/qnamespace.h>

#include "engine/plot/chart.hpp"

namespace wf {

struct PointColumn {
  std::string title;
  std::string widest;  // a sample that sets the width
  /// Empty for the column of runs, whose cells the point alone does not give.
  std::function<std::string(const Measurement&)> text;
  /// Sorted by text where there is none.
  std::function<std::optional<double>(const Measurement&)> order;
  Qt::Alignment side = Qt::AlignHCenter;
  std::optional<Setting> needs;  // shown only if this varies
  std::string axis;              // another tool's, if it shows one

  /// The same column in the next table too.
  std::string key() const { return axis.empty() ? title : "axis " + axis; }
};

/// Those that suit the points, with the kernel first.
std::vector<PointColumn> columns_for(std::span<const Source> points, bool several_runs);

}  // namespace wf
